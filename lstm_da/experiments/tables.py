"""Results as Markdown tables, which also read well in a terminal."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from lstm_da.experiments.folder import Results
from lstm_da.experiments.statistics import (
    Difference,
    best_history_runs,
    by_model_and_history,
    difference,
    for_verdicts,
    mean_and_spread,
    on_split,
)
from lstm_da.training.recipes import PAPER, QUICK
from lstm_da.views.table import Table, markdown

COLUMNS = {
    "accuracy": "accuracy",
    "strict.segmentation": "strict seg.",
    "strict.joint": "strict joint",
    "lenient.segmentation": "lenient seg.",
    "lenient.joint": "lenient joint",
}
MEASURES = {
    "accuracy": "accuracy",
    "strict.segmentation": "segmentation error",
    "strict.joint": "joint error",
}
# Zhao and Kawahara's Table 4: accuracy, segmentation error and joint error.
TABLE_4 = {
    "1": (77.1, 20.0, 31.8),
    "2": (77.7, 18.7, 30.6),
    "3": (77.8, 18.9, 31.0),
    "single-step": (None, 19.6, 33.5),
}


def title(model: str) -> str:
    return f"Model {model}" if model[0].isdigit() else model


def history_of(run: dict[str, Any]) -> str:
    """Blank for a model with no classifier, and so nothing to remember with."""
    return "" if run["accuracy"] is None and not run["history"] else str(run["history"])


def scored_on(results: Results) -> str:
    """The conversations that the figures are for."""
    split = results.get("split", "test")
    count = results["corpus"][f"{split}_conversations"]
    return {
        "test": f"all {count} test conversations",
        "dev": f"{count} dev conversations",
        "unused": f"the last {count} training conversations, which no model saw",
    }[split]


def caption(results: Results) -> str:
    """Which corpus, how much of it, and which settings."""
    settings, corpus = results["settings"], results["corpus"]
    grouped = by_model_and_history(results["runs"]).values()
    counts = [len(runs) for histories in grouped for runs in histories.values()]
    fewest, most = min(counts, default=0), max(counts, default=0)
    seeds = most if fewest == most else f"{fewest} to {most}"
    balance = settings.get("balance")
    weighting = {1: "", None: "the tasks' mean losses added, "}.get(balance, f"balance {balance}, ")
    return (
        f"Trained on {settings['conversations']} of the {corpus['available']} training "
        f"conversations of {corpus['name']} ({corpus['train_words']:,} words), tested on "
        f"{scored_on(results)}.\nRecipe {_recipe_with_changes(settings)}, "
        f"{settings['epochs']} epochs, {weighting}{settings['text']} text, "
        + ("one seed." if seeds == 1 else f"mean ± standard deviation over {seeds} seeds.")
        + " In percent; seg. and joint are errors."
    )


def _recipe_with_changes(settings: dict[str, Any]) -> str:
    """Such as "quick with rate=0.01". The caption gives the three fields that this leaves out."""
    usual = {"quick": QUICK, "paper": PAPER}.get(settings["recipe"])
    changes = [
        f"{field}={settings[field]}"
        for field, value in (usual._asdict() if usual else {}).items()
        if settings.get(field, value) != value
        and field not in ("conversations", "epochs", "balance")
    ]
    return f"{settings['recipe']} with {' '.join(changes)}" if changes else settings["recipe"]


def cells(runs: Sequence[dict[str, Any]]) -> list[str]:
    """A system's figures, in the order of COLUMNS."""
    return [
        "–" if pair is None else " ± ".join(f"{x:.1f}" for x in pair if x is not None)
        for pair in (mean_and_spread(runs, name) for name in COLUMNS)
    ]


def baseline_row(results: Results) -> list[str]:
    return [f"never split, always {results['baseline']['act']}", "", *cells([results["baseline"]])]


def score_table(results: Results, with_paper: bool = False) -> Table:
    """A row for each model, at the history chosen on dev."""
    rows = [["model", "history", *COLUMNS.values()], baseline_row(results)]
    for model, runs in best_history_runs(results["runs"]).items():
        rows.append([title(model), history_of(runs[0]), *cells(runs)])
    if with_paper:
        for model, figures in TABLE_4.items():
            accuracy, *lenient = ("–" if x is None else f"{x:.1f}" for x in figures)
            rows.append([f"paper's {title(model)}", "", accuracy, "", "", *lenient])
    return rows


