"""Heavy work for the routes: one job at a time, as a Pi has little memory."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from companion.errors import Unavailable
from companion.language.message import say
from companion.processes import in_own_process

P = ParamSpec("P")
T = TypeVar("T")


class Workers:
    def __init__(self) -> None:
        self._running = threading.Lock()

    @contextmanager
    def reserved(self) -> Iterator[None]:
        """For a job that starts its own process."""
        if not self._running.acquire(blocking=False):
            raise Unavailable("busy", say("files.busy"))
        try:
            yield
        finally:
            self._running.release()

    def run(self, function: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        with self.reserved():
            return in_own_process(function, *arguments, **options)
