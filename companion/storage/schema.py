"""The tables, and their rows' checksums. A change to them, or to the JSON in them, is a new format."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

FORMAT = 2
PAGE_BYTES = 4096

Row = dict[str, Any]


class Table(NamedTuple):
    key: str
    columns: str
    large: bool = False  # SQLite advises a rowid for rows of more than a few hundred bytes.


TABLES = {
    "settings": Table("key", "key TEXT, value TEXT"),
    "seats": Table("seat", "seat INTEGER, sitter TEXT"),
    # Apart from their cards, so that decks can be listed without reading those.
    "decks": Table("name", "name TEXT, game TEXT, summary TEXT"),
    "cards": Table("name", "name TEXT, cards TEXT", large=True),
    # Ordered by id, since the clock may leap. `result` is null until the game is over.
    "games": Table(
        "id",
        "id INTEGER, game TEXT, started TEXT, players TEXT, deck_name TEXT, result TEXT, exported INTEGER, "
        "listing TEXT",
        large=True,
    ),
    "openings": Table("game_id", "game_id INTEGER, header TEXT, piles TEXT", large=True),
    "journal": Table("game_id, number", "game_id INTEGER, number INTEGER, entry TEXT"),
    "log": Table("game_id, number", "game_id INTEGER, number INTEGER, entry TEXT"),
}


class Change(NamedTuple):
    """`put` gives a whole row, `patch` its key and some columns, and `drop` what the rows must match.

    A write that failed may have landed all the same, so each is harmless to repeat.
    """

    verb: Literal["put", "patch", "drop"]
    table: str
    values: Row


class BadRow(sqlite3.DatabaseError):
    """SQLite can read it, but it is not what was written."""


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def setting(key: str, value: object) -> Change:
    return Change("put", "settings", {"key": key, "value": to_json(value)})


def game_deletion(game_id: int) -> tuple[Change, ...]:
    parts = (Change("drop", table, {"game_id": game_id}) for table in ("openings", "journal", "log"))
    return Change("drop", "games", {"id": game_id}), *parts


def deleted_games(changes: Iterable[Change]) -> list[int]:
    return [values["id"] for verb, table, values in changes if (verb, table) == ("drop", "games")]


def create(draft: Path | str) -> sqlite3.Connection:
    """Nothing is synced, so this is for a file that is not yet in its place."""
    tables = (
        f"CREATE TABLE {name} ({table.columns}, checksum INTEGER, PRIMARY KEY ({table.key}))"
        f"{'' if table.large else ' WITHOUT ROWID'};"
        for name, table in TABLES.items()
    )
    connection = sqlite3.connect(draft, check_same_thread=False)
    try:
        connection.executescript(
            f"PRAGMA page_size = {PAGE_BYTES}; PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF;"
            f"{''.join(tables)} CREATE INDEX unfinished ON games (id) WHERE result IS NULL;"
            f"PRAGMA user_version = {FORMAT}; PRAGMA secure_delete = ON;"
        )
    except BaseException:
        connection.close()
        raise
    return connection


def connect(path: Path) -> sqlite3.Connection:
    """For writes that survive a power cut. It never makes the file."""
    uri = f"{path.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(uri, uri=True, check_same_thread=False, isolation_level=None)
    try:
        # NORMAL would lose acknowledged moves in a power cut. macOS needs fullfsync to mean it.
        # The last pragma reads the file, which makes its log.
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
            "PRAGMA secure_delete = ON; PRAGMA user_version;"
        )
    except BaseException:
        connection.close()
        raise
    return connection


def empty_log(connection: sqlite3.Connection) -> bool:
    """Deleted rows stay readable in the write-ahead log until then. Gives up at once if it is being read."""
    (patience,) = connection.execute("PRAGMA busy_timeout").fetchone()
    connection.execute("PRAGMA busy_timeout = 0")
    try:
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        connection.execute(f"PRAGMA busy_timeout = {patience}")


def checksum(row: Row) -> int:
    """Columns count by name, and nulls not at all, so that a new column leaves old rows sound."""
    return zlib.crc32(msgspec.msgpack.encode(_filled(row), order="sorted"))


def _filled(row: Row) -> Row:
    return {name: value for name, value in row.items() if value is not None} if None in row.values() else row


def is_sound(row: Row) -> bool:
    """Takes the checksum out of the row."""
    return bool(row.pop("checksum", None) == checksum(row))


def unchecked(connection: sqlite3.Connection, table: str, where: str = "", *values: object) -> Iterator[Row]:
    cursor = connection.execute(f"SELECT * FROM {table} {where}", values)
    names = [column[0] for column in cursor.description]
    return (dict(zip(names, row, strict=True)) for row in cursor)


def rows(connection: sqlite3.Connection, table: str, where: str = "", *values: object) -> Iterator[Row]:
    for row in unchecked(connection, table, where, *values):
        if not is_sound(row):
            raise BadRow(f"a row of the {table} has changed")
        yield row


def read_setting(connection: sqlite3.Connection, key: str, default: Any = None, of: str = "main") -> Any:
    found = list(rows(connection, f"{of}.settings", "WHERE key = ?", key))
    return msgspec.json.decode(found[0]["value"]) if found else default


def position(connection: sqlite3.Connection) -> tuple[int, int]:
    """Rises with every write, so it tells which of two copies is the newer.

    `writes` counts all but lone moves, which would have to write a second page for it.
    """
    live = read_setting(connection, "live_game")
    (moves,) = connection.execute("SELECT count(*) FROM journal WHERE game_id = ?", (live,)).fetchone()
    return read_setting(connection, "writes", 0), moves


def insert(connection: sqlite3.Connection, table: str, row: Row, *, replace: bool = True) -> None:
    row = _filled(row)
    connection.execute(
        f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO {table} ({', '.join(row)}, checksum) "
        f"VALUES ({'?, ' * len(row)}?)",
        (*row.values(), checksum(row)),
    )


def apply(connection: sqlite3.Connection, changes: Iterable[Change]) -> None:
    for verb, table, values in changes:
        if verb == "put":
            insert(connection, table, values)
        elif verb == "drop":
            where = " AND ".join(f"{name} = ?" for name in values)
            connection.execute(f"DELETE FROM {table} WHERE {where}", tuple(values.values()))
        else:
            # An UPDATE would give a fresh checksum to damage in the other columns.
            key = TABLES[table].key
            for row in list(rows(connection, table, f"WHERE {key} = ?", values[key])):
                insert(connection, table, row | values)
