"""The tables of the benchmarks and the model card, as Markdown made from the recorded results."""

import json
from typing import Any

from lstm_da.corpus.acts import act_names
from lstm_da.experiments.tables import COLUMNS, cells
from lstm_da.files import DATA
from lstm_da.views.table import markdown


def _json(*path: str) -> Any:
    return json.loads(DATA.joinpath("results", *path).read_text(encoding="utf-8"))


def speed() -> str:
    found = _json("speed.json")
    rows = [["words a second", "ours", "PyTorch packed", "PyTorch padded", "ratio"]]
    for name, sides in found["words_a_second"].items():
        speeds = (f"{sides[side]:,.0f}" for side in ("ours", "packed", "padded"))
        rows.append([f"`{name}`", *speeds, f"{found[name]:.2f}×"])
    return (
        f"{markdown(rows)}\n\n`ragged` reaches {found['limit']:.0%} of the `limit`, "
        f"and its `products` alone reach {found['products']:.0%}. It is "
        f"{found['over_autograd']:.0f} times as fast as the LSTM that autograd differentiates.\n"
        f"Measured on {found['machine']}."
    )


def benchmark(name: str) -> str:
    found = _json(f"{name}.json")
    return f"{markdown(found['rows'])}\n\nMeasured on {found['machine']}."


def bundled(*kinds: str) -> str:
    card = _json("bundled", "card.json")
    rows = [
        ["SwDA test set", *COLUMNS.values()],
        ["never split, always sd", *cells([card["baseline"]])],
    ]
    for kind in kinds:
        note = ", `+` rows in place" if kind == "live" else ""
        rows += [[f"{text} text{note}", *cells([s])] for text, s in card[kind].items()]
    return markdown(rows)


def sentences() -> str:
    rows = [["strict seg., punctuated", "cut at every sentence end", "the model"]]
    for name, found in _json("bundled", "card.json")["sentences"].items():
        rows.append([name, f"{found['baseline']:.1f}", f"{found['model']:.1f}"])
    return markdown(rows)


def _percent(*figures: float | None) -> list[str]:
    return ["–" if x is None else f"{x:.0f}" for x in figures]


def acts() -> str:
    rows = [["act", "name", "segments", "precision", "recall"]]
    for act, found in _json("bundled", "card.json")["acts"].items():
        if found["segments"]:
            figures = _percent(found["segments"], found["precision"], found["recall"])
            rows.append([f"`{act}`", act_names()[act], *figures])
    return markdown(rows)


def calibration() -> str:
    rows = [
        [
            "confidence from",
            "segments",
            "mean confidence",
            "act right, if cut rightly",
            "cut and act right",
        ]
    ]
    for band in _json("bundled", "card.json")["calibration"]:
        keys = "segments", "confidence", "act_right", "all_right"
        rows.append([f"{band['from']:.1f}", *_percent(*(band[key] for key in keys))])
    return markdown(rows)


def meetings() -> str:
    rows = [["MRDA test set", "strict seg.", "never split", "questions: precision", "recall"]]
    for text, found in _json("bundled", "card.json")["meetings"].items():
        errors = (f"{found[key]:.1f}" for key in ("segmentation", "never_split"))
        rows.append(
            [
                f"{text} text",
                *errors,
                *_percent(*(found["questions"][k] for k in ("precision", "recall"))),
            ]
        )
    return markdown(rows)
