import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstm_da.corpus.tokens import cut, tokenise, visible


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I’d, I'D uh-huh s- so--no", "i'd i'd uh-huh s- so no"),
        ("At 10:30, or 2.5 p.m. Yes.No", "at 10:30 or 2.5 p.m yes no"),
        ("“Cafe\u0301” 'café' R&D", "café café r&d"),
        ("well…okay — fine", "well okay fine"),
        ("... ?! /", ""),
    ],
)
def test_words(text, words):
    assert tokenise(text)[0] == tuple(words.split())


@pytest.mark.parametrize(
    ("text", "seen"),
    [("plain", ["", "", ""]), ("punctuated", [",", "", "."]), ("slashes", [",", "", "./"])],
)
def test_a_mark_belongs_to_the_word_before_it(text, seen):
    assert [visible(marks, text) for marks in tokenise("Well, I did. /")[1]] == seen


def test_an_opening_quote_goes_with_its_word():
    assert cut('He said, "go home." Did he?', [2, 2, 2]) == ["He said,", '"go home."', "Did he?"]


@given(st.text("ab1é'’-.,:\" ?/", max_size=30), st.integers(1, 3))
def test_cutting_loses_nothing_and_splits_no_word(text, size):
    words = tokenise(text)[0]
    groups = [words[i : i + size] for i in range(0, len(words), size)] or [()]
    pieces = cut(text, [len(group) for group in groups])
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
    assert [tokenise(piece)[0] for piece in pieces] == groups
