"""A trained model in use: transcripts come in, and tagged tables and pages go out."""
