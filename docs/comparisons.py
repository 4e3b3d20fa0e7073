"""The tables of docs/results.md, as Markdown made from the recorded runs."""

from collections.abc import Iterator, Sequence
from functools import cache

from lstm_da.experiments.folder import Results, read_results
from lstm_da.experiments.jobs import Run
from lstm_da.experiments.statistics import (
    Difference,
    best_history_runs,
    by_model_and_history,
    difference,
    for_verdicts,
    mean_and_spread,
    on_split,
)
from lstm_da.experiments.tables import COLUMNS, MEASURES, caption, cells, score_table, title
from lstm_da.files import DATA
from lstm_da.views.table import Table, markdown

SIZES = ("sizes/10", "sizes/30", "quick", "sizes/300", "paper")
# The comparisons that test the paper's claim, each against Model 1.
SHARING = [(measure, model) for measure in ("accuracy", "strict.segmentation") for model in "23"]
JOINT = "strict.joint"


@cache
def recorded(folder: str) -> Results:
    return read_results(DATA / "results" / folder)


def systems(folder: str) -> dict[str, list[Run]]:
    """Each system's runs, scored on the unused conversations if there are any."""
    return best_history_runs(for_verdicts(recorded(folder))["runs"])


def sharing_gaps(measure: str, model: str) -> Iterator[tuple[int, Difference]]:
    """The number of training conversations, and the model's figure minus Model 1's."""
    for folder in SIZES:
        runs = systems(folder)
        size = recorded(folder)["settings"]["conversations"]
        yield size, difference(runs[model], runs["1"], measure)


def table_4() -> str:
    results = recorded("paper")
    return f"{caption(results)}\n\n{_with_commands(score_table(results, with_paper=True), 'paper')}"


def sharing() -> str:
    headings = [f"{MEASURES[measure]}, Model {model}" for measure, model in SHARING]
    rows = [["conversations", *headings]]
    for column in zip(*(sharing_gaps(*pair) for pair in SHARING), strict=True):
        rows.append([f"{column[0][0]:,}", *(_shown(gap) for _, gap in column)])
    return _with_commands(rows, *SIZES[:-1])


def why_sharing(task: str) -> str:
    """Each gain from sharing on 100 conversations, and its controls."""
    runs = systems("quick") | systems("why_sharing")
    model, shuffled, measure = {
        "acts": ("2", "shuffled_ends", "accuracy"),
        "cuts": ("3", "shuffled_acts", "strict.segmentation"),
    }[task]
    pairs = {
        f"Model {model} − Model 1": (model, "1"),
        f"{shuffled.replace('_', ' ')} − Model 1": (shuffled, "1"),
        f"Model {model} − {shuffled.replace('_', ' ')}": (model, shuffled),
        "slow Model 1 − Model 1": ("slow_1", "1"),
        f"slow Model {model} − slow Model 1": (f"slow_{model}", "slow_1"),
    }
    rows = [["difference", MEASURES[measure]]]
    rows += [
        [name, _shown(difference(runs[a], runs[b], measure))] for name, (a, b) in pairs.items()
    ]
    if task == "acts":
        return markdown(rows)
    rows.append(
        ["the same, in accuracy", _shown(difference(runs["slow_3"], runs["slow_1"], "accuracy"))]
    )
    return _with_commands(rows, "why_sharing")


def cascade() -> str:
    quick, paper = systems("quick"), systems("paper") | systems("two_factors")
    history = by_model_and_history(for_verdicts(recorded("history"))["runs"])
    quick["no history"] = history["1"][0]
    pairs = {
        "Model 1 − single step": ("1", "single-step"),
        "Model 1 with no history − single step": ("no history", "single-step"),
        "summed ends − single step": ("summed_ends", "single-step"),
        "two factors − single step": ("two_factors", "single-step"),
        "two factors − Model 1": ("two_factors", "1"),
    }
    rows = [["joint error", "100 conversations", "the paper's size"]]
    for label, (a, b) in pairs.items():
        gaps = [
            difference(runs[a], runs[b], JOINT) if a in runs else None for runs in (quick, paper)
        ]
        rows.append([label, *map(_shown, gaps)])
    return _with_commands(rows, "quick", "history", "two_factors")


