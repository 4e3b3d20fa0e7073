"""Each act's figures, the confusion matrix and the list of errors."""

import csv
import json

import pytest

from lstm_da.views.confusion import confusion_figure

HEADER = "conversation,speaker,text,act\n"
REFERENCE = "c,A,did you go,qy\nc,B,no,nn\nc,B,we stayed home,sd\nc,A,it rained,=sd\nc,B,it did,sd"
PREDICTED = "c,A,did you go,qy\nc,B,no we stayed home,sd\nc,A,it rained,sd\nc,B,it did,sd"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "reference.csv").write_text(HEADER + REFERENCE)
    (tmp_path / "predicted.csv").write_text(HEADER + PREDICTED)
    return tmp_path / "reference.csv", tmp_path / "predicted.csv"


def test_each_acts_figures_against_a_count_on_paper(cli, files):
    acts = json.loads(cli("score", *files, "--acts", "--json").out)["acts"]
    assert acts["sd"] == {
        "segments": 2,
        "precision": 50,
        "recall": 100,
        "f1": pytest.approx(200 / 3),
    }
    assert acts["nn"] == {"segments": 1, "precision": None, "recall": 0, "f1": 0}


def test_the_errors_are_the_wrong_segments_and_can_be_written_again(cli, files, tmp_path):
    for _ in range(2):
        outputs = "--errors", tmp_path / "e.csv", "--confusion", tmp_path / "c.png"
        assert cli("score", *files, *outputs).status == 0
    with (tmp_path / "e.csv").open(encoding="utf-8-sig") as file:
        rows = [
            (r["text"], r["act"], r["predicted_text"], r["error"]) for r in csv.DictReader(file)
        ]
    assert rows == [
        ("no", "nn", "no we stayed home", "cut"),
        ("we stayed home", "sd", "no we stayed home", "cut"),
        ("it rained", "'=sd", "it rained", "act"),
    ]


def test_the_errors_never_replace_the_labels(refusal, files):
    assert "not a list of errors" in refusal("score", *files, "--errors", files[0])
    assert files[0].read_text() == HEADER + REFERENCE


def test_an_annotated_list_of_errors_is_replaced_only_with_force(cli, files, tmp_path):
    options = "score", *files, "--errors", tmp_path / "e.csv"
    assert [cli(*options).status for _ in range(2)] == [0, 0]
    annotated = (tmp_path / "e.csv").read_text("utf-8-sig").replace('"', "") + "look again\n"
    (tmp_path / "e.csv").write_text(annotated, "utf-8")
    assert "--force" in cli(*options).err
    assert (tmp_path / "e.csv").read_text("utf-8") == annotated
    assert cli(*options, "--force").status == 0
    assert "look again" not in (tmp_path / "e.csv").read_text("utf-8")


def test_evaluate_counts_acts_and_errors_as_its_scores_do(cli, small, small_folder, tmp_path):
    options = "--corpus", small_folder, "--acts", "--json", "--errors", tmp_path / "e.csv"
    figures = json.loads(cli("evaluate", *options).out)
    segments = sum(len(call.segments) for call in small.test)
    right = sum(act["segments"] * (act["recall"] or 0) for act in figures["acts"].values())
    assert right / segments == pytest.approx(figures["accuracy"])
    wrong = len((tmp_path / "e.csv").read_text(encoding="utf-8").splitlines()) - 1
    assert 100 * wrong / segments == pytest.approx(figures["strict"]["der"])


def test_a_row_of_the_confusion_matrix_is_a_true_act():
    pairs = [("a", "a")] * 3 + [("a", "b"), ("b", "$^$")]
    (image,) = confusion_figure(pairs, {}).axes[0].images
    assert image.get_array().tolist() == [[75, 25, 0], [0, 0, 100]]
