"""Devices with no cable: the simulator's, and the keyboard of a page. Each is a pipe of input events."""

import contextlib
import itertools
import os
import threading
from collections.abc import Callable, Mapping, Sequence

from companion.devices.usb.bus import BUZZ, Kind, Node, Plugged, port_order
from companion.devices.usb.events import EV_ABS, EV_KEY, report
from companion.devices.usb.keys import AXIS_CODES, KEY_CODES, is_keyboard_key
from companion.errors import Malformed
from companion.language.message import say

MOST_DEVICES = 32

# Product names, as a real device reports one.
_NAMES = {"buzz": "SIM-Buzz", "pad": "SIM-Encoder", "keyboard": "SIM-Keyboard"}
_AXIS_ENDS = {"-": 0, "+": 255}
_AXIS_MIDDLE = 127


def kind_with(key: str) -> Kind:
    """The kind of device that a key most likely belongs to."""
    if 0 <= KEY_CODES.get(key, 0) - KEY_CODES["BTN_TRIGGER_HAPPY1"] < 20:
        return "buzz"
    return "keyboard" if is_keyboard_key(key) else "pad"


class _Pipe:
    axes: Mapping[int, tuple[int, int]] = dict.fromkeys(AXIS_CODES.values(), (0, 255))

    def __init__(self, held: set[str]) -> None:
        self._held = held
        self._near_end, far_end = os.pipe()
        self._far_end = os.fdopen(far_end, "wb", buffering=0)

    def fileno(self) -> int:
        return self._near_end

    def keys_down(self) -> set[str]:
        return self._held & KEY_CODES.keys()

    def close(self) -> None:
        os.close(self._near_end)
        self.cut()

    def send(self, data: bytes) -> None:
        # As with the kernel, what nobody has opened is heard by nobody.
        with contextlib.suppress(BrokenPipeError, ValueError):
            self._far_end.write(data)

    def cut(self) -> None:
        self._far_end.close()


class _FarEnd:
    def __init__(self, device: Plugged) -> None:
        self.device = device
        self.held: set[str] = set()
        self.lamps: set[int] = set()
        self.pipe: _Pipe | None = None


class VirtualBus:
    """`on_change` returns once the drivers have seen a plugging, so that the next key is not missed."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._ends: dict[str, _FarEnd] = {}
        self._numbers = itertools.count()
        self._lock = threading.RLock()

    def plugged(self) -> Sequence[Plugged]:
        return sorted((end.device for end in self._ends.copy().values()), key=port_order)

    def open(self, device: Plugged, node: str) -> Node:
        end = self._ends.get(device.port) or _FarEnd(device)
        end.pipe = _Pipe(end.held)
        return end.pipe

    def light(self, device: Plugged, lamp: int, on: bool) -> None:
        if end := self._ends.get(device.port):
            (end.lamps.add if on else end.lamps.discard)(lamp)

    # The far end

    def plug(self, port: str, kind: Kind, name: str | None = None) -> None:
        """Does nothing if the port is taken."""
        with self._lock:
            if port in self._ends:
                return
            if len(self._ends) >= MOST_DEVICES:
                raise Malformed(say("devices.too-many-simulated", count=MOST_DEVICES))
            name = name or _NAMES[kind]
            nodes = (f"event{next(self._numbers)}",)
            self._ends[port] = _FarEnd(Plugged(port, BUZZ if kind == "buzz" else name, name, kind, nodes))
            self._on_change()

    def unplug(self, port: str) -> None:
        with self._lock:
            if end := self._ends.pop(port, None):
                if end.pipe:
                    end.pipe.cut()
                self._on_change()

    def key(self, port: str, key: str, down: bool) -> None:
        """The first key plugs in a device that has it."""
        with self._lock:
            self.plug(port, kind_with(key))
            held = self._ends[port].held
            (held.add if down else held.discard)(key)
            if key in KEY_CODES:
                self.send(port, report(EV_KEY, KEY_CODES[key], down))
            else:
                position = _AXIS_ENDS[key[-1]] if down else _AXIS_MIDDLE
                self.send(port, report(EV_ABS, AXIS_CODES[key[:-1]], position))

    def release(self, port: str) -> None:
        with self._lock:
            for key in sorted(self._ends[port].held) if port in self._ends else ():
                self.key(port, key, False)

    def send(self, port: str, data: bytes) -> None:
        with self._lock:
            if pipe := self._ends[port].pipe:
                pipe.send(data)

    def lamps(self, port: str) -> list[int]:
        return sorted(end.lamps.copy()) if (end := self._ends.get(port)) else []
