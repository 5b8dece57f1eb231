"""What a printed label's QR code holds: one part for the deck, and one for the card.

A scanner that types sends keys, not letters. These are on the same keys in US, German and French layouts.
"""

import re
from functools import lru_cache
from hashlib import blake2s

from companion.tags import normalise_tag

_LETTERS = "BCDEFGHIJKLNOPRSTUVX"
_LABEL = re.compile(f"TC([{_LETTERS}]{{5}})([{_LETTERS}]{{8}})")


def label(deck_name: str, card_id: str) -> str:
    return f"TC{deck_part(deck_name)}{card_part(card_id)}"


def split(code: str) -> tuple[str, str] | None:
    """The deck's part and the card's, if this is a label."""
    found = _LABEL.fullmatch(code)
    return (found[1], found[2]) if found else None


def deck_part(deck_name: str) -> str:
    return _spell(deck_name, 5)


def card_part(card_id: str) -> str:
    return _spell(normalise_tag(card_id), 8)


@lru_cache(maxsize=8192)
def _spell(text: str, length: int) -> str:
    number = int.from_bytes(blake2s(text.encode()).digest()[:8], "big")
    return "".join(_LETTERS[number // len(_LETTERS) ** place % len(_LETTERS)] for place in range(length))
