"""How reader codes are spelt, for scans and deck sheets alike."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

_SYMBOLOGY_PREFIX = re.compile(r"\A\][A-Z][0-9A-Z](?=.)")
_SEPARATED_BYTES = re.compile(r"[0-9A-F]{2}(?:[\s:-]+[0-9A-F]{2}){2,}")
_NUMBER = re.compile(r"(?:0X)?[0-9A-F]+")
_SHORTEST_NUMBER = 6  # Digits. Anything shorter is somebody's own name for a card.
_UID_DIGITS = (8, 10, 14)
_SMALLEST_UID = 100_000  # Below this, one card of a numbered run could pass for another in hex.


def normalise_tag(text: str) -> str:
    """`8a:4c:b5:12`, `8A 4C B5 12` and `]Q18A4CB512` all give `8A4CB512`."""
    tag = _SYMBOLOGY_PREFIX.sub("", text.strip().upper())
    return re.sub(r"[\s:-]", "", tag) if _SEPARATED_BYTES.fullmatch(tag) else tag


def find_tag(code: str, known: Collection[str]) -> str | None:
    """The known code that this one is: itself, or else another spelling that fits exactly one card."""
    if code in known:
        return code
    alike = [each for each in known if _same(code, each)]
    # A card may have been given both spellings.
    cards = {known[each] for each in alike} if isinstance(known, Mapping) else alike
    return alike[0] if len(cards) == 1 else None


def _same(one: str, other: str) -> bool:
    if not (_NUMBER.fullmatch(one) and _NUMBER.fullmatch(other)):
        return False
    one, other = one.removeprefix("0X"), other.removeprefix("0X")
    if max(len(one), len(other)) < _SHORTEST_NUMBER:
        return False
    # Spreadsheets and sketches drop leading zeros, and EAN-13 is UPC-A with one more.
    short, other_short = one.lstrip("0"), other.lstrip("0")
    return short == other_short or short in _in_decimal(other) or other_short in _in_decimal(one)


@lru_cache(maxsize=8192)
def _in_decimal(code: str) -> frozenset[str]:
    """How these hex bytes are printed on a tag, or typed by a reader that counts in tens."""
    if len(code) not in _UID_DIGITS:
        return frozenset()
    uid = bytes.fromhex(code)
    # A 125 kHz tag has five bytes, and shows the last four. NFC readers differ over the byte order.
    numbers = [uid[1:], uid] if len(uid) == 5 else [uid, uid[::-1]]
    return frozenset(str(each) for each in map(int.from_bytes, numbers) if each >= _SMALLEST_UID)
