"""Start from a trained model, on a corpus that may have other words and other acts."""

from collections.abc import Sequence

import numpy as np

from lstm_da.corpus.dialog import Conversation, Corpus, count_acts
from lstm_da.corpus.vocabulary import Vocabulary
from lstm_da.models.design import Design
from lstm_da.models.inputs import Weights
from lstm_da.models.sharing import is_embedding
from lstm_da.saving.weights import Stored

ACT_OUTPUTS = ("classifier.output", "word_acts.output")


def kept_acts(old: tuple[str, ...], calls: Sequence[Conversation]) -> tuple[str, ...]:
    """The model's acts, or none if these conversations plainly follow another scheme.

    They do if the model knows fewer than half of their acts, on fewer than half of the segments.
    """
    uses = count_acts(calls)
    known = [count for act, count in uses.items() if act in old]
    return () if 2 * len(known) < len(uses) and 2 * sum(known) < uses.total() else old


def extend_vocabulary(old: Vocabulary, new: Vocabulary, kept: tuple[str, ...]) -> Vocabulary:
    """The old words and then the new ones; the new acts and then those that are kept."""
    words, acts = (tuple(dict.fromkeys(both)) for both in (old.words + new.words, new.acts + kept))
    return Vocabulary(words, acts, new.text)


def with_every_act(corpus: Corpus, known: Sequence[str]) -> tuple[Corpus, list[Conversation]]:
    """Train first on the conversations that bring a new act. Also returns those it took in."""
    acts, needed = set(known), []
    for call in corpus.train + corpus.test + corpus.dev:
        if not acts >= (its := {segment.act for segment in call.segments}):
            acts |= its
            needed.append(call)
    spare, dev, test = ([c for c in part if c not in needed] for part in corpus.splits.values())
    if spare and not dev:  # something held out has to choose the epoch
        dev = [spare.pop()]
    moved = [call for call in needed if call not in corpus.train]
    return corpus._replace(train=needed + spare, dev=dev, test=test), moved


def transfer(old: Stored, design: Design, vocabulary: Vocabulary, seed: int) -> Weights:
    """Weights for this design and vocabulary: the old model's where it has them, else random."""
    rng = np.random.default_rng(seed)
    weights = design.model.new_weights(rng, design, vocabulary.rows, len(vocabulary.acts))
    old_acts = old.vocabulary.act_ids(vocabulary.acts)  # -1 for a new one
    old_labels = np.concatenate([[0], np.where(old_acts < 0, -1, 1 + old_acts)])
    # A tagger that has no classifier beside it names the acts too, in its combined labels.
    lone, was_lone = (len(d.model.sharing) == 1 for d in (design, old.design))

    for name, array in weights.items():
        source = old.weights.get(_old_name(name, design, old.design))
        if source is None or (name.startswith("tagger.output") and lone != was_lone):
            continue
        if is_embedding(name):
            array[: len(source)] = source
        elif name.startswith(ACT_OUTPUTS):
            array[..., old_acts >= 0] = source[..., old_acts[old_acts >= 0]]
        elif name.startswith("tagger.output") and lone:
            array[..., old_labels >= 0] = source[..., old_labels[old_labels >= 0]]
        elif array.shape == source.shape:  # another cell's do not fit
            array[...] = source
    return weights


def _old_name(name: str, design: Design, old: Design) -> str:
    """What the array in the same role is called in the old model's row of the sharing table."""
    old_heads = [*old.model.sharing] * 2  # a lone tagger stands in for the classifier too
    for new_head, old_head in zip(design.model.sharing, old_heads, strict=False):
        for new_part, old_part in zip(new_head, old_head, strict=True):
            if name.startswith(new_part):
                return old_part + name.removeprefix(new_part)
    return name
