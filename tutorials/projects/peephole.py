"""A cell with weights of its own: the peephole LSTM of Gers and Schmidhuber (2000).

    lstm-da gradcheck --cell tutorials/projects/peephole.py
    lstm-da compare --models 2 --cell lstm tutorials/projects/peephole.py

An LSTM's gates see h, but not the cell c. While the output gate is shut, they cannot tell what the
cell holds. A peephole lets a unit's gate see that unit's cell, through one more weight.

The step gives only the new states, so autograd finds the way back. gru.py has a backward step.
"""

import autograd.numpy as anp

from lstm_da.nn import sigmoid

blocks = 4  # input gate, forget gate, output gate, candidate
states = 2  # h and c
biases = (0, 1, 0, 0)
vectors = (0, 0, 0)  # three vectors of H weights. At zero, it starts as an ordinary LSTM


def step(xW, hU, h_before, c_before, peep_input, peep_forget, peep_output):
    z_input, z_forget, z_output, z_candidate = anp.split(xW + hU, 4, axis=-1)

    input_gate = sigmoid(z_input + peep_input * c_before)
    forget_gate = sigmoid(z_forget + peep_forget * c_before)
    c = forget_gate * c_before + input_gate * anp.tanh(z_candidate)

    output_gate = sigmoid(z_output + peep_output * c)  # this gate sees the new cell
    h = output_gate * anp.tanh(c)
    return h, c
