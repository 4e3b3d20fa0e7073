"""`train --init` on a researcher's own labels."""

from pathlib import Path

import numpy as np
import pytest

import lstm_da
from lstm_da.corpus.dialog import LONGEST_TURN, Conversation, Segment, Turn, in_pieces
from lstm_da.corpus.sources import load_corpus
from lstm_da.errors import UserError

START = Path(__file__).parent / "format_2" / "best.npz"
OLD = set(lstm_da.load(START).vocabulary.acts)


def write_calls(folder, *acts_of_each):
    """A file for each conversation. As `tag -` would, they all give it the same name."""
    for n, acts in enumerate(acts_of_each):
        rows = [f"talk,{'AB'[i % 2]},this is call {n},{act}" for i, act in enumerate(acts.split())]
        (folder / f"call{n}.csv").write_text("\n".join(["conversation,speaker,text,act", *rows]))


@pytest.fixture
def tuned(cli, tmp_path):
    def run(*options):
        out = tmp_path / "m.npz"
        done = cli("train", "--init", START, "--corpus", tmp_path, "--out", out, *options)
        assert done.status == 0, done.err
        return set(lstm_da.load(out).vocabulary.acts), done

    return run


def test_a_mistyped_act_is_added_and_named_and_costs_no_other(tuned, tmp_path):
    write_calls(tmp_path, "sd b sdd sd", "sd b", "sd b")
    acts, done = tuned()
    assert acts == OLD | {"sdd"}
    assert f"Kept {len(OLD)} of the model's {len(OLD)} acts" in done.err
    assert "'sdd' (1)" in done.err


def test_another_scheme_replaces_the_acts_though_it_shares_a_letter(tuned, tmp_path):
    write_calls(tmp_path, *["ASK TELL TELL b"] * 3)
    acts, done = tuned()
    assert acts == {"ASK", "TELL", "b"}
    assert "another scheme" in done.err


def test_an_act_of_the_last_conversation_is_learnt_and_not_then_scored(tuned, refusal, tmp_path):
    write_calls(tmp_path, "sd b", "sd b", "sd JOKE")
    acts, done = tuned()
    assert acts == OLD | {"JOKE"}
    assert "'call2.csv' too" in done.err
    assert "trained on all of these" in refusal(
        "evaluate", "--weights", tmp_path / "m.npz", "--corpus", tmp_path
    )


def test_all_trains_on_even_one_conversation_and_claims_no_score(tuned, tmp_path):
    (tmp_path / "only.csv").write_text("speaker,text,act\nA,hello there,fp\nB,ha ha,JOKE\n")
    (tmp_path / "~$only.csv").write_bytes(b"\0\1")
    acts, done = tuned("--all")
    assert "JOKE" in acts
    assert "1 of the 1" in done.out
    assert "accuracy" not in done.out


def test_files_stay_apart_whatever_they_call_their_conversations(tmp_path):
    write_calls(tmp_path, "sd", "sd b", "b")
    names = [call.name for part in load_corpus(tmp_path).splits.values() for call in part]
    assert names == ["call0.csv", "call1.csv", "call2.csv"]


def test_someone_elses_arrays_are_not_replaced(refusal, tmp_path):
    np.savez(tmp_path / "data.npz", precious=np.ones(3))
    assert "not our weights" in refusal("train", "--model", 1, "--out", tmp_path / "data.npz")
    assert np.load(tmp_path / "data.npz")["precious"].sum() == 3


def test_a_huge_turn_is_read_in_pieces_and_a_huge_segment_is_refused():
    def monologue(*lengths):
        segments = tuple(Segment(("so",) * n, ("",) * n, "sd") for n in lengths)
        return Conversation("talk", (Turn("A", segments),))

    whole = monologue(LONGEST_TURN - 5, 5, 1, LONGEST_TURN)
    assert [len(turn.words) for turn in in_pieces(whole).turns] == [LONGEST_TURN, 1, LONGEST_TURN]
    assert in_pieces(whole).segments == whole.segments
    with pytest.raises(UserError, match="over 2,000 words"):
        in_pieces(monologue(LONGEST_TURN + 1))


def test_an_act_that_the_model_knows_costs_no_held_out_conversation(tuned, tmp_path):
    write_calls(tmp_path, "sd sd", "sd b", "sd b")
    _, done = tuned()
    assert "1 of the 1 training" in done.out
    assert "On 1 of its dev" in done.out


def test_a_dev_conversation_that_must_be_learnt_changes_places_with_another(tuned, tmp_path):
    write_calls(tmp_path, "sd b", "sd b", "sd JOKE", "sd b")
    acts, done = tuned()
    assert "JOKE" in acts
    assert "2 of the 2 training" in done.out
    assert "On 1 of its dev" in done.out


def test_an_act_beyond_the_recipes_share_of_the_conversations_is_learnt(tuned, tmp_path):
    write_calls(tmp_path, "sd b", "sd b", "sd JOKE", "sd b", "sd b")
    acts, _ = tuned("--conversations", 2)
    assert "JOKE" in acts


def test_a_held_out_act_of_another_scheme_is_learnt_though_the_model_has_its_name(tuned, tmp_path):
    write_calls(tmp_path, "ASK TELL", "ASK TELL", "ASK b")
    acts, _ = tuned()
    assert acts == {"ASK", "TELL", "b"}


def test_evaluate_leaves_out_what_any_training_has_seen_when_the_splits_move(
    cli, refusal, tmp_path
):
    first, second = tmp_path / "first.npz", tmp_path / "second.npz"
    write_calls(tmp_path, *["sd b"] * 5)
    assert cli("train", "--model", 3, "--corpus", tmp_path, "--out", first).status == 0
    assert cli("evaluate", "--weights", first, "--corpus", tmp_path).err == ""

    (tmp_path / "call3.csv").rename(tmp_path / "a.csv")  # now call2 is dev, though it was train
    on_dev = "--corpus", tmp_path, "--split", "dev"
    assert "trained on all of these" in refusal("evaluate", "--weights", first, *on_dev)
    done = cli("train", "--init", first, "--corpus", tmp_path, "--out", second)
    assert "there are no scores" in done.out
    assert "trained on all of these" in refusal("evaluate", "--weights", second, *on_dev)


def test_older_weights_say_that_they_do_not_list_their_conversations(cli, small_folder):
    assert "do not list all" in cli("evaluate", "--weights", START, "--corpus", small_folder).err
    assert cli("evaluate", "--corpus", small_folder).err == ""
