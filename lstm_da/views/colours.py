"""A colour for each kind of act. The act's name always stands beside it."""

import zlib
from typing import NamedTuple


class Colour(NamedTuple):
    background: str  # for a page, under dark text
    terminal: int  # an ANSI code


BLUE, PURPLE, ORANGE = Colour("#d6e7fa", 34), Colour("#e7dcf7", 35), Colour("#ffdcb0", 33)
GREEN, RED, TEAL = Colour("#cfeccb", 32), Colour("#fbd2d0", 31), Colour("#cdeeee", 36)
YELLOW, GREY = Colour("#f8f0b8", 93), Colour("#e6e6e6", 90)

KINDS = {  # the colour of each kind of act, and its acts
    "statements": (BLUE, "sd ^q"),
    "opinions": (PURPLE, "sv"),
    "questions": (ORANGE, "qy qw qy^d qw^d qo qh qrr ^g br bh"),
    "yes and agreement": (GREEN, "aa ny na aap_am"),
    "no and disagreement": (RED, "nn ng ar arp_nd"),
    "listening": (TEAL, "b bk ba bf b^m ^2"),
    "courtesies and requests": (YELLOW, "fp fc fa ft bd ad oo_co_cc"),
    "unfinished and other": (GREY, '% x h ^h no t1 t3 fo_o_fw_"_by_bc'),
}
KIND_OF = {act: kind for kind, (_, acts) in KINDS.items() for act in acts.split()}


def colour_of(act: str) -> Colour:
    """An act of the user's own gets one of the colours too, and always the same one."""
    return KINDS[KIND_OF.get(act) or list(KINDS)[zlib.crc32(act.encode()) % len(KINDS)]][0]
