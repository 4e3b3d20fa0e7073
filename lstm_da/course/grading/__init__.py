"""Mark a folder of students' notebooks: find them, take out the answers, and check those."""
