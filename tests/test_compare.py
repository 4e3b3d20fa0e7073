"""The grid: what it writes, and how it goes on after being stopped."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import joblib
import pytest

import lstm_da
from lstm_da.errors import UserError
from lstm_da.experiments import grid, jobs
from lstm_da.experiments.folder import read_results
from lstm_da.experiments.grid import compare
from lstm_da.experiments.plots import history_figure
from lstm_da.experiments.tables import report
from lstm_da.models import paper_model


def runs_in(folder):
    return json.loads((folder / "results.json").read_text())["runs"]


def test_the_command_prints_a_table_and_draws_it(cli, small_folder, tmp_path):
    status, out, _ = cli(
        *("compare", "--corpus", small_folder, "--conversations", 2, "--epochs", 1, "--seeds", 2),
        *("--models", 2, "single-step", "--history", 0, 1, "--jobs", 1, "--out", tmp_path),
    )
    assert status == 0
    for part in ("2 of the 3 training", "never split", "lenient joint", "95% interval", "on dev"):
        assert part in out
    assert {file.name for file in tmp_path.glob("*.png")} == {
        "table.png",
        "curves.png",
        "history.png",
    }
    runs = runs_in(tmp_path)
    assert [(run["model"], run["history"], run["seed"]) for run in runs] == [
        (model, history, seed)
        for model, history in [("2", 0), ("2", 1), ("single-step", 0)]
        for seed in (0, 1)
    ]
    assert runs[-1]["accuracy"] is None
    counts = runs[0]["conversations"].values()
    pooled = 100 * sum(c["words_wrong"] for c in counts) / sum(c["words"] for c in counts)
    assert runs[0]["strict"]["joint"] == pytest.approx(pooled)

    weights = tmp_path / "runs" / "model-2_history-0_seed-0.npz"
    again = json.loads(
        cli("evaluate", "--weights", weights, "--corpus", small_folder, "--json").out
    )
    assert again == {key: runs[0][key] for key in ("accuracy", "strict", "lenient")}


@pytest.fixture
def trained(monkeypatch):
    points = []
    monkeypatch.setattr(
        grid, "do_job", lambda job, *rest: points.append(job.point) or jobs.do_job(job, *rest)
    )
    return points


def test_a_folder_of_an_earlier_release_opens_and_is_left_alone(small, recipe, tmp_path):
    old = Path(shutil.copy(Path(__file__).parent / "format_1" / "results.json", tmp_path))
    before = old.read_bytes()
    with pytest.raises(UserError, match="already in use"):
        compare(small, recipe, out=tmp_path)
    with pytest.raises(UserError, match="holds runs made with"):
        compare(small, recipe, out=tmp_path, resume=True)
    assert old.read_bytes() == before
    assert {run["cell"] for run in read_results(tmp_path)["runs"]} == {"lstm"}


@pytest.mark.parametrize("left", [b"", b"\0" * 99, None], ids=["empty", "zeros", "cut short"])
@pytest.mark.parametrize("damaged", ["results.json", "runs/*.json", "runs/*.npz", "**/*.*"])
def test_what_a_power_cut_damaged_is_done_again(damaged, left, small, recipe, tmp_path):
    options = {"models": ["single-step"], "seeds": 1, "out": tmp_path}
    whole, _ = compare(small, recipe, **options)
    (weights,) = tmp_path.glob("runs/*.npz")
    for file in list(tmp_path.glob(damaged)):
        file.write_bytes(file.read_bytes()[:200] if left is None else left)
    weights.with_suffix(".checkpoint").write_bytes(left or b"")
    assert compare(small, recipe, resume=True, **options)[0] == whole
    assert lstm_da.load(weights).design.model.name == "single-step"


@pytest.mark.parametrize(
    "text",
    [
        "my notes",
        "[1, 2]",
        '{"settings": 3}',
        '{"version": "2.1", "settings": {}, "runs": []}',
        '{"version": 1, "settings": {}, "corpus": {}, "commands": [], "runs": [{"loss": 1}]}',
    ],
)
def test_someone_elses_results_get_one_message_and_are_kept(text, refusal, small_folder, tmp_path):
    (tmp_path / "results.json").write_text(text)
    command = "compare", "--corpus", small_folder, "--out", tmp_path
    assert "already in use" in refusal(*command)
    assert "not lstm_da's" in refusal(*command, "--resume")
    assert (tmp_path / "results.json").read_text() == text


def test_conversations_in_two_splits_are_named(small, recipe, tmp_path, capsys):
    renamed = small.train[1]._replace(name="again")
    options = {"models": ["single-step"], "seeds": 1, "out": tmp_path}
    with pytest.raises(UserError, match="every test conversation is also in train"):
        compare(small._replace(test=[renamed]), recipe, **options)
    compare(small._replace(test=[*small.test, renamed]), recipe, **options)
    assert "1 of the test conversations, such as 'again', also" in capsys.readouterr().err


def test_ctrl_c_while_the_libraries_load_gives_one_line(cli, monkeypatch):
    def interrupted_import(name):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ImportError("this is what a half-loaded library says") from None

    monkeypatch.setattr("lstm_da.cli.import_module", interrupted_import)
    assert cli("compare") == (130, "", "lstm-da: stopped.\n")


def test_set_changes_any_field_and_the_caption_says_so(cli, small_folder, tmp_path):
    options = "--corpus", small_folder, "--models", 3, "--seeds", 1, "--out", tmp_path
    changes = "--set", "hidden=4", "--set", "rate = 1e-2", "--set", "history=0", "--set", "epochs=1"
    assert (
        "Recipe quick with hidden=4 rate=0.01, 1 epochs" in cli("compare", *options, *changes).out
    )
    design = lstm_da.load(tmp_path / "runs" / "model-3_history-0_seed-0.npz").design
    assert design.hidden == 4


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("dropout=1", "dropout must be from 0 to under 1"),
        ("rate=-1", "rate must be above 0"),
        ("optimiser=sgd", "momentum or adam"),
        ("epochs=2", "epochs is given twice"),
    ],
)
def test_a_bad_setting_is_refused(change, said, refusal):
    assert said in refusal("compare", "--epochs", 1, "--set", change)


@pytest.mark.parametrize("change", ["hiden=3", "hidden=2.5", "rate=nan", "rate"])
def test_a_setting_that_cannot_be_read_is_refused(change, cli, capsys):
    with pytest.raises(SystemExit):
        cli("compare", "--set", change)
    assert "argument --set: '" in capsys.readouterr().err


def test_the_active_joblib_backend_is_used(small, recipe, tmp_path, trained):
    with joblib.parallel_config(backend="threading"):
        compare(small, recipe, models=["3"], seeds=2, out=tmp_path, jobs=2)
    assert len(trained) == 2  # a worker process would have appended to a list of its own


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT", "SIGTERM"])
def test_a_stopped_comparison_ends_with_the_figures_of_an_unbroken_one(
    stop, cli, small_folder, tmp_path
):
    command = [
        "compare",
        "--corpus",
        str(small_folder),
        "--models",
        "2",
        "--seeds",
        "2",
        "--epochs",
        "4",
        "--conversations",
        "1",
    ]
    broken = tmp_path / "broken"
    with subprocess.Popen(
        [sys.executable, "-m", "lstm_da", *command, "--jobs", "2", "--out", broken],
        start_new_session=True,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while len(list(broken.glob("runs/*.checkpoint"))) < 1 and process.poll() is None:
            time.sleep(0.005)
        # A terminal's Ctrl-C reaches the workers too, but `kill` only their parent.
        (os.kill if stop == "SIGTERM" else os.killpg)(process.pid, getattr(signal, stop))
        _, err = process.communicate(timeout=120)  # it waits for every process that holds the pipe
    assert "Traceback" not in err
    assert process.returncode != 0
    assert list(broken.glob("runs/*.checkpoint"))

    resumed = cli(*command, "--jobs", 1, "--out", broken, "--resume")
    unbroken = cli(*command, "--jobs", 1, "--out", tmp_path / "whole")
    assert resumed.out == unbroken.out
    assert runs_in(broken) == runs_in(tmp_path / "whole")
    assert not list(broken.glob("runs/*.checkpoint"))


def test_dev_is_shown_without_a_figure_from_test(cli, small_folder, tmp_path):
    options = "--corpus", small_folder, "--epochs", 1, "--seeds", 2, "--jobs", 1, "--out", tmp_path
    out = cli("compare", *options, "--models", 3, 1, "--split", "dev").out
    runs = [run for run in runs_in(tmp_path) if run["model"] == "1"]
    on_dev = sum(run["dev"]["strict"]["joint"] for run in runs) / 2
    on_test = sum(run["strict"]["joint"] for run in runs) / 2
    assert f"{on_dev:.1f} ±" in out and f"{on_test:.1f} ±" not in out
    assert "test conversations" not in out and "Differences on 1 dev" in out
    assert "Model 1 − Model 3" in out  # the first that was asked for, and not the first by name


def test_verdicts_come_from_the_last_conversations_if_training_leaves_them_free(
    practice, recipe, tmp_path, monkeypatch
):
    monkeypatch.setattr("lstm_da.training.dataset.UNUSED", 4)
    corpus = practice._replace(train=[*practice.train[:6], practice.train[0]])
    options = {"models": ["3", "single-step"], "seeds": 2, "jobs": 1}
    results, _ = compare(corpus, recipe._replace(conversations=2), out=tmp_path / "a", **options)
    run = results["runs"][0]
    words = [sum(len(turn.words) for turn in call.turns) for call in practice.train[2:6]]
    assert run["counts"]["unused"]["words"] == words  # and not the copy of a trained one
    assert run["unused"].keys() == run["dev"].keys()

    a, b, c, d = (run["unused"]["strict"]["joint"] for run in results["runs"])
    text = report(results)
    assert "all 6 test conversations" in text and "Differences on the last 4 training" in text
    assert re.search(rf"joint error +\| {re.escape(f'{(c + d - a - b) / 2:+z.1f}')} ", text)

    results, _ = compare(corpus, recipe._replace(conversations=3), out=tmp_path / "b", **options)
    assert "unused" not in results["runs"][0]


def test_a_model_with_no_accuracy_still_gets_a_curve_against_history(small, recipe, tmp_path):
    model = paper_model("3")._replace(name="mine", act_logits=None)
    options = {"models": [model], "histories": [0, 1], "seeds": 1, "jobs": 1, "out": tmp_path}
    results, _ = compare(small, recipe, **options)
    (line,) = history_figure(results).axes[2].lines
    assert list(line.get_ydata()) == [run["strict"]["joint"] for run in results["runs"]]
