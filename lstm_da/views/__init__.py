"""Show tables and tagged conversations to people and to other programs."""
