"""Writes CSV so that a spreadsheet takes no cell's text for a formula, a number or a date."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import chain

# Where a cell starts, or would in a spreadsheet that splits the line at another separator.
_CELL_START = r"(?:\A|(?<=[;\t\n]))"
_FORMULA = r"""(?=['" ]*[=+\-@＝＋－＠])"""
_BEFORE_FORMULA = re.compile(_CELL_START + _FORMULA)
_GUARDED_FORMULA = re.compile(f"{_CELL_START}'{_FORMULA}")

_LETTERS_OF_VALUES = re.compile(
    r"(?<=\d)[et](?=[+-]?\d)|[ap]m?\Z|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
)
_COUNT = re.compile(r"0|[1-9][0-9]{0,2}")


def csv_file(header: Iterable[str], rows: Iterable[Iterable[object]]) -> bytes:
    """`guard` any cell that a user typed."""
    text = io.StringIO()
    csv.writer(text).writerows(chain([header], rows))
    # Without the byte-order mark, Excel misreads accents.
    return text.getvalue().encode("utf-8-sig")


def guard(text: str) -> str:
    """Puts an apostrophe before such text, so that a spreadsheet leaves it alone."""
    text = _BEFORE_FORMULA.sub("'", text)
    return f"'{text}" if _looks_like_value(text) and not _COUNT.fullmatch(text) else text


def unguard(cell: str) -> str:
    if cell.startswith("'") and _looks_like_value(cell):
        cell = cell[1:]
    return _GUARDED_FORMULA.sub("", cell)


def _looks_like_value(text: str) -> bool:
    if _BEFORE_FORMULA.match(text):
        return False
    bare = text.lstrip("'").casefold()
    rest = _LETTERS_OF_VALUES.sub("", bare)
    return bare in ("true", "false") or (any(map(str.isdigit, rest)) and not any(map(str.isalpha, rest)))
