"""The network's parts. Nothing here knows about dialog.

Read in this order: equations, lstm, by_hand, packing, cells, bilstm, layers, gradcheck.
own_cell and cell_check load and test a cell that you have written.

Letters in shape comments: N words, B sequences, D directions, E input size, H hidden size.
As in the lessons, `dx` is the gradient of the loss with respect to `x`.
"""

from lstm_da.nn.bilstm import Layer, new_layer, run_layers
from lstm_da.nn.by_hand import by_hand
from lstm_da.nn.cells import Cell
from lstm_da.nn.equations import sigmoid
from lstm_da.nn.gradcheck import check_gradients
from lstm_da.nn.layers import (
    cross_entropy,
    dropout,
    embed,
    linear,
    logsumexp,
    new_linear,
    no_dropout,
    softmax,
)
from lstm_da.nn.packing import pack, plan_packing, unpack
