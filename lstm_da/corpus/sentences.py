"""What the way a text is written settles about its cuts, before any model is asked."""

import re

from lstm_da.corpus.tokens import WORD

CUT, OPEN, NO_CUT = 1, 0, -1

TITLES = {*"mr mrs ms mx dr prof rev hon sen gov capt sgt lt col mt vs cf e.g i.e".split()}
# These can also stand last in a sentence, where one full stop does both jobs.
ABBREVIATIONS = {
    *"st rd ave blvd apt dept inc ltd co corp jr sr etc approx vol pp lb lbs oz ft".split(),
    *"jan feb apr aug sep sept oct nov dec".split(),
}
INITIALS = re.compile(r"[a-hj-z]|([a-z]{1,2}\.)+[a-z]")  # J. Smith, p.m., Ph.D.
OPENERS = {
    *"I You He She It We They The A That This There And But So Then Well Okay Yeah Yes No".split(),
    *"Oh If My Our What When Where Who Why How Is Are Was Do Does Did Can Could Will Would".split(),
    *"Have Let Please Thanks Thank See Now".split(),
}
APART = re.compile(r"\s|--|\.\.|[—–…\u3000-\u303f]")
SENTENCE_END = re.compile(r"[?!。]|(?<!\.)\.(?!\s?\.)(?<!\.\s\.)")  # an ellipsis may be a pause


def settled_cuts(text: str) -> list[int]:
    """For each word, whether a segment must end at it, must not, or may."""
    pieces = WORD.split(text)  # gap, word, gap, word, ..., gap
    words, gaps = pieces[1::2], pieces[2::2]
    return [*map(_settled, words, gaps, words[1:]), CUT] if text.strip() else []


def _settled(word: str, gap: str, following: str) -> int:
    if gap == " ":
        return OPEN
    if not APART.search(gap):  # "yes/no" and "example.org" are one word to a reader
        return NO_CUT
    if not SENTENCE_END.search(gap):
        return OPEN
    if gap[0] == "." and not re.search(r"[?!]", gap):
        short = word.lower()
        if short in TITLES:
            return NO_CUT
        if short in ABBREVIATIONS or INITIALS.fullmatch(short):
            return CUT if re.split("['’]", following)[0] in OPENERS else NO_CUT
    if re.search(r"[?!.]['’\"”)]", gap) and following.islower():  # "Why?" she asked.
        return OPEN
    return CUT
