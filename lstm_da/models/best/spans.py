"""In place of equation 4: the bundled model's vector for a segment, as a sum of parts."""

import autograd.numpy as anp
import numpy as np
from autograd.tracer import getval
from numpy import ndarray

from lstm_da.models.design import Design
from lstm_da.models.inputs import Turns, Weights
from lstm_da.models.sharing import layer_of, linear_of, named
from lstm_da.nn.bilstm import new_layer, run_layers, sum_last_states
from lstm_da.nn.by_hand import Backward, by_hand
from lstm_da.nn.equations import tanh
from lstm_da.nn.layers import Dropout, embed, linear, new_embedding, new_linear, no_dropout
from lstm_da.nn.packing import first_and_last

Reading = tuple[ndarray, ndarray]  # each word's embedding (N, E) and its BiLSTM state (N, 2H)


def new_span_weights(rng: np.random.Generator, design: Design) -> Weights:
    H = design.hidden
    return (
        named("classifier.span", new_linear(rng, 6 * H, H))
        | named("classifier.reader", new_layer(rng, design.embedding, H, directions=2))
        | {"classifier.speaker": new_embedding(rng, 2, H)}
    )


def encode_spans(
    weights: Weights,
    design: Design,
    reading: Reading,
    turns: Turns,
    lengths: ndarray,
    drop: Dropout = no_dropout,
) -> ndarray:
    """From the words of segments of these lengths to one vector for each, (S, H)."""
    x, states = reading
    first, last = first_and_last(lengths)

    # What the pass over the whole turn made of it: its first state, its last, and their maximum.
    span = anp.concatenate([states[first], states[last], max_pool(states, lengths)], axis=1)
    in_context = tanh(linear(linear_of(weights, "classifier.span"), span))

    # A second reading, of the segment alone. It is dropped out twice, as it overfits first.
    reader = layer_of(weights, "classifier.reader")
    alone = run_layers([reader], drop(x), lengths, drop, design.cell)
    by_itself = sum_last_states(alone, lengths)

    # Max pooling lets a telling word count, however far it is from the ends.
    highest, H = max_pool(alone, lengths), by_itself.shape[1]
    pooled = zero_or_one(weights["pooling.on"]) * (highest[:, :H] + highest[:, H:])

    handovers = first_and_last(turns.lengths)[0][turns.new_speaker]
    speaker = embed(weights["classifier.speaker"], np.isin(first, handovers).astype(int))
    return in_context + by_itself + pooled + speaker


def zero_or_one(constant: ndarray) -> int:
    """A stored constant, out of autograd's sight so that training leaves it alone."""
    return int(getval(constant).any())


@by_hand
def max_pool(states: ndarray, lengths: ndarray) -> tuple[ndarray, Backward]:
    """Each unit's highest value in each segment: (N, 2H) -> (S, 2H)."""
    highest = np.maximum.reduceat(states, first_and_last(lengths)[0])

    def backward(dhighest: ndarray) -> tuple[ndarray]:
        won = states == np.repeat(highest, lengths, axis=0)
        return (np.repeat(dhighest, lengths, axis=0) * won,)

    return highest, backward
