"""Look inside a trained model: `lstm-da explain` and `Model.explain`.

Read in this order: lstms, units, decisions, explanation, page, document.
What the browser runs is in static/. It shows the numbers, and computes none of them.

Letters in shape comments: N words, S segments, D directions, H hidden size, A acts.
"""
