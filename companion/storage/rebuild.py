"""Builds a sound database in today's format from the rows of the file and its spare."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from companion.games.protocol import AnyGame
from companion.storage import folder, format1, inspection, schema
from companion.storage.schema import FORMAT, TABLES, Change, Row, read_setting, setting

_UNKNOWN_DATE = "1970-01-01T00:00:00+00:00"
# Revisions must keep rising, even if the latest count of starts was lost.
_STARTS_MARGIN = 100


class _Source(NamedTuple):
    connection: sqlite3.Connection
    format: int
    position: tuple[int, int] | None  # None if it cannot be told.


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
        whole, recovered = bool(sources), all(each.format == FORMAT for each in sources)
        for table in TABLES:
            for source in sources:
                complete = _copy(source, table, into, converter)
                whole &= complete
                # Then what only an older copy has was deleted.
                if complete and source.position is not None:
                    recovered &= source.position == (sources[0].position or source.position)
                    break
            else:
                recovered = False
        schema.apply(into, running.latest)
        schema.apply(into, _loose_ends(into, sources))
    return whole, recovered


def _sources(data_dir: Path, running: Running, stack: ExitStack) -> list[_Source]:
    """Newest first."""
    path, connections, sources = data_dir / folder.FILE_NAME, list(running.still_open), []
    for copy in (path, data_dir / folder.SPARE_NAME):
        with suppress(inspection.Damaged):
            connections.append(
                stack.enter_context(inspection.peek(copy, for_long=copy == running.written_to))
            )
            # Lets SQLite read what is left of a file that was cut short.
            connections[-1].execute("PRAGMA writable_schema = ON")
            connections[-1].text_factory = _text
    for connection in connections:
        with suppress(inspection.Damaged), inspection.judging(path):
            version = inspection.version(connection, path)
            position: tuple[int, int] | None = (0, 0) if version == 1 else None
            with suppress(inspection.Damaged), inspection.judging(path):
                position = position or schema.position(connection)
            sources.append(_Source(connection, version, position))
    newest = max((each.position for each in sources if each.position), default=(0, 0))
    return sorted(sources, key=lambda each: each.position or newest, reverse=True)


def _text(stored: bytes) -> str | None:
    """Python would otherwise give up on the whole table at one row that is not UTF-8."""
    with suppress(UnicodeError):
        return stored.decode()
    return None


def _copy(source: _Source, table: str, into: sqlite3.Connection, converter: format1.Converter) -> bool:
    """Adds the sound rows that `into` lacks, and says whether they were all that the source had."""
    complete = True
    for row in _rows(source, table, converter):
        if row:
            schema.insert(into, table, row, replace=False)
        complete &= bool(row)
    return complete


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
    used = [*playable, read_setting(into, "last_game_id", 0)]
    used += into.execute("SELECT max(id) FROM games").fetchone()
    used += into.execute("SELECT max(game_id) FROM journal").fetchone()
    for source in sources:
        with suppress(sqlite3.Error):  # Where format 1 kept it.
            used += source.connection.execute("SELECT max(seq) FROM sqlite_sequence").fetchone()
    writes = [read_setting(into, "writes", 0), *(each.position[0] for each in sources if each.position)]
    return [
        *changes,
        setting("live_game", live if live in playable else None),
        setting("last_game_id", max(each for each in used if isinstance(each, int))),
        setting("starts", read_setting(into, "starts", 0) + _STARTS_MARGIN),
        setting("writes", max(writes) + 1),
    ]
