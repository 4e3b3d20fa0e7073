"""A corpus made ready for one recipe: cut to size, numbered, and held as arrays."""

import hashlib
from typing import NamedTuple

from lstm_da.corpus.dialog import Corpus
from lstm_da.corpus.vocabulary import Vocabulary, build_vocabulary
from lstm_da.training.batches import Encoded, encode
from lstm_da.training.recipes import Recipe


class Dataset(NamedTuple):
    corpus: str
    available: int  # training conversations in the whole corpus
    text: str  # which marks dev and test show
    vocabulary: Vocabulary
    train: Encoded
    dev: Encoded
    test: Encoded

    def fingerprint(self) -> str:
        """Equal for two datasets that hold the same conversations, wherever their files lie."""
        digest = hashlib.sha256(repr((self.vocabulary.words, self.vocabulary.acts)).encode())
        for part in (self.train, self.dev, self.test):
            edges = (part.segment_edges, part.turn_edges, part.conversation_edges)
            for array in (part.ids, part.acts, *edges):
                digest.update(array.astype("<i8").tobytes())
        return digest.hexdigest()[:16]


def prepare(
    corpus: Corpus, recipe: Recipe, text: str = "plain", vocabulary: Vocabulary | None = None
) -> Dataset:
    """Take the recipe's share of the training set, and the whole test set.

    A small run also takes a part of dev, or it would spend longer checking than training.
    Training sees the marks of the `vocabulary`, if one is given; dev and test those of `text`.
    """
    train = corpus.train[: recipe.conversations]
    dev = corpus.dev if len(train) == len(corpus.train) else corpus.dev[: max(30, len(train) // 4)]
    vocabulary = vocabulary or build_vocabulary(train, recipe.vocabulary, text)
    held_out = (encode(part, vocabulary, text) for part in (dev, corpus.test))
    return Dataset(
        corpus.name, len(corpus.train), text, vocabulary, encode(train, vocabulary), *held_out
    )


def provenance(data: Dataset, recipe: Recipe, seed: int) -> dict[str, object]:
    """What a weights file records of how it was made."""
    used = recipe._replace(conversations=len(data.train.names))
    return {"corpus": data.corpus, "text": data.text, "recipe": used.described(), "seed": seed}
