"""Deck sheets: the CSV files and workbooks that people really save, in; a clean one, out."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from importlib import resources
from itertools import chain, islice
from typing import Any

import msgspec
from msgspec import Struct

from companion.decks.cells import csv_file, guard, unguard
from companion.decks.problems import SheetError, sheet_error
from companion.decks.workbooks import is_workbook, read_tabs
from companion.errors import Malformed, NotFound
from companion.games.card_rows import quote
from companion.games.deck_format import DeckFormat, Problem, Row
from companion.language.message import say

MOST_BYTES = 2_000_000
MOST_CARDS = 4000
MOST_COLUMNS = 200
LAST_HEADER_ROW = 100

_MOST_WORKBOOK_LETTERS = 4 * MOST_BYTES
_NAMES_SHOWN = 12
_SEPARATORS = ",;\t|"
_KEY_COLUMNS = ("type", "id")

Record = tuple[int, list[str]]  # A row's number and its cells.


class Sheet(Struct, frozen=True):
    game: str
    deck: Any
    # True if the file was taken for Windows-1252. Nearly any bytes pass for that, so it may be wrong.
    guessed: bool = False


def read_sheet(data: bytes, formats: Mapping[str, DeckFormat[Any]], encoding: str | None = None) -> Sheet:
    if len(data) > MOST_BYTES:
        raise sheet_error(say("sheets.too-big", megabytes=MOST_BYTES // 10**6))
    if workbook := is_workbook(data):
        tabs, guessed = read_tabs(data, _MOST_WORKBOOK_LETTERS), False
    else:
        text, guessed = _decode(data, encoding)
        tabs = [text]
    return Sheet(*_read_tabs(tabs, formats, workbook), guessed)


def accented_names(deck_format: DeckFormat[Any], deck: Any) -> list[str]:
    """The cells that a wrong encoding would have garbled, for their owner to look at."""
    cells = (cell for row in deck_format.write(deck) for cell in row.values() if not cell.isascii())
    return list(islice(cells, _NAMES_SHOWN))


def write_sheet(deck_format: DeckFormat[Any], deck: Any) -> bytes:
    columns = deck_format.columns
    rows = ([guard(cells.get(column, "")) for column in columns] for cells in deck_format.write(deck))
    return csv_file(columns, rows)


@cache
def shipped_deck(deck_format: DeckFormat[Any], name: str) -> Any:
    if name not in deck_format.shipped:
        raise NotFound(say("files.not-shipped", name=name, names=deck_format.shipped))
    text = resources.files(deck_format.package).joinpath(f"{name}.csv").read_text("utf-8")
    return _read_tabs([text], {"": deck_format})[1]


def check_deck(deck_format: DeckFormat[Any], deck: Any) -> Any:
    """A deck, or its decoded JSON, checked and tidied as if it had come in a sheet."""
    try:
        deck = msgspec.convert(msgspec.to_builtins(deck), deck_format.deck_type)
    except msgspec.ValidationError as error:
        raise sheet_error(say("sheets.not-a-deck", detail=str(error))) from None
    written = deck_format.write(deck)
    _check_count(len(written))
    rows = [
        Row(number, {column: cells.get(column, "").strip() for column in deck_format.columns})
        for number, cells in enumerate(written, 2)
    ]
    ids = {cells["id"] for cells in written}
    strays = [
        Problem(None, "tags", say("sheets.stray-tag", card=card))
        for card in dict.fromkeys(deck_format.tags(deck).values())
        if card not in ids
    ]
    return _build(deck_format, rows, strays)


def _decode(data: bytes, encoding: str | None) -> tuple[str, bool]:
    """The text, and whether its encoding is a guess."""
    from charset_normalizer import from_bytes

    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), False
        except LookupError:
            raise Malformed(say("sheets.no-such-encoding", encoding=quote(encoding))) from None
        except ValueError:
            raise sheet_error(say("sheets.wrong-encoding", encoding=quote(encoding))) from None
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Nearly any bytes are valid Windows-1252, so it is the last resort however well it scores.
    match = min(matches, key=lambda each: each.encoding == "cp1252", default=None)
    if match is None or "\0" in str(match):
        raise sheet_error(say("sheets.not-text"))
    return str(match), match.encoding == "cp1252" and not data.isascii()


def _records(text: str, separator: str) -> Iterator[Record]:
    # The added line is an empty last record, unless an open quote swallows it.
    lines = chain(io.StringIO(text, newline=""), ["\n"])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number, cells = 0, list[str]()
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error:
        raise sheet_error(say("sheets.long-cell"), number + 1) from None
    if cells:
        raise sheet_error(say("sheets.open-quote"), number)


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.strip().casefold() for cell in cells]


def _find_header(tabs: Sequence[str]) -> tuple[Record, Iterator[Record], str]:
    """The row of column names in the one tab that has it, the rows after it, and their separator."""
    found = list(filter(None, map(_header_of, tabs)))
    if len(found) != 1:
        raise sheet_error(say("sheets.several-tabs" if found else "sheets.no-header"))
    return found[0]


def _header_of(text: str) -> tuple[Record, Iterator[Record], str] | None:
    for separator in _SEPARATORS:
        records = _records(text, separator)
        # Quotes seem broken under the wrong separator.
        with suppress(SheetError):
            for number, cells in islice(records, LAST_HEADER_ROW):
                names = _names(cells)
                if all(key in names for key in _KEY_COLUMNS):
                    return (number, names), records, separator
    return None


def _holds_another_row(cells: Sequence[str], separator: str, type_at: int, card_types: Sequence[str]) -> bool:
    """A stray quote runs on to the next one, and takes the cards between them with it."""
    for column, cell in enumerate(cells):
        lines = re.split("[\r\n]", cell)
        for number, line in enumerate(lines if len(lines) > 1 else ()):
            pieces = line.rstrip(f"{separator} ").split(separator)
            at = type_at if number else type_at - column  # The first line begins where its cell does.
            if (
                0 <= at < len(pieces)
                and _names(pieces)[at] in card_types
                and not all(map(_is_prose, pieces[1:]))
            ):
                return True
    return False


def _is_prose(piece: str) -> bool:
    """Whether what follows a separator is a space and words, and not an empty cell, a number or an id."""
    words = piece.split()
    return piece.startswith(" ") and bool(words) and (len(words) > 1 or not re.search(r"\d", piece))


def _read_tabs(
    tabs: Sequence[str], formats: Mapping[str, DeckFormat[Any]], workbook: bool = False
) -> tuple[str, Any]:
    (header_row, names), rest, separator = _find_header(tabs)
    if sum(map(bool, names)) > MOST_COLUMNS:
        raise sheet_error(say("sheets.many-columns", most=MOST_COLUMNS))
    filled = ((number, cells) for number, cells in rest if any(map(str.strip, cells)))
    records = list(islice((each for each in filled if _names(each[1]) != names), MOST_CARDS + 1))
    _check_count(len(records))
    at = names.index("type")
    types = [cells[at].strip().casefold() for _, cells in records if len(cells) > at]
    game, deck_format = max(
        formats.items(),
        key=lambda each: (
            sum(kind in each[1].card_types for kind in types),
            sum(column in names for column in each[1].columns),
        ),
    )
    if problems := list(_header_problems(deck_format, header_row, names)):
        raise SheetError(problems)
    places = {column: names.index(column) for column in deck_format.columns if column in names}
    rows = []
    for number, cells in records:
        found = {column: unguard(cells[at].strip()) for column, at in places.items() if at < len(cells)}
        if not workbook and _holds_another_row(cells, separator, at, deck_format.card_types):
            problems.append(Problem(number, None, say("sheets.stray-quote")))
        elif names[-1] in places and any(map(str.strip, cells[len(names) :])):
            problems.append(Problem(number, None, say("sheets.extra-cells")))
        if any(found.values()):
            rows.append(Row(number, dict.fromkeys(deck_format.columns, "") | found))
    return game, _build(deck_format, rows, problems)


def _header_problems(deck_format: DeckFormat[Any], row: int, names: Sequence[str]) -> Iterator[Problem]:
    unknown = [name[:40] for name in names if name and name not in deck_format.columns]
    for column in deck_format.columns:
        if names.count(column) > 1:
            yield Problem(row, column, say("sheets.column-twice"))
        elif column in names:
            continue
        elif alike := get_close_matches(column, unknown, 1, 0.69):
            yield Problem(row, column, say("sheets.column-misnamed", alike=quote(alike[0])))
        elif column not in deck_format.optional_columns:
            yield Problem(row, column, say("sheets.column-missing"))


def _check_count(cards: int) -> None:
    if cards > MOST_CARDS:
        raise sheet_error(say("sheets.many-cards", most=MOST_CARDS))


def _build(deck_format: DeckFormat[Any], rows: Sequence[Row], problems: Sequence[Problem]) -> Any:
    if not rows:
        raise sheet_error(say("sheets.no-cards"))
    deck, faults = deck_format.read(rows)
    if problems or faults:
        raise SheetError(sorted([*problems, *faults], key=lambda problem: problem.row or 0))
    if len(write_sheet(deck_format, deck)) > MOST_BYTES:
        raise sheet_error(say("sheets.too-big-to-export", megabytes=MOST_BYTES // 10**6))
    return deck
