"""The running table's store, which outlives a disk that fails and a file that is damaged."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from companion.errors import Unavailable
from companion.storage import folder, inspection, schema
from companion.storage.database import DiskError, error_code, in_words, is_of_the_disk
from companion.storage.inspection import Damaged
from companion.storage.salvage import salvage
from companion.storage.schema import RowCheck, Statement
from companion.storage.spare import Spare
from companion.storage.store import Store

log = logging.getLogger(__name__)

CHECKED_AT_START_BYTES = 1_000_000

_CORRUPT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class GuardedStore(Store):
    """The caller holds the folder's lock.

    While the file cannot be opened for writing, reads come from a copy in memory. Until `guard` is called,
    writes that fail are made there too and owed to the disk, so that the table can start and say what is
    wrong.
    """

    def __init__(self, data_dir: Path, check_row: RowCheck) -> None:
        self.kept_aside: Path | None = None  # Where the last damaged file went.
        self._check_row = check_row
        self._owed: list[Statement] = []
        self._failure: DiskError | None = None  # If set, the file must be opened afresh.
        self._condemned: str | None = None  # Damage that was met in use, and that a check might miss.
        self._on_mended: Callable[[], Sequence[Statement]] | None = None
        self._files: tuple[int, ...] = ()
        self._moving_files = threading.Lock()
        self._spare = Spare(data_dir, self._moving_files)
        self._connection = schema.create(":memory:")
        try:
            super().__init__(data_dir)
        except BaseException:
            self._connection.close()
            raise

    def guard(self, on_mended: Callable[[], Sequence[Statement]]) -> None:
        """`on_mended` gives what to write back after a damaged file has been replaced."""
        self._on_mended = on_mended
        self._spare.start()

    @property
    def needs_attention(self) -> bool:
        """Whether to call `write` now, even with nothing to write. Safe to ask from any thread."""
        return bool(self._failure or self._spare.found_damage or self._identify() != self._files)

    def write(self, *statements: Statement) -> None:
        if not statements and not self._failure and self.needs_attention:
            self._note(sqlite3.DatabaseError())
        super().write(*statements)
        self._spare.note_change()

    def scrub(self) -> None:
        super().scrub()
        self._spare.discard()

    def close(self) -> None:
        self._spare.close(refresh=not self.needs_attention)
        super().close()

    def _open(self) -> sqlite3.Connection:
        try:
            self._reopen()
        except (OSError, sqlite3.Error) as error:
            self._note(error)
            self._stand_in()
        return self._connection

    def _write(self, statements: Sequence[Statement]) -> None:
        # Opening the file afresh is often enough: that mends damage, and frees the log's space.
        for last_try in (bool(self._failure), True):
            try:
                if self._failure:
                    self._reopen()
                if self._owed:
                    super()._write(self._owed)
                    self._owed = []
                return super()._write(statements)
            except (OSError, sqlite3.Error) as error:
                # A busy file is only another command's turn to write.
                if not is_of_the_disk(error) or error_code(error) == sqlite3.SQLITE_BUSY:
                    raise
                self._note(error)
                if last_try and self._on_mended:
                    raise folder.plain_cause(self.data_dir) or error from None
        self._owed += statements
        return self._stand_in()

    def _read_again(self, error: DiskError, query: str, values: tuple[object, ...]) -> list[Any]:
        self._note(error)
        self.write()
        try:
            return self._connection.execute(query, values).fetchall()
        except sqlite3.Error as again:
            raise Unavailable("disk", f"That cannot be read: {in_words(again)}. Check the disk.") from None

    def _note(self, error: DiskError) -> None:
        self._failure = error
        if error_code(error) in _CORRUPT:
            self._condemned = in_words(error)

    def _reopen(self) -> None:
        with self._moving_files:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            if (aside := folder.finish_exchange(self.data_dir)) and aside.name.startswith("damaged"):
                self._mended(aside)
            if damage := self._damage():
                self._mend(damage)
            # Only now, as closing folds the log into the file, unless that has been moved.
            self._connection.close()
            self._connection = super()._open()
            # The log is made by the first read.
            self._connection.execute("PRAGMA user_version").fetchone()
            self._files, self._failure, self._spare.found_damage = self._identify(), None, False

    def _damage(self) -> str | None:
        if self._condemned:
            return self._condemned
        if not self._files and inspection.is_new(self.data_dir):
            return None
        try:
            # A long history must not slow the start. Making the spare copy reads all of it soon after.
            thorough = bool(self._files) or folder.size(self.path) <= CHECKED_AT_START_BYTES
            inspection.check(self.path, self._check_row, thorough=thorough)
            inspection.check_log(self.data_dir)
        except Damaged as damage:
            return damage.how
        return None

    def _mend(self, damage: str) -> None:
        with (
            folder.exchanging(self.data_dir, "damaged") as (fresh, aside),
            closing(schema.create(fresh / folder.FILE_NAME)) as connection,
        ):
            salvage(self.data_dir, connection, self._check_row)
        log.warning("The saved data was damaged (%s). What could be read is back. See %s", damage, aside)
        self._mended(aside)

    def _mended(self, aside: Path) -> None:
        self.kept_aside, self._condemned = aside, None
        if self._on_mended:
            self._owed += self._on_mended()

    def _stand_in(self) -> None:
        copy = schema.create(":memory:")
        if self._damage():
            salvage(self.data_dir, copy, self._check_row)
        else:
            with suppress(Damaged), inspection.peek(self.path) as file:  # A new table has no file.
                file.backup(copy)
        self._connection.close()
        self._connection = copy
        super()._write(self._owed)

    def _identify(self) -> tuple[int, ...]:
        """Writes to a file that has been deleted, replaced or emptied succeed, and are lost."""
        try:
            file = self.path.stat()
            return file.st_ino, file.st_size > 0, (self.data_dir / folder.LOG_NAME).stat().st_ino
        except OSError:
            return ()
