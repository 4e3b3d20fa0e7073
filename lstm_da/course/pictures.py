"""The diagrams that the lessons show."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from lstm_da.course.drawing import BACKWARD, INK, Point, arrow, box, canvas, label, operator
from lstm_da.models.sharing import SHARING
from lstm_da.nn.packing import plan_packing
from lstm_da.views.colours import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, TEAL, YELLOW, colour_of

FILLS = [colour.background for colour in (BLUE, ORANGE, GREEN, PURPLE, RED, TEAL, YELLOW)]
# The step of lesson 3 that finds each gradient, its name, where that stands, and its arrow.
CELL_GRADIENTS: list[tuple[int, str, Point, list[Point]]] = [
    (0, "dh", (10.1, 1.62), [(10.6, 1.35), (9.45, 1.35), (9.45, 2.05)]),
    (0, "dc", (10.1, 5.12), [(10.6, 4.85), (9.4, 4.85)]),
    (1, "do", (8.5, 2.9), [(8.95, 2.6), (8.05, 2.6)]),
    (2, "", (0, 0), [(9.45, 2.65), (9.45, 3.28)]),
    (2, "", (0, 0), [(9.45, 3.92), (9.45, 4.5)]),
    (2, "dc_{total}", (7.5, 5.12), [(9, 4.85), (6, 4.85)]),
    (3, "", (0, 0), [(5.95, 4.35), (5.95, 3.75)]),
    (3, "dg", (6.35, 3.1), [(5.95, 3.28), (5.95, 2.83)]),
    (3, "di", (4.6, 4.02), [(5.4, 3.75), (3.85, 3.75), (3.85, 2.83)]),
    (3, "", (0, 0), [(5.4, 4.85), (2.8, 4.85)]),
    (3, "df", (1.9, 3.55), [(2.25, 4.3), (2.25, 2.83)]),
    (3, "dc_{t-1}", (1.6, 5.12), [(2.2, 4.85), (1, 4.85)]),
    *(
        (4, f"dz_{gate}", (x + 0.62, 1.65), [(x + 0.22, 1.88), (x + 0.22, 1.42)])
        for gate, x in [("f", 2.5), ("i", 4.1), ("g", 5.7), ("o", 7.3)]
    ),
]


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


def draw_chain(steps: Sequence[tuple[str, str, str]]) -> None:
    """A computation as (operation, its value, the gradient of that value), first step first."""
    axes = canvas(3 * len(steps), 2.7)
    for i, (name, value, gradient) in enumerate(steps):
        x = 3 * i + 1.5
        box(axes, (x, 1.35), (2, 0.9), name, FILLS[0])
        label(axes, (x, 2.2), f"value {value}")
        label(axes, (x, 0.5), f"gradient {gradient}", color=BACKWARD)
        if i:
            arrow(axes, (x - 2, 1.55), (x - 1, 1.55))
            arrow(axes, (x - 1, 1.15), (x - 2, 1.15), colour=BACKWARD)


def draw_rnn() -> None:
    axes = canvas(8, 2.2)
    box(axes, (3, 1.5), (2.4, 0.7), "$xW + hU + b$")
    box(axes, (5.6, 1.5), (1.1, 0.7), "tanh", FILLS[0])
    for start, stop in [(0.9, 1.8), (4.2, 5.05), (6.15, 7.1)]:
        arrow(axes, (start, 1.5), (stop, 1.5))
    arrow(axes, (3, 0.55), (3, 1.15))
    for at, text in [((0.45, 1.5), "$h_{t-1}$"), ((7.45, 1.5), "$h_t$"), ((3, 0.3), "$x_t$")]:
        label(axes, at, text, fontsize=13)


def draw_cell(gates: Sequence[str] = ("input", "forget", "output")) -> None:
    """The LSTM cell, with only these gates."""
    _cell(gates)


def draw_cell_backward(step: int) -> None:
    """The cell, with the gradients that lesson 3 has found by this step."""
    axes = _cell(("input", "forget", "output"))
    for found_in, name, where, path in CELL_GRADIENTS:
        if found_in <= step:
            new = found_in == step
            arrow(axes, *path, colour=BACKWARD, width=2.6 if new else 1)
            label(axes, where, name and f"${name}$", color=BACKWARD, fontsize=14 if new else 11)


def _cell(gates: Sequence[str]) -> Axes:
    axes = canvas(11.5, 5.4)
    arrow(axes, (1, 4.6), (10.6, 4.6), colour="#1f6fb2", width=3)
    box(axes, (4.9, 1.1), (6.2, 0.6), "$z = x_t W + h_{t-1} U + b$")
    arrow(axes, (1, 1.1), (1.8, 1.1))
    arrow(axes, (4.9, 0.4), (4.9, 0.8))
    names = {(0.5, 4.6): "c_{t-1}", (11, 4.6): "c_t", (0.5, 1.1): "h_{t-1}", (11, 1.1): "h_t"}
    for at, text in (names | {(4.9, 0.2): "x_t"}).items():
        label(axes, at, f"${text}$", fontsize=13)

    def block(x: float, text: str, fill: str) -> None:
        arrow(axes, (x, 1.4), (x, 1.9))
        box(axes, (x, 2.35), (1.4, 0.9), text, fill)

    block(5.7, "candidate\n$g$ = tanh", FILLS[0])
    arrow(axes, (5.7, 2.8), (5.7, 4.36))
    operator(axes, (5.7, 4.6), "+")
    box(axes, (9.2, 3.6), (1, 0.55), "tanh", FILLS[0])
    arrow(axes, (9.2, 4.6), (9.2, 3.88))
    arrow(axes, (9.2, 3.3), (9.2, 1.1), (10.6, 1.1))
    routes = {
        "forget": (2.5, [(2.5, 2.8), (2.5, 4.36)], (2.5, 4.6)),
        "input": (4.1, [(4.1, 2.8), (4.1, 3.5), (5.46, 3.5)], (5.7, 3.5)),
        "output": (7.3, [(8, 2.35), (8.96, 2.35)], (9.2, 2.35)),
    }
    for gate in gates:
        x, path, product = routes[gate]
        block(x, f"{gate} gate\n${gate[0]}$ = σ", FILLS[1])
        arrow(axes, *path)
        operator(axes, product, "×")
    return axes


def draw_unrolled(words: Sequence[str], gradients: bool = False) -> None:
    """One cell for each word, and with `gradients` the way back."""
    axes = canvas(2.8 * len(words) + 0.4, 3.7)
    for t, word in enumerate(words):
        x = 2.8 * t + 1.6
        box(axes, (x, 1.8), (1.3, 1.2), "step\n$W, U, b$", FILLS[0])
        label(axes, (x, 0.3), word, style="italic", fontsize=12)
        label(axes, (x, 3.35), f"dhs[{t}]" if gradients else f"hs[{t}]", family="monospace")
        paths = [[(x, 0.6), (x, 1.2)], [(x, 2.4), (x, 3.05)]]
        for y, name in [(2.1, "c"), (1.35, "h")] if t else []:
            paths.append([(x - 2.15, y), (x - 0.65, y)])
            label(axes, (x - 1.4, y + 0.23), "d" * gradients + name, family="monospace")
        for path in paths:
            arrow(axes, *path[:: -1 if gradients else 1], colour=BACKWARD if gradients else INK)


def draw_packing(lengths: Sequence[int]) -> None:
    """A batch padded, end to end, and packed."""
    words = [(s, t) for s, length in enumerate(lengths) for t in range(length)]
    packing = plan_packing(np.array(lengths), directions=1)
    top = 0.7 * len(lengths) + 3.1
    axes = canvas(len(words) + 2.6, top, scale=0.65)

    def word(x: float, y: float, s: int, t: int) -> None:
        text, fill = (
            (f"{chr(97 + s)}{t + 1}", FILLS[s % len(FILLS)]) if t < lengths[s] else ("", "white")
        )
        box(axes, (x + 2.8, y), (0.85, 0.55), text, fill)

    for s, t in np.ndindex(len(lengths), max(lengths)):
        word(t, top - 0.45 - 0.7 * s, s, t)
    for place, packed in enumerate(packing.word_at[0]):
        word(place, 2.35, *words[place])
        label(axes, (place + 2.8, 1.87), str(place), fontsize=8)
        word(place, 1.05, *words[packed])
    for t, step in enumerate(packing.steps):
        axes.plot([step.start + 2.4, step.stop + 2.2], [0.6, 0.6], color=INK)
        label(axes, ((step.start + step.stop) / 2 + 2.3, 0.33), f"step {t}", fontsize=8)
    for y, name in [(top - 0.45, "padded"), (2.35, "end to end"), (1.05, "packed")]:
        label(axes, (2.1, y), name, ha="right")


def draw_packed_backward(lengths: Sequence[int]) -> None:
    """Which rows of dhs, and of dh and dc, each step of the packed backward pass uses."""
    steps = plan_packing(np.array(lengths), directions=1).steps
    top = 0.6 * len(lengths) + 2.1
    axes = canvas(3 * len(steps) + 1.6, top)
    label(axes, (1.3, top - 0.8), "dhs", ha="right", family="monospace")
    label(axes, (1.3, top - 2.3), "dh, dc", ha="right", family="monospace")
    for t, rows in enumerate(steps):
        x, B = 3 * t + 3, rows.stop - rows.start
        label(axes, (x, top - 0.25), f"step {t}, B = {B}", weight="bold")
        box(axes, (x, top - 0.8), (2.9, 0.55), f"[:, {rows.start}:{rows.stop}]", family="monospace")
        arrow(axes, (x, top - 1.08), (x, top - 2.03), colour=BACKWARD)
        label(axes, (x + 0.15, top - 1.5), "add to dh", ha="left", color=BACKWARD, fontsize=9)
        for row in range(len(lengths)):
            y = top - 2.3 - 0.6 * row
            text, fill = (f"{chr(97 + row)}{t + 1}", FILLS[row]) if row < B else ("zeros", "white")
            box(axes, (x, y), (1.4, 0.5), text, fill)
            if t and row < B:
                arrow(axes, (x - 0.7, y), (x - 2.3, y), colour=BACKWARD)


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
