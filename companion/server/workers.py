"""Heavy work for the routes: one job at a time, as a Pi has little memory."""

import threading
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from companion.errors import Unavailable
from companion.language.message import say
from companion.processes import in_own_process

P = ParamSpec("P")
T = TypeVar("T")


class Workers:
    def __init__(self) -> None:
        self._running = threading.Lock()

    def run(self, function: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        if not self._running.acquire(blocking=False):
            raise Unavailable("busy", say("files.busy"))
        try:
            return in_own_process(function, *arguments, **options)
        finally:
            self._running.release()
