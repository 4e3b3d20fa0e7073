"""The same networks in PyTorch, on our weights."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from lstm_da.models.design import Design
from lstm_da.models.inputs import Batch, Sequences, Weights
from lstm_da.models.sharing import classifier_of, tagger_of
from lstm_da.models.tagger import end_labels
from lstm_da.nn.bilstm import Layer
from lstm_da.training.recipes import PAPER

torch.set_num_threads(1)


def as_torch(layers: Sequence[Layer]) -> dict[str, np.ndarray]:
    """Our arrays under nn.LSTM's names, and in its gate order: input, forget, candidate, output."""
    arrays = {}
    for depth, layer in enumerate(layers):
        order = np.arange(layer.b.shape[1]).reshape(4, -1)[[0, 1, 3, 2]].ravel()
        for direction, suffix in enumerate(["", "_reverse"][: len(layer.b)]):
            for name, array in zip(["weight_ih", "weight_hh", "bias_ih"], layer, strict=True):
                arrays[f"{name}_l{depth}{suffix}"] = array[direction].T[order]
    return arrays


def torch_lstm(layers: Sequence[Layer], dropout: float = 0) -> nn.LSTM:
    (directions, inputs, _), hidden = layers[0].W.shape, layers[0].U.shape[1]
    lstm = nn.LSTM(inputs, hidden, len(layers), dropout=dropout, bidirectional=directions == 2)
    ours = as_torch(layers)
    for name, parameter in lstm.named_parameters():
        parameter.data.copy_(torch.from_numpy(ours[name]) if name in ours else torch.zeros(1))
    return lstm


def pad(rows: np.ndarray, lengths: np.ndarray) -> Tensor:
    """From end to end, to (time, sequence, ...)."""
    return nn.utils.rnn.pad_sequence(list(torch.from_numpy(rows).split(lengths.tolist())))


def unpad(padded: Tensor, lengths: np.ndarray) -> Tensor:
    return padded.transpose(0, 1)[torch.arange(len(padded)) < torch.from_numpy(lengths)[:, None]]


def run_lstm(lstm: nn.LSTM, padded: Tensor, lengths: np.ndarray, packed: bool) -> Tensor:
    """Unpacked, the backward direction reads the padding. That is wrong, but we allow it."""
    if not packed:
        return lstm(padded)[0]
    sequences = pack_padded_sequence(padded, torch.from_numpy(lengths), enforce_sorted=False)
    return pad_packed_sequence(lstm(sequences)[0])[0]


class Model3(nn.Module):
    def __init__(self, weights: Weights, design: Design, dropout: float, packed: bool) -> None:
        super().__init__()
        tagger, classifier = tagger_of(weights, design), classifier_of(weights, design)
        self.packed, self.drop = packed, nn.Dropout(dropout)
        self.embedding = nn.Embedding.from_pretrained(torch.tensor(tagger.embedding), freeze=False)
        self.bilstm = torch_lstm(tagger.bilstm, dropout)
        self.history = torch_lstm([classifier.history])
        self.outputs = nn.ParameterList(map(torch.tensor, [*tagger.output, *classifier.output]))
        self.optimiser = torch.optim.SGD(self.parameters(), lr=PAPER.rate, momentum=0.9)

    def read(self, words: Sequences) -> Tensor:
        x = self.drop(self.embedding(pad(words.ids[:, 0], words.lengths)))
        return run_lstm(self.bilstm, x, words.lengths, self.packed)

    def loss(self, batch: Batch) -> Tensor:
        W_tag, b_tag, W_act, b_act = self.outputs
        word_logits = unpad(self.read(batch.turns), batch.turns.lengths) @ W_tag + b_tag
        forward, backward = self.read(batch.sentences).chunk(2, dim=2)
        encodings = _last(forward, batch.sentences.lengths) + backward[0]
        windows = encodings[pad(*batch.windows)]
        act_logits = _last(self.history(windows)[0], batch.windows.lengths) @ W_act + b_act
        tasks = [(word_logits, end_labels(batch.segment_lengths)), (act_logits, batch.acts)]
        sums = (cross_entropy(z, torch.from_numpy(y), reduction="sum") for z, y in tasks)
        return sum(sums) / len(word_logits)

    def train_step(self, batch: Batch) -> None:
        self.optimiser.zero_grad()
        self.loss(batch).backward()
        nn.utils.clip_grad_value_(self.parameters(), PAPER.clip)
        self.optimiser.step()


def _last(padded: Tensor, lengths: np.ndarray) -> Tensor:
    return padded[torch.from_numpy(lengths - 1), torch.arange(len(lengths))]
