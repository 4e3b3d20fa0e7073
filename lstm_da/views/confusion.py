"""A confusion matrix as a picture."""

from collections import Counter
from collections.abc import Mapping, Sequence
from textwrap import shorten

import numpy as np
from matplotlib.figure import Figure

MOST_ACTS = 20


def confusion_figure(pairs: Sequence[tuple[str, str]], names: Mapping[str, str]) -> Figure:
    """A row for each of the commonest true acts, which shows where its segments went."""
    counts, true = Counter(pairs), Counter(act for act, _ in pairs)
    acts = [act for act, _ in true.most_common(MOST_ACTS)]
    shares = np.array([[100 * counts[act, said] / true[act] for said in acts] for act in acts])
    labels = columns = [shorten(names.get(act, act), 30, placeholder="…") for act in acts]
    if any(act in acts and said not in acts for act, said in counts):
        shares, columns = (
            np.column_stack([shares, 100 - shares.sum(axis=1)]),
            [*labels, "any other"],
        )

    drawing = Figure(figsize=(4 + 0.33 * len(acts), 3 + 0.33 * len(acts)), layout="compressed")
    axes = drawing.add_subplot()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=100)
    for (row, column), share in np.ndenumerate(shares):
        if share >= 0.5:
            colour = "white" if share > 50 else "black"
            axes.text(column, row, f"{share:.0f}", ha="center", va="center", c=colour, size=8)
    rows = [f"{label} ({true[act]})" for label, act in zip(labels, acts, strict=True)]
    axes.set_xticks(range(len(columns)), columns, rotation=45, ha="right", parse_math=False)
    axes.set_yticks(range(len(rows)), rows, parse_math=False)
    axes.set(title="Percent of each true act", xlabel="predicted", ylabel="reference (segments)")
    return drawing
