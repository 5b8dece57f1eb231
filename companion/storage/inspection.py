"""Judging a data file without changing a byte of it, or of the files beside it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from companion.errors import Malformed
from companion.storage import folder, wal
from companion.storage.schema import FORMAT, JSON_COLUMNS, PAGE_BYTES, RowCheck


class Damaged(Malformed):
    def __init__(self, path: Path, how: object) -> None:
        super().__init__(f"{path} is damaged ({how}). Run companion serve, which recovers what it can.")
        self.how = str(how)


class TooNew(Malformed):
    def __init__(self, path: Path, version: int) -> None:
        super().__init__(f"{path} was written by a newer companion (format {version}). Update this one.")
        self.version = version


@contextmanager
def peek(path: Path) -> Iterator[sqlite3.Connection]:
    """Takes no locks, so it is for a file that nobody is writing.

    An ordinary connection would fold the log into the file as it closed, and needs a disk it can write to.
    """
    _check_not_empty(path)
    # Even this connection would delete a log in which it found nothing.
    how = "vfs=unix-none" if wal.has_commit(Path(f"{path}-wal")) else "immutable=1"
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&{how}", uri=True)) as connection:
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        yield connection


@contextmanager
def read_beside_table(path: Path) -> Iterator[sqlite3.Connection]:
    """For a file that a table has open. It never holds the table up."""
    _check_not_empty(path)
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as connection:
        yield connection


def is_new(data_dir: Path) -> bool:
    names = (folder.FILE_NAME, folder.LOG_NAME, folder.SPARE_NAME)
    return not (any((data_dir / name).exists() for name in names) or folder.interrupted(data_dir))


def refuse_newer(path: Path) -> None:
    with suppress(sqlite3.Error, UnicodeError), peek(path) as connection:
        _version(connection, path)


def refuse_newer_folder(data_dir: Path) -> None:
    """Raises TooNew where a table would as it starts, without finishing an exchange or mending damage."""
    arriving = (waiting / folder.FILE_NAME for waiting in folder.interrupted(data_dir))
    try:
        check(next(filter(Path.exists, arriving), data_dir / folder.FILE_NAME), thorough=False)
        check_log(data_dir)
    except Damaged:
        # Mending would read the spare.
        with suppress(Damaged):
            refuse_newer(data_dir / folder.SPARE_NAME)


def check(path: Path, check_row: RowCheck = lambda *_: None, *, thorough: bool = True) -> None:
    """Raises Damaged or TooNew. Unless `thorough`, it reads only what the table needs in order to start."""
    try:
        with peek(path) as connection:
            if _version(connection, path) < 1:
                raise Damaged(path, "it has no format")
            if thorough:
                _check_every_row(connection, path)
            # Games are read one at a time, and only as far as they make sense.
            for table in ("settings", "seats", "decks"):
                for row in connection.execute(f"SELECT * FROM {table}"):
                    check_row(table, row)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_CANTOPEN:
            raise
        # Its text can quote a row, and rows hold secrets.
        raise Damaged(path, getattr(error, "sqlite_errorname", "it holds bad text")) from None
    except (ValueError, msgspec.DecodeError):
        raise Damaged(path, "it holds values that make no sense") from None


def _check_every_row(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise Damaged(path, "its pages do not fit together")
    for table, columns in JSON_COLUMNS.items():
        bad = " OR ".join(f"NOT json_valid(ifnull({name}, 'null'))" for name in columns.values())
        if connection.execute(f"SELECT 1 FROM {table} WHERE {bad}").fetchone():
            raise Damaged(path, f"the {table} cannot be read")


def check_log(data_dir: Path) -> None:
    if wal.has_lost_commits(data_dir / folder.LOG_NAME, data_dir / folder.LOG_INDEX_NAME):
        raise Damaged(data_dir / folder.LOG_NAME, "part of the log is gone")


def _check_not_empty(path: Path) -> None:
    # SQLite would take it for a new database, and delete the log.
    if folder.size(path) < PAGE_BYTES:
        raise Damaged(path, "it is empty or cut short" if path.exists() else "it is missing")


def _version(connection: sqlite3.Connection, path: Path) -> int:
    # A first page of noise has a version too, but no readable list of tables.
    connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise TooNew(path, version)
    return version
