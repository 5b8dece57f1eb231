"""The running table's store, which outlives a disk that fails and a file that is damaged."""

import errno
import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

from companion.errors import CompanionError, Unavailable
from companion.games.protocol import AnyGame
from companion.language.message import say
from companion.storage import folder, inspection, rebuild, schema
from companion.storage.database import DiskError, cause, is_damage, is_of_the_disk
from companion.storage.schema import FORMAT, Change
from companion.storage.spare import Spare
from companion.storage.store import Store

log = logging.getLogger(__name__)

T = TypeVar("T")

STEP_SECONDS = 0.5
CLOSING_SECONDS = 2.0
_SPARE_PATIENCE_SECONDS = 0.05
_LEAST_REMEMBERED = 5000


class GuardedStore(Store):
    """Holds the folder's lock. Once started, its own thread watches the file and keeps the spare in step.

    While the file cannot be opened for writing, reads come from a copy in memory. Until `start`, writes that
    fail are made there too and owed to the disk, so that the table can start and say what is wrong.
    """

    def __init__(self, data_dir: Path, games: Mapping[str, AnyGame]) -> None:
        self._spare = Spare(data_dir)
        self._owed: list[Change] = []
        # What would store the settings, the seats and the live game again, should both files be lost.
        self._remembered: list[Change] = []
        self._most_remembered = 0
        self._failed = False  # If so, the file must be opened afresh.
        self._damage: str | None = None
        self._identity: tuple[int, ...] = ()  # Empty unless the connection is to the file.
        self._data_version = 0
        self._scrubbed = True
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep, name="spare", daemon=True)
        with ExitStack() as self._held:
            self._locked = self._held.enter_context(folder.locked(data_dir))
            self._connection = schema.create(":memory:")
            self._held.callback(lambda: self._connection.close())
            super().__init__(data_dir, games)
            self._held = self._held.pop_all()

    def start(self) -> None:
        super().start()
        self._thread.start()

    def scrub(self) -> bool:
        # If the spare is busy being compared, it takes the deletion straight afterwards.
        if self._spare.lock.acquire(timeout=_SPARE_PATIENCE_SECONDS):
            try:
                self._spare.flush()
            finally:
                self._spare.lock.release()
        self._scrubbed = super().scrub()
        return self._scrubbed

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            # A long comparison can be cut off, as it would be by a power cut.
            self._thread.join(CLOSING_SECONDS)
        with self._lock:
            self._held.close()

    # On the store's own thread

    def _keep(self) -> None:
        self._step()
        while not self._closing.wait(STEP_SECONDS):
            self._step()
        with self._spare.lock:
            self._spare.flush()
            self._spare.close()

    def _step(self) -> None:
        with self._lock:
            if self._closing.is_set():
                return
            # Writes to a file that has been deleted, replaced or emptied succeed, and are lost.
            if self._identity and self._identity != folder.identity(self.path):
                self._failed, self._damage = True, "it was moved, replaced or emptied"
            # A write that is waiting tries again by itself.
            if self._failed and (self.writing_since or self._attempt(())):
                self._spare.pending.clear()
                return
            version = None
            with suppress(sqlite3.Error):
                (version,) = self._connection.execute("PRAGMA data_version").fetchone()
            if not self._scrubbed:
                self.scrub()
        try:
            with self._spare.lock:
                if version != self._data_version:  # Another command has written.
                    self._spare.close()
                    self._data_version = version or 0
                self._spare.step()
        except inspection.Damaged as damage:
            with self._lock:
                self._failed, self._damage = True, damage.how

    # With the lock held

    def _open(self) -> None:
        try:
            self._reopen()
        except (OSError, sqlite3.Error) as error:
            self._note(error)
            self._stand_in()

    def _read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return work(self._connection)
        except sqlite3.Error as error:
            if is_of_the_disk(error):
                self._note(error)
        self._attempt(())
        try:
            return work(self._connection)
        except sqlite3.Error as error:
            raise Unavailable("disk", say("storage.not-read", cause=cause(error))) from None

    def _write(self, changes: Sequence[Change]) -> Sequence[Change]:
        # Opening the file afresh is often enough: that mends damage, and frees the log's space.
        for last_try in (self._failed, True):
            try:
                if self._failed:
                    self._reopen()
                written = super()._write([*self._owed, *changes])
                self._owed = []
                self._spare.pending.append(written)
                self._remember(written)
                return written
            except (OSError, sqlite3.Error) as error:
                # A busy file is only another command's turn to write.
                if not is_of_the_disk(error) or inspection.error_code(error) == sqlite3.SQLITE_BUSY:
                    raise
                self._note(error)
                if last_try and self._thread.ident:
                    raise
        self._owed += changes
        self._stand_in()
        return changes

    def _note(self, error: DiskError) -> None:
        self._failed = True
        # One changed byte in its header makes SQLite take a file for read-only.
        locked = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_READONLY
        if is_damage(error) or (
            locked and os.access(self.path, os.W_OK) and not folder.plain_cause(self.data_dir)
        ):
            self._damage = "it could not be read"

    def _remember(self, written: Sequence[Change] = ()) -> None:
        self._remembered += (each for each in written if each.table not in ("decks", "cards"))
        other_game = any(each.values.get("key") == "live_game" for each in written)
        if other_game or len(self._remembered) >= self._most_remembered:
            live = schema.read_setting(self._connection, "live_game")
            wanted = {"settings": "", "seats": "", "games": f"WHERE id = {live or 0}"}
            wanted |= dict.fromkeys(("openings", "journal", "log"), f"WHERE game_id = {live or 0}")
            self._remembered = [
                Change("put", table, row)
                for table, where in wanted.items()
                for row in schema.rows(self._connection, table, where)
            ]
            self._most_remembered = max(_LEAST_REMEMBERED, 2 * len(self._remembered))

    def _reopen(self) -> None:
        with self._spare.lock:
            self._spare.flush()
            self._spare.close()
            self._follow_folder()
            if (aside := folder.finish_exchange(self.data_dir)) and aside.name.startswith("damaged"):
                self.kept_aside = aside
            if not self._damage:
                self._create_if_new()
            outdated = False
            try:
                outdated = inspection.check_folder(self.data_dir) < FORMAT
            except inspection.Damaged as damage:
                self._damage = damage.how
            if self._damage or outdated:
                self._replace_file()
            # Only now, as closing folds the log into the file, unless that has been moved.
            self._connection.close()
            self._identity = ()
            self._connection = schema.connect(self.path)
            self._identity, self._failed = folder.identity(self.path), False

    def _replace_file(self) -> None:
        still_open = [self._connection] if self._identity else []
        aside = rebuild.replace_file(
            self.data_dir, self._games, bool(self._damage), still_open, self._remembered
        )
        if aside:
            how = self._damage or "some rows made no sense"
            log.warning("The saved data was damaged (%s). What could be read is back. See %s", how, aside)
            self.kept_aside, self._damage = aside, None

    def _follow_folder(self) -> None:
        """The lock goes with a folder that is moved, so another table may have started at the old path."""
        if not (self.data_dir.exists() and os.path.samestat(self.data_dir.stat(), self._locked)):
            with suppress(CompanionError):
                if not self.data_dir.exists() or inspection.is_new(self.data_dir):
                    self._locked = self._held.enter_context(folder.locked(self.data_dir))
                    return
            raise OSError(errno.EBUSY, "the data folder is no longer this table's")

    def _stand_in(self) -> None:
        copy = schema.create(":memory:")
        rebuild.rebuild(self.data_dir, copy, self._games, latest=self._owed)
        self._connection.close()
        self._connection, self._identity = copy, ()
