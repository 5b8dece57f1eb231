"""What every device shares: who hears from it, and a thread that outlives its faults."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import Protocol

from companion.language.catalogue import words
from companion.language.message import Message, say

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0


class Listener(Protocol):
    """Called from device threads, so no method may block."""

    def edge(self, name: str, down: bool) -> None:
        """A button's contact closed or opened. Bounces are included."""

    def stuck(self, name: str) -> None:
        """A button was already down when its input was opened. An edge follows if it is let go."""

    def scan(self, tag: str) -> None:
        """One frame from the reader, normalised. Repeats are included."""

    def doubtful_scan(self, tag: str, whole: bool) -> None:
        """Text that may be a code, or chatter or noise. Unless `whole`, it may be only part of one."""

    def reader_bytes(self, data: bytes) -> None: ...

    def device_status(self, device: str, problem: Message | None, *, unfitted: bool = False) -> None:
        """`device` is a Device's name. `problem` is None once it works again.

        With `unfitted`, the problem is only that this table has no such device, which is no fault.
        """

    def buzzers(self, seats: Collection[int]) -> None:
        """The seats that now have a Buzz! buzzer."""

    def is_playing(self) -> bool: ...


class DeviceProblem(Exception):
    """A foreseen fault: its cause, and the next step."""

    def __init__(self, cause: Message, fix: Message) -> None:
        super().__init__(cause, fix)
        self.cause, self.fix = cause, fix

    @property
    def said(self) -> Message:
        return say("devices.problem", cause=self.cause, fix=self.fix)

    def __str__(self) -> str:
        return words(self.said)


class Absent(DeviceProblem):
    """The device is not there at all, which is a fault only at a table that is meant to have it."""


class Device(ABC):
    def __init__(self, name: str, listener: Listener) -> None:
        self.name = name
        self.description = say("devices.not-found-yet")
        self.is_replaced: Callable[[], bool] = lambda: False
        self.expected = True  # The config asks for it, or it has been seen since the start.
        self._listener = listener
        self._problem: Message | None = None
        self._problem_lock = threading.Lock()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_running, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._wake()
        if self._thread.is_alive():
            self._thread.join(timeout=1)

    def withdraw_problem(self) -> None:
        """For a closed device that another will follow."""
        self._report(None)

    @abstractmethod
    def _run(self) -> None:
        """Opens the device and serves it until closing. If it raises, it is run again."""

    @abstractmethod
    def _wake(self) -> None:
        """Ends whatever wait `_run` is in."""

    def _keep_running(self) -> None:
        while not self._closing.is_set():
            try:
                self._run()
            except Exception as error:
                self._report_error(error)
                self._closing.wait(RETRY_SECONDS)

    def _report_error(self, error: Exception) -> None:
        if isinstance(error, DeviceProblem):
            self._report(error)
        else:
            # The error's own text could hold a card's code, and problems are shown to everyone.
            cause = say("devices.unexpected", device=self.name, error=type(error).__name__)
            self._report(DeviceProblem(cause, say("devices.unexpected-fix")), error)

    def _report(self, problem: DeviceProblem | None, error: Exception | None = None) -> None:
        self.expected |= not isinstance(problem, Absent)
        if isinstance(problem, Absent) and self.is_replaced():
            problem = None
        unfitted = bool(problem) and not self.expected
        said = problem.said if problem else None
        with self._problem_lock:
            if said == self._problem:
                return
            self._problem = said
            if not unfitted:
                log.warning("%s: %s", self.name, problem or "working again", exc_info=error)
            try:
                self._listener.device_status(self.name, said, unfitted=unfitted)
            except Exception:
                log.exception("The status of the %s could not be passed on", self.name)

    def _tell(self, callback: Callable[..., None], *arguments: object) -> bool:
        """Whether the callback returned. One that raised would end a pin library's only thread."""
        try:
            callback(*arguments)
        except Exception as error:
            self._report_error(error)
            return False
        return True
