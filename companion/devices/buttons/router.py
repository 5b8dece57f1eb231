"""From inputs to buttons. A button is down while any of its inputs is."""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from companion.devices.device import Listener

# An input that has been down for this long no longer holds its button down against the others.
_JAMMED_SECONDS = 45.0

# Such as "1-1.2". A Bluetooth device goes by its address.
Port = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9][A-Za-z0-9_.:-]{0,63}\Z")]


class Key(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A key of the USB device on a port. Its `model` is known once the device has been seen."""

    usb: str
    key: str
    model: str | None = None


Input = int | Key  # A pin, by its BCM number, or a key.
Watcher = Callable[[Input, bool], None]


class Router:
    def __init__(self, listener: Listener) -> None:
        self.lock = threading.RLock()
        self._listener = listener
        self._names: dict[Input, str] = {}
        self._watcher: Watcher | None = None
        self._held: dict[Input, float] = {}  # Those that count as down, and since when.
        self._down_since_opened: set[Input] = set()

    def wire(self, kind: type[Input], wiring: Mapping[str, Sequence[Input]]) -> None:
        """Replaces the wiring of one kind of input. What stays as it was is not disturbed."""
        with self.lock:
            names = {each: name for each, name in self._names.items() if not isinstance(each, kind)}
            names.update({each: name for name, inputs in wiring.items() for each in inputs})
            for each in list(self._held):
                if names.get(each) != self._names[each]:
                    self._release(each)
            self._names = names
            self._name_the_stuck()

    def watch(self, watcher: Watcher | None) -> None:
        """Gives every input's edges to `watcher` in place of the buttons', until given None."""
        with self.lock:
            for each in list(self._held) if watcher else ():
                self._release(each)
            self._watcher = watcher
            self._name_the_stuck()

    def found_down(self, source: Input) -> None:
        with self.lock:
            self._down_since_opened.add(source)
            self._name_the_stuck()

    def edge(self, source: Input, down: bool) -> None:
        with self.lock:
            if not down:
                self._down_since_opened.discard(source)
            if self._watcher:
                self._watcher(source, down)
            elif not down:
                self._release(source)
            elif source in self._names and source not in self._held:
                self._hold(source, time.monotonic(), lambda name: self._listener.edge(name, True))

    def _others(self, source: Input) -> list[Input]:
        return [each for each in self._held if each != source and self._names[each] == self._names[source]]

    def _hold(self, source: Input, since: float, tell: Callable[[str], None]) -> None:
        self._held[source] = since
        if not self._others(source):
            tell(self._names[source])

    def _release(self, source: Input) -> None:
        if self._held.pop(source, None) is None:
            return
        others = self._others(source)
        if all(self._held[each] < time.monotonic() - _JAMMED_SECONDS for each in others):
            for each in others:
                del self._held[each]
                self._down_since_opened.discard(each)
            self._listener.edge(self._names[source], False)

    def _name_the_stuck(self) -> None:
        for each in () if self._watcher else list(self._down_since_opened):
            if each in self._names and each not in self._held:
                self._hold(each, -math.inf, self._listener.stuck)
