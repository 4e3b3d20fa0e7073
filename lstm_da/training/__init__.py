"""The trainer. It is handed a model, and knows none by name.

Read in this order: recipes, batches, optimisers, loop, evaluation. `sparse` serves speed alone.
"""
