"""A second copy of the database, which takes the same changes a moment later."""

import errno
import logging
import shutil
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from companion.storage import folder, inspection, schema
from companion.storage.schema import TABLES, Change

log = logging.getLogger(__name__)

RETRY_SECONDS = 30.0
_FLUSH_PATIENCE_SECONDS = 1.0
_ROOM_FOR_MOVES = 10_000_000


class _Ahead(Exception):
    """The spare has rows that the database should have."""


def _only_ours(table: str, columns: str) -> str:
    same = " AND ".join(f"theirs.{each} = ours.{each}" for each in columns.split(", "))
    return f"FROM main.{table} AS ours WHERE NOT EXISTS (SELECT 1 FROM file.{table} AS theirs WHERE {same})"


class Spare:
    """Hold `lock` around each method. `pending` takes each write that the database has had, with no lock."""

    def __init__(self, data_dir: Path) -> None:
        self.lock = threading.Lock()
        self.pending: deque[Sequence[Change]] = deque()
        self._file, self.path = data_dir / folder.FILE_NAME, data_dir / folder.SPARE_NAME
        self._behind = data_dir / folder.BEHIND_NAME
        self._connection: sqlite3.Connection | None = None  # Open while `pending` is all that it lacks.
        self._identity: tuple[int, ...] = ()  # Empty until it has caught up.
        self._erased = True
        self._next_try = 0.0

    @contextmanager
    def unless_busy(self) -> Iterator[bool]:
        """Takes the lock, unless that would mean waiting for work that grows with the data."""
        taken = self.lock.acquire(timeout=_FLUSH_PATIENCE_SECONDS if self._identity else 0)
        try:
            yield taken
        finally:
            if taken:
                self.lock.release()

    def give_up_connection(self) -> tuple[sqlite3.Connection | None, bool]:
        """It holds all that the table has written. Also says whether its file is still in place."""
        self.flush()
        in_place = folder.identity(self.path) == self._identity
        connection, self._connection = self._connection, None
        self.close()
        return connection, in_place

    def take_pending(self) -> list[Change]:
        return [change for _ in range(len(self.pending)) for change in self.pending.popleft()]

    def step(self) -> None:
        """Raises Damaged if the database turns out to be."""
        if self._connection and folder.identity(self.path) != self._identity:
            self.close()
        if not self._connection:
            self.pending.clear()
            if time.monotonic() >= self._next_try:
                try:
                    self._catch_up()
                except (OSError, sqlite3.Error, inspection.TooNew) as error:
                    log.warning("The spare copy of the data is out of date: %s", error)
                    self.close()
                    self._next_try = time.monotonic() + RETRY_SECONDS
        self.flush()

    def flush(self) -> None:
        """Takes no longer than the changes themselves. If they fail, the next step finds out why."""
        if not self._connection:
            return
        changes = self.take_pending()
        try:
            if changes:
                with self._connection:
                    self._connection.execute("BEGIN")
                    schema.apply(self._connection, changes)
            if not self._erased or schema.deleted_games(changes):
                self._erased = schema.empty_log(self._connection)
        except sqlite3.Error:
            self.close()

    def close(self) -> None:
        """The next step compares the two files afresh."""
        if self._connection:
            self._connection.close()
        self._connection, self._identity, self._next_try = None, (), 0.0

    def _catch_up(self) -> None:
        with suppress(OSError):
            self._behind.touch(0o600, exist_ok=False)
        # A bad row must never replace a good one.
        with inspection.judging(self._file), closing(schema.connect(self._file)) as file:
            inspection.check_rows(file)
        lacking = max(0, folder.size(self._file) - folder.size(self.path))
        if shutil.disk_usage(self.path.parent).free < lacking + _ROOM_FOR_MOVES:
            raise OSError(errno.ENOSPC, "the room that is left is kept for moves")
        try:
            inspection.check(self.path)
            with inspection.judging(self.path):
                self._copy_differences()
        except inspection.Damaged:
            self._copy_whole()
        except _Ahead:
            self.close()
            raise inspection.Damaged(self._file, "it lacks changes that the spare has") from None
        self._erased = False
        self.flush()  # Much may be pending by now, and no move should wait for that.
        if self._connection:
            self._behind.unlink(missing_ok=True)
            folder.sync(self.path.parent)
            self._identity = folder.identity(self.path)

    def _copy_differences(self) -> None:
        self._connection = spare = schema.connect(self.path)
        spare.execute("ATTACH ? AS file", (f"{self._file.absolute().as_uri()}?mode=ro",))
        with spare:
            spare.execute("BEGIN")
            ours, theirs = (schema.read_setting(spare, "writes", 0, of) for of in ("main", "file"))
            for name, table in TABLES.items():
                # Every deletion counts as a write, so without one the database has lost these rows.
                if ours >= theirs and spare.execute(f"SELECT 1 {_only_ours(name, table.key)}").fetchone():
                    raise _Ahead
                spare.execute(f"DELETE {_only_ours(name, f'{table.key}, checksum')}")
                spare.execute(f"INSERT OR IGNORE INTO main.{name} SELECT * FROM file.{name}")
        spare.execute("DETACH file")

    def _copy_whole(self) -> None:
        self.close()
        for path in set(self.path.parent.glob(f"{folder.SPARE_NAME}*")) - {self._behind}:
            path.unlink()
        with folder.drafting(self.path) as draft, closing(schema.connect(self._file)) as file:
            file.set_progress_handler(folder.sync_as_it_grows(draft), 100)
            file.execute("VACUUM INTO ?", (str(draft.absolute()),))
            folder.hand_over(draft, self.path.parent)
        self._connection = schema.connect(self.path)
