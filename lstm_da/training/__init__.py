"""From conversations to trained weights, and from weights to scores."""
