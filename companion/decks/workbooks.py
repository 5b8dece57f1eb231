"""Reads .xlsx and .ods files."""

import csv
import io
import subprocess
import sys

from companion.decks.problems import sheet_error
from companion.language.message import say
from companion.processes import in_own_process

# A workbook is unpacked into a full grid, so a small file can ask for any amount of memory.
_MOST_MEMORY = 300_000_000
_EXACT_BELOW = 1e15  # Spreadsheets keep 15 digits.


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_tabs(data: bytes, most_letters: int) -> list[str]:
    """Each tab as CSV text, with its rows numbered as the spreadsheet numbers them."""
    try:
        tabs = in_own_process(_read_tabs, data, most_letters)
    except subprocess.CalledProcessError:
        tabs = None
    if tabs is None:
        raise sheet_error(say("sheets.huge-workbook"))
    return tabs


def _read_tabs(data: bytes, most_letters: int) -> list[str] | None:
    import resource

    from python_calamine import CalamineError, CalamineWorkbook

    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    tabs = []
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            text = io.StringIO()
            rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            csv.writer(text).writerows(map(_as_typed, row) for row in rows)
            tabs.append(text.getvalue())
    except CalamineError:
        raise sheet_error(say("sheets.bad-workbook")) from None
    return tabs if sum(map(len, tabs)) <= most_letters else None


def _as_typed(cell: object) -> object:
    if not isinstance(cell, float | int) or isinstance(cell, bool):
        return cell
    if abs(cell) >= _EXACT_BELOW:
        return f"{cell:.5E}"
    return int(cell) if cell == int(cell) else cell
