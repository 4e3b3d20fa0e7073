"""A small word tagger that trains with whichever LSTM it is passed. Lesson 6 opens it up."""

from collections.abc import Callable, Sequence
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import value_and_grad
from numpy import ndarray

from lstm_da.corpus.dialog import Conversation, Corpus
from lstm_da.corpus.vocabulary import Vocabulary, build_vocabulary
from lstm_da.models.inputs import Weights
from lstm_da.models.tagger import cut_turns, end_labels
from lstm_da.nn.bilstm import new_layer
from lstm_da.nn.layers import cross_entropy, new_embedding, new_linear
from lstm_da.scoring import count_errors, rate
from lstm_da.training.optimisers import Adam

Lstm = Callable[[ndarray, ndarray, ndarray, ndarray], ndarray]  # (xs, W, U, b) -> hs
Example = tuple[ndarray, ndarray]  # a turn's word ids, and its segments' lengths


def tagger_logits(weights: Weights, ids: ndarray, lstm: Lstm) -> ndarray:
    """Equations 1 to 3 for one turn. With one set of LSTM weights it reads forwards only."""
    W, U, b = weights["W"], weights["U"], weights["b"]
    xs = weights["embedding"][ids]
    hs = lstm(xs, W[0], U[0], b[0])
    if len(W) == 2:
        hs = anp.concatenate([hs, lstm(xs[::-1], W[1], U[1], b[1])[::-1]], axis=1)
    return hs @ weights["W_out"] + weights["b_out"]


def new_tagger(words: int, directions: int, size: int = 24, seed: int = 0) -> Weights:
    rng = np.random.default_rng(seed)
    W_out, b_out = new_linear(rng, directions * size, 2)
    lstm = new_layer(rng, size, size, directions)._asdict()
    return {"embedding": new_embedding(rng, words, size), **lstm, "W_out": W_out, "b_out": b_out}


def small_task(
    corpus: Corpus, words: int = 12_000
) -> tuple[Vocabulary, list[Example], list[Example]]:
    """A vocabulary, and about so many words of training turns, with a third as many from dev."""
    enough = np.cumsum([sum(len(s.words) for s in c.segments) for c in corpus.train]) < words
    train = corpus.train[: 1 + enough.sum()]
    vocabulary = build_vocabulary(train)
    return (
        vocabulary,
        _examples(train, vocabulary, words),
        _examples(corpus.dev, vocabulary, words // 3),
    )


def train_small_tagger(lstm: Lstm, corpus: Corpus, directions: int = 1, epochs: int = 3) -> Weights:
    """Train with Adam, eight turns a step, and print the dev error after each epoch."""
    vocabulary, train, dev = small_task(corpus)
    weights = new_tagger(vocabulary.rows, directions)
    optimiser, rng = Adam(weights, rate=0.015), np.random.default_rng(0)

    def loss(weights: Weights, batch: list[Example]) -> Any:
        logits = anp.concatenate([tagger_logits(weights, ids, lstm) for ids, _ in batch])
        return cross_entropy(logits, end_labels(np.concatenate([lengths for _, lengths in batch])))

    print(f"never splitting: segmentation error on dev {small_error(dev, np.zeros_like):.1f}%")
    for epoch in range(1, epochs + 1):
        losses = []
        for chosen in np.array_split(rng.permutation(len(train)), max(1, len(train) // 8)):
            value, gradients = value_and_grad(loss)(weights, [train[i] for i in chosen])
            optimiser.step(gradients)
            losses.append(value)
        error = small_error(dev, lambda ids: tagger_logits(weights, ids, lstm).argmax(axis=1))
        print(f"epoch {epoch}: loss {np.mean(losses):.3f}, segmentation error on dev {error:.1f}%")
    return weights


def small_error(examples: Sequence[Example], label: Callable[[ndarray], ndarray]) -> float | None:
    """The strict segmentation error, in percent, of a function from a turn's ids to its labels."""
    reference = [[(n, "") for n in lengths] for _, lengths in examples]
    predicted = [
        (n, "") for ids, _ in examples for n in cut_turns(label(ids), np.array([len(ids)]))
    ]
    return rate("strict.segmentation", [count_errors(reference, predicted)])


def _examples(
    conversations: Sequence[Conversation], vocabulary: Vocabulary, words: int
) -> list[Example]:
    examples = []
    for turn in (turn for conversation in conversations for turn in conversation.turns):
        if words > 0 and len(turn.words) > 2:  # a shorter turn has little to teach about cutting
            ids = vocabulary.ids(turn.words, turn.marks)[:, 0]
            examples.append((ids, np.array([len(segment.words) for segment in turn.segments])))
            words -= len(ids)
    return examples
