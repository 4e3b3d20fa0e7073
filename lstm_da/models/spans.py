"""In place of equation 4: the bundled model's vector for a segment, as a sum of parts."""

import autograd.numpy as anp
import numpy as np
from numpy import ndarray

from lstm_da.models.inputs import Design, Weights
from lstm_da.models.sharing import layer_of, linear_of, named
from lstm_da.nn.bilstm import new_layer, run_layers, sum_last_states
from lstm_da.nn.by_hand import Backward, by_hand
from lstm_da.nn.equations import tanh
from lstm_da.nn.layers import Dropout, embed, linear, new_embedding, new_linear, no_dropout
from lstm_da.nn.packing import first_and_last

Reading = tuple[ndarray, ndarray]  # each word's embedding (N, E) and its BiLSTM state (N, 2H)


def new_span_weights(rng: np.random.Generator, design: Design) -> Weights:
    H = design.hidden
    weights: Weights = {}
    if "turn-states" in design.additions:
        weights |= named("classifier.span", new_linear(rng, 6 * H, H))
    if "second-reading" in design.additions:
        weights |= named("classifier.reader", new_layer(rng, design.embedding, H, directions=2))
    if "speaker" in design.additions:
        weights["classifier.speaker"] = new_embedding(rng, 2, H)
    return weights


def encode_spans(
    weights: Weights,
    design: Design,
    reading: Reading,
    lengths: ndarray,
    new_speaker: ndarray,
    drop: Dropout = no_dropout,
) -> ndarray:
    """From the words of segments of these lengths to one vector for each, (S, H)."""
    x, states = reading
    parts = []
    if "turn-states" in design.additions:  # its first state, its last, and their maximum
        first, last = first_and_last(lengths)
        span = anp.concatenate([states[first], states[last], max_pool(states, lengths)], axis=1)
        parts.append(tanh(linear(linear_of(weights, "classifier.span"), span)))
    if "second-reading" in design.additions:  # dropped out twice: this part overfits first
        alone = run_layers([layer_of(weights, "classifier.reader")], drop(x), lengths, drop)
        parts.append(sum_last_states(alone, lengths))
        if "pooling" in design.additions:  # a telling word counts, however far from the ends
            highest = max_pool(alone, lengths)
            parts.append(highest[:, : design.hidden] + highest[:, design.hidden :])
    if "speaker" in design.additions:
        parts.append(embed(weights["classifier.speaker"], new_speaker.astype(int)))
    return sum(parts[1:], start=parts[0])


@by_hand
def max_pool(states: ndarray, lengths: ndarray) -> tuple[ndarray, Backward]:
    """Each unit's highest value in each segment: (N, 2H) -> (S, 2H)."""
    highest = np.maximum.reduceat(states, first_and_last(lengths)[0])

    def backward(dhighest: ndarray) -> tuple[ndarray]:
        won = states == np.repeat(highest, lengths, axis=0)
        return (np.repeat(dhighest, lengths, axis=0) * won,)

    return highest, backward
