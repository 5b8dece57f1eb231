"""A second copy of the database, which takes the same changes a moment later."""

import errno
import logging
import shutil
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from companion.storage import folder, inspection, schema
from companion.storage.schema import TABLES, Change

log = logging.getLogger(__name__)

_RETRY_SECONDS = 30.0
_ROOM_FOR_MOVES = 10_000_000


class Spare:
    """Hold `lock` around each method. `pending` takes each write that the database has had, with no lock."""

    def __init__(self, data_dir: Path) -> None:
        self.lock = threading.Lock()
        self.pending: deque[Sequence[Change]] = deque()
        self._file, self._path = data_dir / folder.FILE_NAME, data_dir / folder.SPARE_NAME
        self._connection: sqlite3.Connection | None = None  # Open while `pending` is all that it lacks.
        self._identity: tuple[int, ...] = ()
        self._erased = True
        self._next_try = 0.0

    def step(self) -> None:
        """Raises Damaged if the database turns out to be."""
        if self._connection and folder.identity(self._path) != self._identity:
            self.close()
        if not self._connection:
            self.pending.clear()
            if time.monotonic() >= self._next_try:
                try:
                    self._catch_up()
                except (OSError, sqlite3.Error) as error:
                    log.warning("The spare copy of the data is out of date: %s", error)
                    self.close()
                    self._next_try = time.monotonic() + _RETRY_SECONDS
        self.flush()

    def flush(self) -> None:
        """Takes no longer than the changes themselves. If they fail, the next step finds out why."""
        if not self._connection:
            return
        changes = [change for _ in range(len(self.pending)) for change in self.pending.popleft()]
        try:
            if changes:
                with self._connection:
                    self._connection.execute("BEGIN")
                    schema.apply(self._connection, changes)
            if not self._erased or any(each.verb == "drop" and each.table == "games" for each in changes):
                self._erased = schema.empty_log(self._connection)
        except sqlite3.Error:
            self.close()

    def close(self) -> None:
        """The next step compares the two files afresh."""
        if self._connection:
            self._connection.close()
        self._connection, self._next_try = None, 0.0

    def _catch_up(self) -> None:
        # A bad row must never replace a good one.
        with inspection.judging(self._file), closing(schema.connect(self._file)) as file:
            inspection.check_rows(file)
        lacking = max(0, folder.size(self._file) - folder.size(self._path))
        if shutil.disk_usage(self._path.parent).free < lacking + _ROOM_FOR_MOVES:
            raise OSError(errno.ENOSPC, "the room that is left is kept for moves")
        try:
            inspection.check(self._path)
            with inspection.judging(self._path):
                self._copy_differences()
        except (inspection.Damaged, inspection.TooNew):
            self._copy_whole()
        self._identity, self._erased = folder.identity(self._path), False

    def _copy_differences(self) -> None:
        self._connection = spare = schema.connect(self._path)
        spare.execute("ATTACH ? AS file", (f"{self._file.absolute().as_uri()}?mode=ro",))
        with spare:
            spare.execute("BEGIN")
            for name, table in TABLES.items():
                same = " AND ".join(
                    f"theirs.{each} = ours.{each}" for each in f"{table.key}, checksum".split(", ")
                )
                spare.execute(
                    f"DELETE FROM main.{name} AS ours "
                    f"WHERE NOT EXISTS (SELECT 1 FROM file.{name} AS theirs WHERE {same})"
                )
                spare.execute(f"INSERT OR IGNORE INTO main.{name} SELECT * FROM file.{name}")
        spare.execute("DETACH file")

    def _copy_whole(self) -> None:
        self.close()
        for path in self._path.parent.glob(f"{folder.SPARE_NAME}*"):
            path.unlink()
        with folder.drafting(self._path) as draft, closing(schema.connect(self._file)) as file:
            file.execute("VACUUM INTO ?", (str(draft.absolute()),))
        self._connection = schema.connect(self._path)
