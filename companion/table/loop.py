"""The table's one thread. Devices and routes queue commands, each stamped with the time it arrived."""

import logging
import math
import queue
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from companion.errors import CompanionError, Unavailable
from companion.language.message import Text, say
from companion.table import recovery
from companion.table.input.debounce import PRESS_SECONDS, Kind
from companion.table.table import Table
from companion.table.words import news

log = logging.getLogger(__name__)

T = TypeVar("T")

PATIENCE_SECONDS = 10.0
_WAKE_SECONDS = 5.0  # At least this often, to feed the watchdog.
_SLOW_DISK_SECONDS = 0.5
_STUCK_SECONDS = 5.0
# While the table is held up, callers beyond these are turned away, so that the server keeps threads to spare.
MOST_WAITING = 8

_Command = Callable[[float], object]  # Given its time. Returns False if nothing needs to be shown.


class Loop:
    def __init__(
        self,
        table: Table,
        clock: Callable[[], float] = time.monotonic,
        still_alive: Callable[[], None] = lambda: None,
    ) -> None:
        self.table = table
        self.death: Future[None] = Future()  # Settled if the table's thread dies.
        self._clock, self._still_alive = clock, still_alive
        self._commands: queue.SimpleQueue[tuple[float, _Command]] = queue.SimpleQueue()
        self._stamping = threading.Lock()
        self._stopping = threading.Event()
        self._stopped = False
        self._mended = table.store.kept_aside
        self._busy_since: float | None = None
        self._held_up = False
        self._waiting: dict[Future[Any], float] = {}
        self._starting = threading.RLock()
        self._threads = [
            threading.Thread(target=self._run, name="table", daemon=True),
            threading.Thread(target=self._watch, name="watch", daemon=True),
        ]

    def start(self) -> None:
        self._attempt(lambda _: recovery.after_start(self.table), self._clock())
        self.table.store.start()
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """What is already queued is done first, unless the disk refuses it."""
        self._stopping.set()
        self.table.store.stop_waiting()
        self._queue(self._finish)
        for thread in self._threads:
            if thread.is_alive():
                thread.join(timeout=PATIENCE_SECONDS)
        self._give_up(math.inf, Unavailable("stopping", say("link.stopping")))
        self.table.screens.close()

    # For other threads

    def submit(self, work: Callable[[Table, float], T]) -> Future[T]:
        """The future is settled once whatever the work changed is on the disk and on the screens."""
        future: Future[T] = Future()

        def command(now: float) -> bool:
            with self._starting:
                if future.done() or not future.set_running_or_notify_cancel():
                    return False
            try:
                settle = partial(future.set_result, work(self.table, now))
            except Exception as error:
                settle = partial(future.set_exception, error)
                if not isinstance(error, CompanionError):
                    self._show_fault(error)
            self._publish_or_say_why()
            with suppress(InvalidStateError):  # The caller has been told to wait.
                settle()
            return False

        self._queue(command)
        return future

    def ask(self, work: Callable[[Table, float], T]) -> Future[T]:
        """Like `submit`, for a caller who must be answered soon even if the table is held up."""
        if self._stopping.is_set():
            raise Unavailable("stopping", say("link.stopping"))
        if (self._held_up or self.table.store.refusal) and len(self._waiting) >= MOST_WAITING:
            raise Unavailable("busy", say("link.held-up"))
        future = self.submit(work)
        self._waiting[future] = time.monotonic()
        future.add_done_callback(self._waiting.pop)
        return future

    def call(self, work: Callable[[Table, float], T]) -> T:
        return self.ask(work).result()

    def edge(self, name: str, down: bool) -> None:
        self._queue_quietly(lambda now: self.table.controls.debouncer.edge(name, down, now))

    def stuck(self, name: str) -> None:
        self._queue(lambda _: self.table.controls.found_stuck(name))

    def scan(self, tag: str) -> None:
        self._queue(partial(self._scan, tag))

    def doubtful_scan(self, tag: str, whole: bool) -> None:
        self._queue(partial(self._doubtful_scan, tag, whole))

    def reader_bytes(self, data: bytes) -> None:
        self._queue_quietly(lambda _: self.table.monitor.saw_bytes(data))

    def device_status(self, device: str, problem: Text | None, *, unfitted: bool = False) -> None:
        self._queue(lambda _: self.table.set_problem(device, problem, unfitted))

    def buzzers(self, seats: Collection[int]) -> None:
        self._queue(lambda _: self.table.controls.set_buzzers(seats))

    def is_playing(self) -> bool:
        return self.table.lifecycle.playing

    def _queue(self, command: _Command) -> None:
        with self._stamping:
            self._commands.put((self._clock(), command))

    def _queue_quietly(self, work: Callable[[float], None]) -> None:
        def command(now: float) -> bool:
            work(now)
            return False

        self._queue(command)

    # On the table's thread

    def catch_up(self, wait: float = 0.0) -> None:
        """Do all that is queued or due, in the order in which it happened, however late it now is."""
        while not self._stopped:
            with self._stamping:
                now, idle = self._clock(), self._commands.empty()
            deadline = self.deadline
            if idle and deadline <= now:
                self._run_timers(now)
                return
            try:
                at, command = self._commands.get(timeout=max(0.0, min(wait, deadline - now)))
            except queue.Empty:
                return
            self._run_timers(at)
            self._attempt(command, at)
            self._still_alive()

    def _run(self) -> None:
        try:
            while not self._stopped:
                self.catch_up(_WAKE_SECONDS)
                self._still_alive()
        except BaseException:
            log.exception("The table's thread has died")
            self._stopping.set()
            try:
                self._give_up(math.inf, Unavailable("fault", say("link.dead")))
                self._show_trouble(say("link.dead"))
            finally:
                self.death.set_result(None)

    def _finish(self, _: float) -> bool:
        self._stopped = True
        return False

    @property
    def deadline(self) -> float:
        table = self.table
        timed = (
            table.controls.debouncer,
            table.controls,
            table.seating,
            table.monitor,
            table.ceremony,
            table.bots,
        )
        return min([each.deadline for each in timed])

    def _run_timers(self, now: float) -> None:
        table = self.table
        for name, kind, at in table.controls.debouncer.due(now):
            self._attempt(partial(self._button, name, kind), at)
        for each in (table.controls, table.seating, table.monitor, table.ceremony):
            if each.deadline <= now:
                self._attempt(each.expire, now)
        if table.bots.deadline <= now:
            self._attempt(table.bots.move, now)

    def _scan(self, tag: str, now: float) -> bool:
        # A button that went down just before the card came is being held for it.
        self._run_timers(now + PRESS_SECONDS)
        self.table.monitor.saw_scan(tag, now)
        self.table.controls.scan(tag, now)
        return True

    def _doubtful_scan(self, tag: str, whole: bool, now: float) -> bool:
        if whole:
            self.table.monitor.saw_doubt(tag, now)
        return self.table.controls.recognises(tag, whole) and self._scan(tag, now)

    def _button(self, name: str, kind: Kind, at: float) -> None:
        if not self.table.monitor.takes_button(name, kind):
            self.table.controls.button(name, kind, at)

    def _attempt(self, command: _Command, at: float) -> None:
        """A fault in one step is logged and shown, and the table goes on."""
        self._busy_since = time.monotonic()
        try:
            changed = command(at) is not False
        except Exception as error:
            self._show_fault(error)
            changed = True
        if changed:
            self._publish_or_say_why()
        self._busy_since = None

    def _show_fault(self, error: Exception) -> None:
        log.error("A step failed", exc_info=error)
        self.table.notices.post("instruction", news("fault", error=type(error).__name__))

    def _publish_or_say_why(self) -> None:
        now = self._clock()
        try:
            self.table.publish(now)
            self.table.bots.notice_changes(now)
        except Exception as error:
            log.exception("The table could not be shown")
            self._show_trouble(say("link.unshown", error=type(error).__name__))
        else:
            self._held_up = False
            self._show_trouble(self._disk_trouble())

    # While something holds the table up

    def _disk_trouble(self) -> Text | None:
        refusal = self.table.store.refusal
        return news("disk-failed", error=refusal) if refusal else None

    def _watch(self) -> None:
        refused = None
        while not self._stopping.wait(_SLOW_DISK_SECONDS):
            now, writing, busy = time.monotonic(), self.table.store.writing_since, self._busy_since
            self._give_up(now - PATIENCE_SECONDS)
            if self._mended is not self.table.store.kept_aside:
                self._mended = self.table.store.kept_aside
                self._queue(lambda _: recovery.in_play(self.table))
            before, refused = refused, self._disk_trouble()
            if refused != before:
                self._show_trouble(refused)
            if writing:
                # A restart would not mend the disk, and would lose the presses that are waiting.
                self._still_alive()
                if now - writing > _SLOW_DISK_SECONDS and not refused:
                    self._hold_up(news("disk-slow"))
            elif busy and now - busy > _STUCK_SECONDS:
                if not self._held_up:
                    log.error("The table's thread has not answered for %d seconds", now - busy)
                self._hold_up(say("link.stuck"))

    def _give_up(self, asked_before: float, error: Unavailable | None = None) -> None:
        """Answers those who are still waiting. What has not begun will not be done."""
        for future, asked in self._waiting.copy().items():
            if asked < asked_before:
                with self._starting, suppress(InvalidStateError):
                    outcome = say("link.will-count" if future.running() else "link.not-done")
                    future.set_exception(error or Unavailable("busy", outcome))

    def _hold_up(self, sentence: Text) -> None:
        if not self._held_up:
            self._held_up = True
            self._show_trouble(sentence)
            # The table may have got going in the meantime, and only a publish takes the sentence down.
            self._queue(lambda _: None)

    def _show_trouble(self, sentence: Text | None) -> None:
        # A publish draws the lights afresh, so a warning that still holds is lit again.
        if self.table.screens.set_trouble(sentence) or sentence:
            self.table.lights.warn(sentence is not None)
