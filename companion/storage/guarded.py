"""The running table's store, which outlives a disk that fails and a file that is damaged."""

import errno
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

from companion.errors import CompanionError, Unavailable
from companion.games.protocol import AnyGame
from companion.language.message import say
from companion.storage import folder, inspection, rebuild, schema, set_aside
from companion.storage.database import DiskError, cause, is_damage, is_of_the_disk
from companion.storage.remembered import Remembered
from companion.storage.schema import FORMAT, Change
from companion.storage.spare import RETRY_SECONDS, Spare
from companion.storage.store import Store

log = logging.getLogger(__name__)

T = TypeVar("T")

STEP_SECONDS = 0.5
CLOSING_SECONDS = 2.0


class GuardedStore(Store):
    """Holds the folder's lock. Once started, its own thread watches the file and keeps the spare in step.

    While a damaged file is rebuilt, the table reads and writes the spare. If that is not in step, it goes on
    with the damaged file, and waits only if that fails it.

    While the file cannot be opened for writing, reads come from a copy in memory. Until `start`, writes that
    fail are made there too and owed to the disk, so that the table can start and say what is wrong.
    """

    def __init__(self, data_dir: Path, games: Mapping[str, AnyGame]) -> None:
        self._spare = Spare(data_dir)
        self._owed: list[Change] = []
        self._remembered = Remembered()
        self._failed = False  # If so, the file must be opened afresh.
        self._damage: str | None = None
        self._in_use: tuple[Path, tuple[int, ...]] | None = None  # Where writes go, with its identity.
        self._left: list[sqlite3.Connection] = []  # They can still read a file that has been deleted.
        self._next_try: dict[str, float] = {}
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

    def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            with suppress(inspection.Damaged):
                return super().read(work)
            # Outside the store's lock, so that only this reader waits.
            with self._spare.lock:
                self._mend()
            return super().read(work)
        except (OSError, sqlite3.Error) as error:
            raise Unavailable("disk", say("storage.not-read", cause=cause(error))) from None
        except inspection.Damaged:
            raise Unavailable("disk", say("storage.not-read", cause=say("storage.cause-damaged"))) from None

    def scrub(self) -> bool:
        # If the spare is being compared or made, it takes the deletion straight afterwards.
        with self._spare.unless_busy() as taken:
            if taken:
                self._spare.flush()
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
            self._close_left()

    def _step(self) -> None:
        with self._lock:
            if self._closing.is_set():
                return
            # Writes to a file that has been deleted, replaced or emptied succeed, and are lost.
            if self._in_use and not self._is_in_place():
                self._failed, self._damage = True, "it was moved, replaced or emptied"
            # A write that is waiting tries again by itself.
            if self._failed and (self.writing_since or self._attempt(())):
                return
            version = self._read_data_version()
            if not self._scrubbed:
                self.scrub()
        with self._spare.lock:
            try:
                if not self._damage:
                    if version != self._data_version:  # Another command has written.
                        self._spare.close()
                        self._data_version = version or 0
                    self._spare.step()
            except inspection.Damaged as damage:
                self._damage = damage.how
            self._try("Mending", self._mend)
        self._try("Erasing", self._erase)

    def _erase(self) -> None:
        for note in set_aside.notes(self.data_dir):
            with self._lock:
                if self._failed or self._damage or self._closing.is_set():
                    return
                if set_aside.has_game(self._connection, note):  # The deletion was not saved.
                    note.unlink()
                    continue
            set_aside.erase(note)

    def _try(self, name: str, work: Callable[[], None]) -> None:
        try:
            if time.monotonic() >= self._next_try.get(name, 0):
                work()
        except (OSError, sqlite3.Error, CompanionError) as error:
            log.warning("%s must wait: %s", name, error)
            self._next_try[name] = time.monotonic() + RETRY_SECONDS

    # With the spare's lock held

    def _mend(self, outdated: bool = False) -> None:
        """Takes the store's lock only to put the new file in place."""
        if not (self._damage or outdated):
            return
        self._spare.close()  # So `pending` keeps all that is written from now.
        self._follow_folder()
        with ExitStack() as last_step:

            def meanwhile() -> Iterator[list[Change]]:
                yield self._spare.take_pending()
                last_step.enter_context(self._lock)
                if self._closing.is_set():
                    raise OSError(errno.ECANCELED, "the table has stopped")
                self._stop_writing()
                yield self._spare.take_pending()

            written_to = self._in_use[0] if self._in_use else None
            running = rebuild.Running(self._left, [*self._remembered.changes], written_to, meanwhile())
            if aside := rebuild.replace_file(self.data_dir, self._games, bool(self._damage), running):
                how = self._damage or "some rows made no sense"
                log.warning("The saved data was damaged (%s). What could be read is back. See %s", how, aside)
                self.kept_aside, self._damage = aside, None
            self._use(schema.connect(self.path), self.path)
        self._next_try.clear()
        self._close_left()

    def _close_left(self) -> None:
        """Only once the file is set aside, as closing folds the log into a file that has not been moved."""
        while self._left:
            self._left.pop().close()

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
            if is_damage(error) and self._thread.ident:
                self._damage = "it could not be read"
                self._turn_to_spare()
            elif is_of_the_disk(error):
                self._note(error)
                self._attempt(())
        with inspection.judging(self.path):
            return work(self._connection)

    def _write(self, changes: Sequence[Change]) -> Sequence[Change]:
        # Opening the file afresh is often enough: that mends damage, and frees the log's space.
        for last_try in (self._failed, True):
            try:
                if self._failed:
                    self._reopen()
                set_aside.note_deletions(self.data_dir, self._connection, changes)
                written = super()._write([*self._owed, *changes])
                self._owed = []
                self._spare.pending.append(written)
                self._remembered.add(written, self._connection)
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
        # One changed byte in its header makes SQLite take a file for read-only.
        locked = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_READONLY
        if is_damage(error) or (
            locked and os.access(self.path, os.W_OK) and not folder.plain_cause(self.data_dir)
        ):
            self._failed, self._damage = True, "it could not be read"
        # Leaving the spare would make moves wait until there is room for a whole new file.
        elif not (self._in_use and self._in_use[0] == self._spare.path):
            self._failed = True

    def _read_data_version(self) -> int | None:
        """Changes when another command writes."""
        with suppress(sqlite3.Error):
            return int(self._connection.execute("PRAGMA data_version").fetchone()[0])
        return None

    def _is_in_place(self) -> bool:
        return bool(self._in_use and self._in_use[1] == folder.identity(self._in_use[0]))

    def _turn_to_spare(self) -> bool:
        with self._spare.unless_busy() as taken:
            spare, in_place = self._spare.give_up_connection() if taken else (None, False)
            if not spare:
                return False
            # Never committed. It keeps other commands from making the damaged file look the newer.
            with suppress(sqlite3.Error):
                self._connection.execute("BEGIN IMMEDIATE")
            if in_place and self._read_data_version() in (self._data_version, None):
                self._use(spare, self._spare.path)
                return True
            with suppress(sqlite3.Error):
                self._connection.rollback()
            self._left.append(spare)
            return False

    def _stop_writing(self) -> None:
        """Until the new file is open, even if that fails: it would lack what was written anywhere else."""
        if self._in_use:
            self._left.append(self._connection)
        self._failed, self._in_use = True, None

    def _reopen(self) -> None:
        if self._damage and self._turn_to_spare():
            return
        with self._spare.unless_busy() as taken:
            if taken:
                self._spare.flush()
                self._spare.close()
                self._open_afresh()
            elif self._is_in_place():
                self._failed = False  # What is open may yet take a write.
            else:
                raise schema.BadRow("the file is being mended")

    def _open_afresh(self) -> None:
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
            self._stop_writing()
            self._mend(outdated)
        else:
            self._connection.close()  # First, as that frees the log's space.
            self._in_use = None
            self._use(schema.connect(self.path), self.path)
            self._close_left()

    def _use(self, connection: sqlite3.Connection, path: Path) -> None:
        self._left.append(self._connection)
        self._connection, self._in_use, self._failed = connection, (path, folder.identity(path)), False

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
        rebuild.rebuild(self.data_dir, copy, self._games, rebuild.Running(latest=self._owed))
        self._connection.close()
        self._left.clear()
        self._connection, self._in_use = copy, None
