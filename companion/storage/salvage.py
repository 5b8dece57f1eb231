"""Builds a sound database from whatever can be read of a damaged one, its log and its spare copy."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from companion.storage import carving, folder, inspection, wal
from companion.storage.schema import JSON_COLUMNS, Row, RowCheck

_Tables = dict[str, dict[object, Row]]

_UNKNOWN_DATE = "1970-01-01T00:00:00+00:00"
# Revisions must keep rising, even if the latest count of starts was lost.
_STARTS_MARGIN = 100


class _Source(NamedTuple):
    tables: _Tables
    has_every_seat: bool  # Seats share one page, so a whole copy of it also says who has left.


def salvage(data_dir: Path, into: sqlite3.Connection, check_row: RowCheck) -> None:
    with suppress(inspection.Damaged):
        inspection.refuse_newer(data_dir / folder.SPARE_NAME)
    spare, *own = (_read(numbers, pages, check_row) for numbers, pages in _sources(data_dir))
    found: _Tables = defaultdict(dict)
    for source in (spare, *own):
        if source.has_every_seat:
            found.pop("seats", None)
        for table, rows in source.tables.items():
            found[table] |= rows
    last_id = max(
        [
            0,
            *(row[0] for table in ("games", "openings", "journal") for row in found[table].values()),
            *(row[1] for row in found.pop("sqlite_sequence", {}).values()),
        ]
    )
    _keep_whole_games(found)
    _mend_settings(found, knows_live_game=any("live_game" in source.tables["settings"] for source in own))
    with into:
        for table, rows in found.items():
            for row in rows.values():
                into.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        into.execute("DELETE FROM sqlite_sequence")
        into.execute("INSERT INTO sqlite_sequence VALUES ('games', ?)", (last_id,))


def _sources(data_dir: Path) -> Iterator[tuple[Iterable[int], carving.Pages]]:
    """Oldest first: the numbers of the pages to read, and the pages that their rows may run on to."""
    spare = carving.file_pages(data_dir / folder.SPARE_NAME)
    yield spare, spare
    file = carving.file_pages(data_dir / folder.FILE_NAME)
    yield file, file
    log = wal.pages(data_dir / folder.LOG_NAME)
    yield log, file | log


def _read(numbers: Iterable[int], pages: carving.Pages, check_row: RowCheck) -> _Source:
    tables: _Tables = defaultdict(dict)
    seats = None
    for number in numbers:
        for table, row in carving.rows(number, pages):
            with suppress(ValueError, msgspec.DecodeError, RecursionError):
                for column in JSON_COLUMNS.get(table, ()):
                    if row[column] is not None:
                        msgspec.json.decode(row[column])
                check_row(table, row)
                tables[table][row[:2] if table == "journal" else row[0]] = row
                if table == "seats":
                    seats = carving.row_count(pages[number])
    return _Source(tables, has_every_seat=len(tables["seats"]) == seats)


def _keep_whole_games(found: _Tables) -> None:
    """A game cannot be read without its opening, from which its line in the history can be made again."""
    games = {}
    for game_id, header, _ in found["openings"].values():
        with suppress(LookupError, TypeError):
            fields = msgspec.json.decode(header)
            players = msgspec.json.encode(fields["players"]).decode()
            remade = (game_id, str(fields["game"]), _UNKNOWN_DATE, players, None, None, 0)
            games[game_id] = found["games"].get(game_id, remade)
    found["games"] |= games
    found["journal"] = {key: row for key, row in found["journal"].items() if row[0] in games}


def _mend_settings(found: _Tables, knows_live_game: bool) -> None:
    settings = {key: msgspec.json.decode(value) for key, value in found["settings"].values()}
    playable = [row[0] for row in found["openings"].values() if row[0] in found["games"]]
    live = settings.get("live_game") if knows_live_game else max(playable, default=None)
    settings["live_game"] = live if live in playable else None
    settings["starts"] = settings.get("starts", 0) + _STARTS_MARGIN
    found["settings"] = {key: (key, msgspec.json.encode(value).decode()) for key, value in settings.items()}
