"""Builds a sound database in today's format from the rows of the file and its spare."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

import msgspec

from companion.games.protocol import AnyGame
from companion.storage import folder, format1, inspection, schema
from companion.storage.schema import FORMAT, TABLES, Change, Row, read_setting, setting

_UNKNOWN_DATE = "1970-01-01T00:00:00+00:00"
# Revisions must keep rising, even if the latest count of starts was lost.
_STARTS_MARGIN = 100
_MOST_ROWS_IN_A_PAGE = 200


class _Source(NamedTuple):
    connection: sqlite3.Connection
    path: Path | None
    format: int
    writes: int | None  # None if it cannot be told. Copies with the same count differ only by lone moves.


class Running(NamedTuple):
    """What a running table can add to the files."""

    still_open: Sequence[sqlite3.Connection] = ()  # They may read files that have been moved or deleted.
    latest: Sequence[Change] = ()  # Known from memory.
    written_to: Path | None = None  # The copy that it goes on with.
    meanwhile: Iterable[Sequence[Change]] = ()  # What it has written there since, in batches. Read last.


def replace_file(
    data_dir: Path, games: Mapping[str, AnyGame], damaged: bool, running: Running
) -> Path | None:
    """Mends or converts the folder's database. Returns where the old one is kept, if it was damaged."""
    with (
        folder.exchanging(data_dir, "damaged" if damaged else "converted") as (fresh, aside),
        closing(schema.create(fresh / folder.FILE_NAME)) as into,
    ):
        into.set_progress_handler(folder.sync_as_it_grows(fresh / folder.FILE_NAME), 10_000)
        whole, recovered = rebuild(data_dir, into, games, running)
        for changes in running.meanwhile:
            with into:
                schema.apply(into, changes)
            folder.sync(fresh / folder.FILE_NAME)
    if damaged and recovered:
        with suppress(OSError):  # There is no such folder if the old files were deleted.
            (aside / folder.RECOVERED).touch(0o600)
    return aside if damaged or not whole else None


def rebuild(
    data_dir: Path, into: sqlite3.Connection, games: Mapping[str, AnyGame], running: Running
) -> tuple[bool, bool]:
    """Each row comes from the newest copy that has it.

    Returns whether that copy had them all, and whether each table was whole in an equally new copy.
    """
    with ExitStack() as stack, into:
        sources = _sources(data_dir, running, stack)
        converter = format1.Converter([each.connection for each in sources if each.format == 1], games)
        newest = _newest(sources)
        whole, recovered = bool(sources), all(each.format == FORMAT for each in sources)
        if (data_dir / folder.BEHIND_NAME).exists():
            # Then a database that cannot be read may hold much that the spare lacks.
            dated = {each.path for each in sources if each.writes is not None}
            recovered &= data_dir / folder.FILE_NAME in dated
        for table in TABLES:
            whole_at = None
            for writes, equals in groupby(sources, lambda each: each.writes):
                # Once a copy has the whole table, what only an older one has was deleted.
                if whole_at is None or writes is None:
                    copies = list(equals)
                    if _copy(copies, table, into, converter):
                        whole_at = writes if whole_at is None else whole_at
                    elif whole_at is None:
                        whole = False
                        _search(copies, table, into)
            recovered &= whole_at == newest
        schema.apply(into, running.latest)
        schema.apply(into, _loose_ends(into, sources))
    return whole, recovered


def _sources(data_dir: Path, running: Running, stack: ExitStack) -> list[_Source]:
    """Newest first."""
    path, sources = data_dir / folder.FILE_NAME, []
    copies: list[tuple[sqlite3.Connection, Path | None]] = [(each, None) for each in running.still_open]
    for copy in (path, data_dir / folder.SPARE_NAME):
        with suppress(inspection.Damaged):
            file = stack.enter_context(inspection.peek(copy, for_long=copy == running.written_to))
            copies.append((file, copy))
            # Lets SQLite read what is left of a file that was cut short.
            file.execute("PRAGMA writable_schema = ON")
            file.text_factory = _text
    for order, (connection, where) in enumerate(copies):
        with suppress(inspection.Damaged), inspection.judging(path):
            version = inspection.version(connection, path)
            writes = -order if version == 1 else None  # Format 1 had no count, and its spare was older.
            with suppress(inspection.Damaged), inspection.judging(path):
                writes = read_setting(connection, "writes") if writes is None else writes
            sources.append(_Source(connection, where, version, writes))
    # A spare that was in step is at most a second old, and is the newer if play went on in it.
    undated = _newest(sources) + (0.5 if (data_dir / folder.BEHIND_NAME).exists() else -0.5)
    return sorted(sources, key=lambda each: undated if each.writes is None else each.writes, reverse=True)


def _newest(sources: Iterable[_Source]) -> int:
    return max((each.writes for each in sources if each.writes is not None), default=0)


