"""The network's parts. Nothing here knows about dialog.

Read in this order: equations, lstm, by_hand, packing, cells, bilstm, layers, gradcheck.

Letters in shape comments: N words, B sequences, D directions, E input size, H hidden size.
As in the lessons, `dx` is the gradient of the loss with respect to `x`.
"""
