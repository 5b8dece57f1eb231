"""Opening the file, and writing to it so that what has been written survives a power cut."""

import errno
import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TypeVar

from companion.errors import Malformed, Unavailable
from companion.games.protocol import AnyGame
from companion.language.message import Message, say
from companion.storage import folder, inspection, rebuild, schema
from companion.storage.folder import FILE_NAME
from companion.storage.schema import FORMAT, Change, Row

__all__ = ["FILE_NAME", "Database", "DiskError", "Statement", "cause"]

log = logging.getLogger(__name__)

T = TypeVar("T")
Statement = tuple[Change, ...]
DiskError = sqlite3.Error | OSError

_RETRY_SECONDS = 0.25
_READ_PATIENCE_SECONDS = 5.0
_CAUSES = {errno.ENOSPC: "full", errno.EROFS: "read-only", errno.EACCES: "denied", errno.EBUSY: "moved"}


def is_of_the_disk(error: DiskError) -> bool:
    """The rest are faults in a statement, which no retry would mend."""
    kinds = (sqlite3.OperationalError, sqlite3.DatabaseError, schema.BadRow)
    return isinstance(error, OSError) or (
        type(error) in kinds and inspection.error_code(error) != sqlite3.SQLITE_ERROR
    )


def is_damage(error: DiskError) -> bool:
    return inspection.error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def cause(error: DiskError) -> Message:
    if isinstance(error, OSError) and error.errno in _CAUSES:
        return say(f"storage.cause-{_CAUSES[error.errno]}")
    # The text of such an error can quote a row, and rows hold secrets.
    if is_damage(error):
        return say("storage.cause-damaged")
    return say("storage.cause-other", error=getattr(error, "strerror", None) or str(error))


class Database:
    """Any thread may read, and one may write. `games` convert what they stored in an older format."""

    def __init__(self, data_dir: Path, games: Mapping[str, AnyGame] | None = None) -> None:
        self.data_dir, self.path = data_dir, data_dir / FILE_NAME
        # These three are for whoever watches, from any thread.
        self.writing_since: float | None = None
        self.refusal: Message | None = None  # Why the disk takes no writes just now.
        self.kept_aside: Path | None = None  # Where the last damaged file went.
        self._games = games or {}
        self._lock = threading.RLock()
        self._impatient = threading.Event()
        self._impatient.set()
        try:
            self._open()
        except (OSError, sqlite3.Error) as error:
            raise Malformed(say("storage.cannot-open", path=str(self.path), cause=cause(error))) from error

    def start(self) -> None:
        """From now a write waits for a disk that refuses it."""
        self._impatient.clear()

    def stop_waiting(self) -> None:
        self._impatient.set()

    def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """A move may be waiting for it, so `work` must not grow with what is stored."""
        if not self._lock.acquire(timeout=_READ_PATIENCE_SECONDS):
            raise Unavailable("busy", say("storage.busy"))
        try:
            return self._read(work)
        finally:
            self._lock.release()

    def rows(self, table: str, where: str = "", *values: object) -> list[Row]:
        return self.read(lambda connection: list(schema.rows(connection, table, where, *values)))

    def write(self, *statements: Statement) -> None:
        """Returns once all of the statements are on the disk."""
        changes = [change for statement in statements for change in statement]
        self.writing_since = time.monotonic()
        try:
            while error := self._attempt(changes):
                if self._impatient.wait(_RETRY_SECONDS):
                    raise Unavailable("disk", say("storage.not-saved", cause=cause(error))) from error
        finally:
            self.writing_since = None

    def recycle_log(self) -> None:
        """Syncing a log that is overwritten is a third quicker than syncing one that grows."""
        with self._lock, suppress(sqlite3.Error):
            self._connection.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def scrub(self) -> bool:
        """Erases what has been deleted. Returns False if a reader or the disk was in the way."""
        with self._lock, suppress(sqlite3.Error):
            return schema.empty_log(self._connection)
        return False

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _open(self) -> None:
        with ExitStack() as stack:
            # A table that is running has done all this.
            with suppress(Unavailable):
                stack.enter_context(folder.locked(self.data_dir))
                if folder.interrupted(self.data_dir):
                    raise Malformed(say("backup.cut-off", folder=str(self.data_dir)))
                folder.finish_exchange(self.data_dir)  # Only a draft can be left.
                self._create_if_new()
                if inspection.check_folder(self.data_dir) < FORMAT and self._games:
                    rebuild.replace_file(self.data_dir, self._games, False, rebuild.Running())
            if inspection.check(self.path, thorough=False) < FORMAT:
                raise Malformed(say("storage.too-old", path=str(self.path)))
            self._connection = schema.connect(self.path)

    def _create_if_new(self) -> None:
        if inspection.is_new(self.data_dir):
            # Made whole and then moved into place, so that an empty file is always a damaged one.
            with folder.drafting(self.path) as draft, closing(schema.create(draft)):
                folder.hand_over(draft, self.data_dir)

    def _read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with inspection.judging(self.path):
            return work(self._connection)

    def _attempt(self, changes: Sequence[Change]) -> DiskError | None:
        try:
            with self._lock:
                self._write(changes)
        except (OSError, sqlite3.Error) as error:
            if not is_of_the_disk(error):
                raise
            plain = folder.plain_cause(self.data_dir) or error
            if not self.refusal:
                log.error("The disk refused a write: %s", "damage" if is_damage(plain) else plain)
            self.refusal = cause(plain)
            return plain
        self.refusal = None
        return None

    def _write(self, changes: Sequence[Change]) -> Sequence[Change]:
        """Returns all that was written."""
        connection = self._connection
        with connection:
            # A lone move is a transaction by itself, and of one page.
            if len(changes) > 1 or any(each.table != "journal" for each in changes):
                connection.execute("BEGIN IMMEDIATE")
                changes = [
                    *changes,
                    schema.setting("writes", schema.read_setting(connection, "writes", 0) + 1),
                ]
            schema.apply(connection, changes)
        return changes