def _text(stored: bytes) -> str | None:
    """Python would otherwise give up on the whole table at one row that is not UTF-8."""
    with suppress(UnicodeError):
        return stored.decode()
    return None


def _copy(
    equals: Sequence[_Source], table: str, into: sqlite3.Connection, converter: format1.Converter
) -> bool:
    """Adds the sound rows that `into` lacks, and says whether they were all that one of the copies had."""
    whole_size = None
    for source in equals:
        size = None
        with suppress(sqlite3.Error, UnicodeError):
            (size,) = source.connection.execute(f"SELECT count(*) FROM {table}").fetchone()
        # A log that was cut short can leave a table that looks whole, but lacks moves.
        if size is not None and size == whole_size:
            continue
        complete = True
        for row in _rows(source, table, converter):
            if row:
                schema.insert(into, table, row, replace=False)
            complete &= bool(row)
        if complete:
            whole_size = size or 0
    return whole_size is not None


def _search(equals: Sequence[_Source], table: str, into: sqlite3.Connection) -> None:
    """Asks for rows by their keys, which reaches those that lie between two bad pages."""
    key, *numbered = TABLES[table].key.split(", ")
    keys: Sequence[object] = []
    if key == "name":
        keys = [name for (name,) in into.execute("SELECT name FROM decks")]
    elif key in ("id", "game_id"):
        keys = range(1, _last_game_id(into) + 1)
    for file, value in product((each.connection for each in equals if each.format == FORMAT), keys):
        found = _select(file, table, f"WHERE {key} = ?", value)
        if found is None and numbered:
            found, number, last_found = [], 0, 0
            while number <= last_found + _MOST_ROWS_IN_A_PAGE:
                if entry := _select(file, table, f"WHERE {key} = ? AND number = ?", value, number):
                    found += entry
                    last_found = number
                number += 1
        for row in filter(schema.is_sound, found or ()):
            schema.insert(into, table, row, replace=False)


def _select(file: sqlite3.Connection, table: str, where: str, *values: object) -> list[Row] | None:
    with suppress(sqlite3.Error, UnicodeError):
        return list(schema.unchecked(file, table, where, *values))
    return None


def _last_game_id(into: sqlite3.Connection) -> int:
    columns = {"games": "id", "openings": "game_id", "journal": "game_id"}
    used = (into.execute(f"SELECT max({key}) FROM {table}").fetchone()[0] for table, key in columns.items())
    return int(max(read_setting(into, "last_game_id", 0), *(each or 0 for each in used)))


def _rows(source: _Source, table: str, converter: format1.Converter) -> Iterator[Row | None]:
    """None stands for rows that are lost."""
    name = table if source.format == FORMAT else format1.SOURCES.get(table)
    if name is None:
        return
    # A bad page ends a scan, so the rows beyond it are read from the other end.
    for order in ("", f"ORDER BY {TABLES[name].key.replace(',', ' DESC,')} DESC"):
        try:
            for row in schema.unchecked(source.connection, name, order):
                if source.format == FORMAT:
                    yield row if schema.is_sound(row) else None
                else:
                    yield converter.row(table, row)
            if source.connection.execute(f"PRAGMA integrity_check({name})").fetchall() != [("ok",)]:
                yield None
            return
        except (sqlite3.Error, UnicodeError):
            yield None


def _loose_ends(into: sqlite3.Connection, sources: Sequence[_Source]) -> list[Change]:
    """What makes the rows agree with each other, where some are missing."""
    changes = []
    # A game's line in the history can be made again from its opening.
    for row in schema.rows(into, "openings", "WHERE game_id NOT IN (SELECT id FROM games)"):
        header = msgspec.json.decode(row["header"])
        remade = {"id": row["game_id"], "game": header["game"], "started": _UNKNOWN_DATE, "listing": "{}"}
        changes.append(
            Change("put", "games", remade | {"players": schema.to_json(header.get("players", []))})
        )
    for (name,) in into.execute("SELECT name FROM decks EXCEPT SELECT name FROM cards"):
        changes.append(Change("drop", "decks", {"name": name}))
    playable = [game_id for (game_id,) in into.execute("SELECT game_id FROM openings")]
    live = read_setting(into, "live_game", max(playable, default=None))
    used = [_last_game_id(into)]
    for source in sources:
        with suppress(sqlite3.Error):  # Where format 1 kept it.
            used += source.connection.execute("SELECT max(seq) FROM sqlite_sequence").fetchone()
    return [
        *changes,
        setting("live_game", live if live in playable else None),
        setting("last_game_id", max(each for each in used if isinstance(each, int))),
        setting("starts", read_setting(into, "starts", 0) + _STARTS_MARGIN),
        setting("writes", max(read_setting(into, "writes", 0), _newest(sources)) + 1),
    ]
