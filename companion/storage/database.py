"""Opening the file, and writing to it so that what has been written survives a power cut."""

import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from companion.errors import Malformed, Unavailable
from companion.storage import folder, inspection, schema
from companion.storage.folder import FILE_NAME
from companion.storage.schema import FORMAT, Statement

__all__ = ["FILE_NAME", "FORMAT", "Database", "DiskError", "Statement", "give_up"]

DiskError = sqlite3.Error | OSError

# The rest are faults in a statement, which no retry would mend.
_OF_THE_DISK = (sqlite3.OperationalError, sqlite3.DatabaseError)


def is_of_the_disk(error: DiskError) -> bool:
    if isinstance(error, OSError):
        return True
    return type(error) in _OF_THE_DISK and error_code(error) != sqlite3.SQLITE_ERROR


def error_code(error: DiskError) -> int:
    """Python raises errors of its own, with no code, for text that is not UTF-8."""
    default = sqlite3.SQLITE_IOERR if isinstance(error, OSError) else sqlite3.SQLITE_CORRUPT
    return getattr(error, "sqlite_errorcode", default) & 0xFF


def in_words(error: DiskError) -> str:
    if isinstance(error, OSError):
        return (error.strerror or str(error)).lower()
    # The text of this one can quote a row, and rows hold secrets.
    return "the data file is damaged" if error_code(error) == sqlite3.SQLITE_CORRUPT else str(error)


def give_up(error: DiskError) -> None:
    raise Unavailable(
        "disk", f"Nothing could be saved: {in_words(error)}. Check the disk, and try again."
    ) from error


class Database:
    """`on_failure` is called after each failed write. If it returns, the write is tried again."""

    def __init__(self, data_dir: Path) -> None:
        self.on_failure: Callable[[DiskError], None] = give_up
        self.writing_since: float | None = None
        self.data_dir, self.path = data_dir, data_dir / FILE_NAME
        try:
            self._connection = self._open()
        except (OSError, sqlite3.Error) as error:
            raise Malformed(
                f"{self.path} cannot be opened: {in_words(error)}. Check the folder given to --data."
            ) from error

    def read(self, query: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(query, values).fetchall()
        except sqlite3.Error as error:
            if not is_of_the_disk(error):
                raise
            return self._read_again(error, query, values)

    def write(self, *statements: Statement) -> None:
        """Returns once all of the statements are on the disk.

        A write that failed may have landed all the same, so each statement must be harmless to repeat.
        """
        self.writing_since = time.monotonic()
        try:
            while True:
                try:
                    return self._write(statements)
                except (OSError, sqlite3.Error) as error:
                    if not is_of_the_disk(error):
                        raise
                    self.on_failure(error)
        finally:
            self.writing_since = None

    def recycle_log(self) -> None:
        """Syncing a log that is overwritten is a third quicker than syncing one that grows."""
        self.write(("PRAGMA wal_checkpoint(PASSIVE)", ()))

    def scrub(self) -> None:
        """Deleted rows stay readable in the write-ahead log until it is emptied."""
        self.write(("PRAGMA wal_checkpoint(TRUNCATE)", ()))

    def close(self) -> None:
        self._connection.close()

    def _open(self) -> sqlite3.Connection:
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        if inspection.is_new(self.data_dir):
            # Made whole and then moved into place, so that an empty file is always a damaged one.
            with folder.drafting(self.path) as draft, closing(schema.create(draft)):
                folder.hand_over(draft, self.data_dir)
        inspection.refuse_newer(self.path)
        connection = sqlite3.connect(self.path, check_same_thread=False, isolation_level=None)
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            # NORMAL would lose acknowledged moves in a power cut. macOS needs fullfsync to mean it.
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute(schema.LOG)
        except BaseException:
            connection.close()
            raise
        return connection

    def _write(self, statements: Sequence[Statement]) -> None:
        with self._connection:
            # One statement, as most moves are, is a transaction by itself.
            if len(statements) > 1:
                self._connection.execute("BEGIN IMMEDIATE")
            for query, values in statements:
                self._connection.execute(query, values)

    def _read_again(self, error: DiskError, query: str, values: tuple[object, ...]) -> list[Any]:
        raise inspection.Damaged(self.path, in_words(error)) from None
