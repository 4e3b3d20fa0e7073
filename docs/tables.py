"""Each table of the docs, as Markdown made from the recorded results."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from lstm_da.corpus.acts import act_names
from lstm_da.experiments.folder import read_results
from lstm_da.experiments.jobs import Run
from lstm_da.experiments.statistics import (
    Difference,
    best_history_runs,
    by_model_and_history,
    difference,
    figure,
)
from lstm_da.experiments.tables import (
    COLUMNS,
    MEASURES,
    baseline_row,
    caption,
    cells,
    difference_table,
    history_table,
    in_words,
    score_table,
    title,
)
from lstm_da.files import DATA
from lstm_da.views.table import markdown

RESULTS = DATA / "results"
SETTINGS = {"paper": "the paper's size", "quick": "`quick`"}
BALANCES = {
    "0.1": "balance/0.1",
    "0.3": "balance/0.3",
    "1": "quick",
    "3": "balance/3",
    "means": "balance/means",
}
# Each claim's measure, and the pairs that test it.
CLAIMS = {
    "Sharing helps segmentation": ("strict.segmentation", [("2", "1"), ("3", "1")]),
    "Sharing helps recognition": ("accuracy", [("2", "1"), ("3", "1")]),
    "Model 3 is no better than Model 2": ("strict.joint", [("3", "2")]),
    "The cascade beats the single step": ("strict.joint", [(n, "single-step") for n in "123"]),
}


def _json(*path: str) -> Any:
    return json.loads(RESULTS.joinpath(*path).read_text(encoding="utf-8"))


def _with_commands(table: list[list[str]], commands: list[str]) -> str:
    return "\n".join([markdown(table), "", "```sh", *commands, "```"])


def _described(results: dict[str, Any], table: list[list[str]]) -> str:
    return f"{caption(results)}\n\n{_with_commands(table, results['commands'])}"


def scores(folder: str, *options: str) -> str:
    results = read_results(RESULTS / folder)
    return _described(results, score_table(results, with_paper="with-paper" in options))


def first_seed(folder: str) -> str:
    results = read_results(RESULTS / folder)
    results["runs"] = [run for run in results["runs"] if run["seed"] == 0]
    return f"{caption(results)}\n\n{markdown(score_table(results))}"


def histories() -> str:
    results = read_results(RESULTS / "history")
    return _described(results, history_table(results))


def texts() -> str:
    """Model 2 under each `--text`, over the seeds that all three have."""
    folders = {"plain": "quick", "punctuated": "punctuated", "slashes": "slashes"}
    found = {text: read_results(RESULTS / folder) for text, folder in folders.items()}
    seeds = len(found["slashes"]["runs"])
    rows = [["text", "history", *COLUMNS.values()], baseline_row(found["plain"])]
    for text, results in found.items():
        rows.append([text, "2", *cells(by_model_and_history(results["runs"])["2"][2][:seeds])])
    return _with_commands(rows, found["punctuated"]["commands"] + found["slashes"]["commands"])


def gaps() -> Iterator[tuple[str, str, str, str, list[Difference]]]:
    """Each claim, measure and pair, with its difference in each setting."""
    settings = [best_history_runs(read_results(RESULTS / folder)["runs"]) for folder in SETTINGS]
    for claim, (measure, pairs) in CLAIMS.items():
        for a, b in pairs:
            found = [difference(runs[a], runs[b], measure) for runs in settings]
            yield claim, measure, title(a), title(b), found


def claims() -> str:
    def verdict(gap: Difference, measure: str, a: str, b: str) -> str:
        points, interval, words = in_words(gap, measure, a, b)
        return f"{points} ({interval}): {words}"

    rows = [["claim", "difference", *SETTINGS.values()]]
    for claim, measure, a, b, found in gaps():
        verdicts = (verdict(gap, measure, a, b) for gap in found)
        rows.append([claim, f"{a} − {b}, {MEASURES[measure]}", *verdicts])
    return markdown(rows)


def weighting() -> str:
    """Seed 0 at the paper's size, under both ways of adding the losses."""
    rows = [["loss", "model", "history", *list(COLUMNS.values())[:3]]]
    for folder, loss in {"means": "the two means added", "paper": "every prediction alike"}.items():
        runs = best_history_runs(read_results(RESULTS / folder)["runs"])
        for model in "13":
            first = runs[model][0]
            rows.append([loss, title(model), str(first["history"]), *cells([first])[:3]])
    return markdown(rows)


