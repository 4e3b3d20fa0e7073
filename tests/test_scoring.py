import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstm_da.scoring import count_errors, never_split, scores


def turns(text):
    """ "b1; sd4 sd5" is two turns."""
    return [[(int(span[-1]), span[:-1]) for span in turn.split()] for turn in text.split(";")]


def score(reference, predicted):
    return scores([count_errors(reference, [span for turn in predicted for span in turn])])


@pytest.mark.parametrize(
    ("reference", "predicted", "strict", "lenient"),
    [
        ("a3 b3 c3 d2", "a3 b4 c2 e2", (6 / 11, 8 / 11), (6 / 11, 8 / 11)),
        ("sd3", "sd1 sd2", (1, 1), (0, 0)),
        ("b1", "aa1", (0, 1), (0, 0)),
        ("b1 sd7", "sd8", (1, 1), (0, 0)),
        ("b1 sd7", "b1 aa7", (0, 7 / 8), (0, 7 / 8)),
        ("b1; sd4 sd5", "b1; sd9", (9 / 10, 9 / 10), (4 / 9, 4 / 9)),
    ],
)
def test_worked_examples(reference, predicted, strict, lenient):
    figures = score(turns(reference), turns(predicted))
    for rule, expected in {"strict": strict, "lenient": lenient}.items():
        found = figures[rule]["segmentation"] / 100, figures[rule]["joint"] / 100
        assert found == pytest.approx(expected)


def test_dser_and_der_count_segments():
    strict = score(turns("a3 b3 c3 d2"), turns("a3 b4 c2 e2"))["strict"]
    assert (strict["dser"], strict["der"]) == (50, 75)


def test_rates_are_pooled_over_conversations():
    counts = [never_split(turns("sd1"), "sd"), never_split(turns("sd4 b5"), "sd")]
    assert scores(counts)["strict"]["joint"] == 90
    assert scores(counts)["accuracy"] == pytest.approx(200 / 3)


@given(
    st.lists(st.lists(st.tuples(st.integers(1, 4), st.sampled_from("ab")), min_size=1), min_size=1)
)
def test_the_reference_scores_no_error(reference):
    figures = score(reference, reference)
    assert {*figures["strict"].values(), *figures["lenient"].values()} == {0}


def test_a_prediction_must_cover_the_same_words():
    with pytest.raises(ValueError, match="3 words"):
        score(turns("a3"), turns("a2"))


@pytest.fixture
def files(tmp_path):
    def write(*tables):
        for number, rows in enumerate(tables):
            (tmp_path / f"{number}.csv").write_text("conversation,speaker,text,act\n" + rows)
        return tmp_path / "0.csv", tmp_path / "1.csv"

    return write


def test_score_command(cli, files):
    reference = "c,A,no,nn\nc,A,we stayed home,sd\nc,B,oh,b\n"
    merged = json.loads(
        cli("score", *files(reference, "c,A,No we stayed home.,sd\nc,B,oh,b"), "--json").out
    )
    assert (merged["accuracy"], merged["strict"]["joint"]) == (None, 80)
    relabelled = files(reference, reference.replace("nn", "b"))
    assert json.loads(cli("score", *relabelled, "--json").out)["accuracy"] == pytest.approx(200 / 3)
    assert "never split" in cli("score", *relabelled).out


def test_score_names_the_line_where_the_words_differ(refusal, files):
    message = refusal("score", *files("c,A,no,nn\nc,A,we did,sd", "c,A,no,nn\nc,A,we do,sd"))
    assert "1.csv, line 3" in message and "'do'" in message and "'did'" in message
