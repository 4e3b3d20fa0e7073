"""The task, and the paper's models."""

from collections.abc import Mapping, Sequence

from lstm_da.course.pictures.drawing import BACKWARD, FILLS, arrow, box, canvas, label
from lstm_da.models.sharing import SHARING
from lstm_da.views.colours import GREEN, GREY, colour_of


def draw_segments(words: Sequence[str], rows: Mapping[str, Sequence[tuple[int, str]]]) -> None:
    """One turn, cut in several ways. Each row is a list of (length, act)."""
    axes = canvas(len(words) + 1.8, 1.25 * len(rows))
    for row, (name, spans) in enumerate(reversed(list(rows.items()))):
        y, x = 1.25 * row + 0.75, 1.7
        label(axes, (1.5, y), name, ha="right")
        for length, act in spans:
            box(axes, (x + length / 2, y), (length - 0.12, 0.6), "", colour_of(act).background)
            label(axes, (x + length / 2, y - 0.5), act, weight="bold", fontsize=9)
            x += length
        for i, word in enumerate(words):
            label(axes, (2.2 + i, y), word)


def draw_sharing() -> None:
    """Models 1, 2 and 3, drawn from the sharing table, with the paths of their gradients."""
    axes = canvas(14.4, 5.3, scale=0.7)
    for place, model in enumerate("123"):
        middle = 4.8 * place + 2.4
        label(axes, (middle, 5), f"Model {model}", weight="bold", fontsize=12)
        heads = zip(SHARING[model], (-1.1, 1.1), ("tagger", "classifier"), FILLS, strict=False)
        for names, side, head, fill in heads:
            x = middle + side
            box(axes, (x, 4.1), (1.9, 0.7), f"{head}'s\nloss", GREY.background, fontsize=9)
            for name, y, text in zip(names, (0.7, 2.4), ("embedding", "BiLSTM"), strict=True):
                if name.startswith("shared"):
                    box(axes, (middle, y), (4.1, 0.7), f"one {text}", GREEN.background)
                else:
                    box(axes, (x, y), (1.9, 0.7), text, fill)
                arrow(axes, (x - 0.2, y + 0.35), (x - 0.2, y + 1.35))
                arrow(axes, (x + 0.2, y + 1.35), (x + 0.2, y + 0.35), colour=BACKWARD)


def draw_classifier(segments: Sequence[str]) -> None:
    """The two levels of the classifier, as it labels the last of these segments."""
    axes = canvas(3.2 * len(segments) + 2.6, 4)
    for t, words in enumerate(segments):
        x, back = 3.2 * t + 1.6, len(segments) - 1 - t
        label(axes, (x, 0.3), words, style="italic", fontsize=12)
        box(axes, (x, 1.45), (2.4, 0.7), "BiLSTM over words", FILLS[0])
        box(axes, (x, 3.25), (2.4, 0.7), "history LSTM", FILLS[1])
        arrow(axes, (x, 0.6), (x, 1.1))
        arrow(axes, (x, 1.8), (x, 2.9))
        label(
            axes, (x + 0.15, 2.3), f"$s_{{t-{back}}}$" if back else "$s_t$", ha="left", fontsize=13
        )
        arrow(axes, (x + 1.2, 3.25), (x + 2, 3.25))
    label(axes, (x + 1.6, 3.55), "$u_t$", fontsize=13)
    box(axes, (x + 2.9, 3.25), (1.8, 0.7), "which act?", FILLS[2])