def by_balance() -> tuple[dict[str, dict[str, list[Run]]], list[str]]:
    """Each model's first three seeds at each balance, and the commands of the balance folders."""
    found, commands = {}, []
    for balance, folder in BALANCES.items():
        results = read_results(RESULTS / folder)
        found[balance] = best_history_runs([run for run in results["runs"] if run["seed"] < 3])
        if folder != "quick":
            commands += results["commands"]
    return found, commands


def balances() -> str:
    found, commands = by_balance()
    rows = [["model", "balance", *list(COLUMNS.values())[:3], "strict seg., dev"]]
    for model in "23":
        for balance, runs in found.items():
            dev = cells([run["dev"] for run in runs[model]])[1]
            rows.append([title(model), balance, *cells(runs[model])[:3], dev])
    return _with_commands(rows, commands)


def differences(folder: str) -> str:
    return markdown(difference_table(read_results(RESULTS / folder)))


def claim_of_history() -> str:
    runs, measure = by_model_and_history(read_results(RESULTS / "history")["runs"]), "strict.joint"
    rows = [["pair", "joint error", "95% interval", "verdict"]]
    for model in sorted(runs.keys() - {"single-step"}):
        rivals = {"single-step": runs["single-step"][0], "history 2": runs[model][2]}
        for name, rival in rivals.items():
            gap = difference(runs[model][0], rival, measure)
            rows.append(
                [
                    f"{title(model)} at history 0 − {name}",
                    *in_words(gap, measure, "history 0", name),
                ]
            )
    return markdown(rows)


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


def quotations() -> str:
    card = _json("bundled", "card.json")
    rows = [["SwDA dev set", *list(COLUMNS.values())[:3]]]
    for text in card["dev"]:
        for key, rule in {"dev": "without the rule", "tag": "with the rule"}.items():
            rows.append([f"{text} text, {rule}", *cells([card[key][text]])[:3]])
    found = card["quotations"]
    return (
        f"{markdown(rows)}\n\nWith the rule, {found['percent']:.1f}% of the {found['segments']} "
        "segments of the model-written turns in `data/fluent.txt` come out as quotations. None is "
        "one. The 12 words were chosen on those same turns."
    )


ADDITIONS = {
    "both-texts": "two batches in five keep some or all of their punctuation",
    "surest-cuts": "minimum-Bayes-risk decoding: a turn's boundaries are chosen together",
    "second-reading": "the classifier also reads the segment alone, with a BiLSTM of its own",
    "word-dropout": "word dropout: from 4% of the commonest words to half of the rarest",
    "markup": "an auxiliary loss: which marks the transcriber put after each word",
    "word-acts": "an auxiliary loss: the act of each word's segment",
    "turn-states": "the classifier takes a segment's states from the pass over the whole turn",
    "echoes": "repetition features: where a word or a pair of words is said again",
    "pooling": "max pooling over the second reading",
    "speaker": "the classifier is told when the speaker changes",
    "shortcut": "a skip connection round the history LSTM",
    "tagger-weight": "loss weighting: the tagger's mean loss counts 15 times",
    "weight-decay": "weight decay",
}


def ablation() -> str:
    runs = _json("bundled", "ablation-full.json")["runs"]
    rates = {COLUMNS[name]: ("plain", name) for name in list(COLUMNS)[:3]}
    rates["joint, punctuated"] = "punctuated", "strict.joint"

    def means(without: str) -> np.ndarray:
        some = [run for run in runs if run["without"] == without]
        return np.mean([[figure(r[text], name) for text, name in rates.values()] for r in some], 0)

    rows = [["without", "what it is", *rates]]
    for name in dict.fromkeys([*ADDITIONS, *(run["without"] for run in runs if run["without"])]):
        label = (name, ADDITIONS[name]) if name in ADDITIONS else ("six", name.replace("+", ", "))
        rows.append([*label, *(f"{change:+z.1f}" for change in means(name) - means(""))])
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


def starting_from() -> str:
    found = _json("bundled", "card.json")["starting_from"]
    names = {
        "baseline": "never split",
        "nothing": "`--model 2`, from nothing",
        "bundled": "`--init bundled`",
    }
    rows = [[label, *cells([found[name]])[:3]] for name, label in names.items()]
    return markdown([["MRDA test set", *list(COLUMNS.values())[:3]], *rows])
