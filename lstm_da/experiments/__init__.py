"""Train a grid of models, and turn their errors into tables, verdicts and figures."""