def history() -> str:
    grid = by_model_and_history(for_verdicts(recorded("history"))["runs"])
    rows = [["accuracy, by history", *map(str, sorted(grid["1"]))]]
    for model in "123":
        rows.append([title(model), *(cells(runs)[0] for _, runs in sorted(grid[model].items()))])
    return _with_commands(rows, "history")


def twice() -> str:
    """How far twice the epochs move each mean on dev, beside the spread over seeds."""
    folders = {"practice": "practice", "10": "sizes/10", "30": "sizes/30"}
    rows = [["corpus", *(title(model) for model in systems("practice"))]]
    for name, folder in folders.items():
        once, doubled = (
            best_history_runs(on_split(recorded(place), "dev")["runs"])
            for place in (folder, f"twice/{name}")
        )
        for measure in ("accuracy", JOINT):
            rows.append([f"{name}, {MEASURES[measure]}"])
            for model, runs in once.items():
                before = mean_and_spread(runs, measure)
                after = mean_and_spread(doubled[model], measure)
                rows[-1].append(
                    f"{after[0] - before[0]:+z.1f} ({before[1]:.1f})" if before else "–"
                )
    return _with_commands(rows, "practice", *(f"twice/{name}" for name in folders))


def controls() -> str:
    """The two main gaps at 100 conversations, with the loser given another length of training."""
    quick = systems("quick")
    shorter, longer = systems("controls/shorter")["1"], systems("controls/longer")["single-step"]
    rows = [
        ["difference", "loser at 7 epochs", "at another length"],
        ["accuracy, Model 2 − Model 1"],
        ["joint error, Model 1 − single step"],
    ]
    rows[1] += [_shown(difference(quick["2"], runs, "accuracy")) for runs in (quick["1"], shorter)]
    rows[2] += [_shown(difference(quick["1"], r, JOINT)) for r in (quick["single-step"], longer)]
    return _with_commands(rows, "controls/shorter", "controls/longer")


def four_taggers() -> str:
    rates = {rate: systems(f"four_taggers/{rate}") for rate in ("0.003", "0.01")}
    rows = [["segmentation error", *(f"rate {rate}" for rate in rates)]]
    for name in rates["0.01"]:
        rows.append([name, *(cells(runs[name])[1] for runs in rates.values())])
    return _with_commands(rows, "four_taggers/0.01")


def texts() -> str:
    folders = {"plain": "quick", "punctuated": "punctuated", "slashes": "slashes"}
    rows = [(text, systems(folder)["2"]) for text, folder in folders.items()]
    return _strict(rows, "punctuated", "slashes")


def against_first(folder: str) -> str:
    (first, first_runs), *others = systems(folder).items()
    rows = [[f"minus {title(first)}", *MEASURES.values()]]
    for name, runs in others:
        rows.append([title(name), *(_shown(difference(runs, first_runs, m)) for m in MEASURES)])
    return _with_commands(rows, folder)


def _strict(named_runs: Sequence[tuple[str, list[Run]]], *folders: str) -> str:
    rows = [[name, *cells(runs)[:3]] for name, runs in named_runs]
    return _with_commands([["", *list(COLUMNS.values())[:3]], *rows], *folders)


def _shown(gap: Difference | None) -> str:
    if gap is None:
        return "–"
    return "{:+z.1f} ({:+.1f} to {:+.1f})".format(gap.points, *gap.interval)


def _with_commands(table: Table, *folders: str) -> str:
    """For each folder, the commands that make all its runs. That is usually its last one."""
    commands = []
    for folder in folders:
        given = recorded(folder)["commands"]
        if folder == "paper":
            given = [command for command in given if "--models" not in command]
        commands += [command for command in given if "--resume" in command] or given[-1:]
    return "\n".join([markdown(table), "", "```sh", *commands, "```"])