def history_table(results: Results) -> Table:
    """A row for each model and history."""
    rows = [["model", "history", *COLUMNS.values(), "strict joint, dev"]]
    rows.append([*baseline_row(results), ""])
    for model, histories in by_model_and_history(results["runs"]).items():
        for runs in histories.values():
            dev = cells([run["dev"] for run in runs])[2]
            rows.append([title(model), history_of(runs[0]), *cells(runs), dev])
    return rows


def in_words(gap: Difference, name: str, first: str, second: str) -> list[str]:
    """A difference as three cells: its size, its interval, and what may be said of it."""
    if gap.interval is None:
        return [f"{gap.points:+z.1f}", "–", "no claim from one seed or one conversation"]
    better = first if (gap.points > 0) == (name == "accuracy") else second
    verdict = f"{better} is better" if gap.clear else "cannot be told from noise"
    return [f"{gap.points:+z.1f}", "{:+.1f} to {:+.1f}".format(*gap.interval), verdict]


def difference_table(results: Results, all_pairs: bool = False) -> Table:
    """Each system's difference from the first, under the strict rule.

    About one interval in twenty misses the truth, so comparing all pairs gives more false verdicts.
    """
    systems = best_history_runs(for_verdicts(results)["runs"])
    pairs = list(combinations(systems, 2))
    if not all_pairs:
        pairs = pairs[: len(systems) - 1]

    rows = [["pair", "measure", "difference", "95% interval", "verdict"]]
    for earlier, later in pairs:
        a, b = title(later), title(earlier)
        for name, measure in MEASURES.items():
            if gap := difference(systems[later], systems[earlier], name):
                rows.append([f"{a} − {b}", measure, *in_words(gap, name, a, b)])
    return rows


def still_improving(results: Results) -> list[str]:
    """The systems whose last epoch was their best in every seed.

    Under annealing that shows nothing, since a rate that falls to zero favours the last epoch.
    """
    if results["settings"]["schedule"] == "anneal":
        return []
    return [
        title(system)
        for system, runs in best_history_runs(results["runs"]).items()
        if all(run["epoch"] == len(run["curve"]) for run in runs)
    ]


def has_several_histories(results: Results) -> bool:
    return any(len(histories) > 1 for histories in by_model_and_history(results["runs"]).values())


def report(results: Results, split: str = "test", all_pairs: bool = False) -> str:
    """All that `compare` prints. With `split="dev"`, no figure from test is shown."""
    results = on_split(results, split)
    as_in_paper = results["corpus"]["name"] == "SwDA" and results["settings"]["text"] == "plain"
    with_paper = as_in_paper and split == "test"
    parts = [caption(results), markdown(score_table(results, with_paper))]
    if with_paper:
        parts.append(
            "The paper's rows are for its own recipe and all conversations. Its errors appear to "
            "come from the\nlenient rule, so they stand in those columns. That is an inference: "
            "its code is not public."
        )
    if has_several_histories(results):
        parts += ["Each history above was chosen on dev, from:", markdown(history_table(results))]

    judged = for_verdicts(results)
    if judged is not results:
        parts += [f"The same models on {scored_on(judged)}:", markdown(score_table(judged))]
    differences = difference_table(judged, all_pairs)
    if len({run["seed"] for run in results["runs"]}) == 1:
        parts.append(
            "One seed cannot tell a difference from noise. Use --seeds 3 or more for that."
        )
    elif len(differences) > 1:
        parts.append(
            f"Differences on {scored_on(judged)}, under the strict rule.\n"
            "The intervals allow for the luck of those conversations and of the seeds:"
        )
        parts.append(markdown(differences))
    if improving := still_improving(results):
        parts.append(
            f"The last epoch was the best in every seed for: {', '.join(improving)}. "
            "More epochs might improve those figures."
        )
    return "\n\n".join(parts)
