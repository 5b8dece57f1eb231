"""When two names, of people or of games, are the same name."""

import unicodedata

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ′`´", "'"))
# Marks and letters that draw nothing: variation selectors, the grapheme joiner and Hangul fillers.
_BLANKS = frozenset(map(chr, (*range(0xFE00, 0xFE10), 0x034F, 0x115F, 0x1160, 0x2800)))


def fold_name(name: str) -> str:
    """Drops what nobody tells apart: capitals, spaces, invisible characters and kinds of apostrophe."""
    plain = unicodedata.normalize("NFKC", name.translate(_APOSTROPHES)).casefold()
    return "".join(
        each
        for each in plain
        if not (each.isspace() or each in _BLANKS or unicodedata.category(each) in ("Cc", "Cf"))
    )
