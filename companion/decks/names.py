"""What a deck may be called."""

import re
import unicodedata

from companion.errors import Malformed
from companion.language.message import say

LONGEST_NAME = 60

_JOINERS = dict.fromkeys((0x200C, 0x200D))  # Invisible, but part of the spelling of some scripts and emoji.
# A name is part of an address, where these would mean something else.
_MISREAD_IN_ADDRESS = re.compile(r"(?:\A|/)\.{0,2}(?:/|\Z)|/(?:edits|sheet\.csv|cards\.pdf|labels\.pdf)\Z")


def deck_name(typed: str) -> str:
    """One spelling, as a Mac's file names hold their accents apart from the letters."""
    return unicodedata.normalize("NFC", typed).strip()


def check_name(name: str) -> None:
    visible = name.translate(_JOINERS)
    if not (visible.strip() and visible.isprintable() and len(name) <= LONGEST_NAME):
        raise Malformed(say("files.bad-name", most=LONGEST_NAME))
    if _MISREAD_IN_ADDRESS.search(name):
        raise Malformed(say("files.name-like-address"))
