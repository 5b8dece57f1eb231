"""What is plugged in, and how to open it. Listing a device does not open it, and reads none of its keys."""

import contextlib
import os
import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from companion.devices.device import DeviceProblem
from companion.devices.usb.events import EV_ABS
from companion.devices.usb.keys import KEY_CODES, KEY_NAMES, is_keyboard_key
from companion.language.message import say

ROOT = Path("/")

# Wired and wireless sets are one model to us, as either can take the other's place.
BUZZ = "buzz"
_BUZZ_IDS = ("054c:0002", "054c:1000")
_USB_AND_BLUETOOTH = ("0003", "0005")
_USB_INTERFACE = re.compile(r"(\d+-[\d.]+):\d+\.\d+")
_PAD_KEYS = {*range(0x100, 0x10A), *range(0x120, 0x140), *range(0x2C0, 0x2E8)}
# Some office keyboards have a smart card reader, and say so.
_SCANNER_NAME = re.compile(r"\A(?!.*smart ?card).*(scan|bar ?code|\bqr|rfid|reader|gm\d\d)", re.IGNORECASE)

Kind = Literal["buzz", "pad", "keyboard", "page"]


class Plugged(Struct, frozen=True):
    """One device. Like devices have the same `model`, and differ only in their `port`."""

    port: str
    model: str
    name: str
    kind: Kind
    nodes: tuple[str, ...]

    @property
    def looks_like_scanner(self) -> bool:
        return self.kind == "keyboard" and bool(_SCANNER_NAME.search(self.name))


class Node(Protocol):
    """One of a device's streams of events, open and grabbed."""

    axes: Mapping[int, tuple[int, int]]

    def fileno(self) -> int: ...

    def keys_down(self) -> set[str]: ...

    def close(self) -> None: ...


class Bus(Protocol):
    def plugged(self) -> Sequence[Plugged]:
        """In the order of their ports."""

    def open(self, device: Plugged, node: str) -> Node:
        """Raises OSError or DeviceProblem."""

    def light(self, device: Plugged, lamp: int, on: bool) -> None:
        """A Buzz! set's lamps are numbered from 1. Raises OSError."""


def port_order(device: Plugged) -> list[str]:
    return [part.zfill(4) for part in re.split(r"\W", device.port)]


class EvdevNode:
    def __init__(self, path: Path) -> None:
        try:
            import evdev
        except ImportError:
            raise DeviceProblem(say("devices.no-evdev"), say("devices.no-evdev-fix")) from None
        with contextlib.ExitStack() as stack:
            self._device = stack.enter_context(contextlib.closing(evdev.InputDevice(str(path))))
            # Or a keypad's keys would also be typed at the login prompt. Closing lets go.
            self._device.grab()
            codes = self._device.capabilities(absinfo=False).get(EV_ABS, [])
            ranges = {code: self._device.absinfo(code) for code in codes}
            self.axes: Mapping[int, tuple[int, int]] = {
                code: (info.min, info.max) for code, info in ranges.items()
            }
            stack.pop_all()

    def fileno(self) -> int:
        return int(self._device.fileno())

    def keys_down(self) -> set[str]:
        return {KEY_NAMES[code] for code in self._device.active_keys() if code in KEY_NAMES}

    def close(self) -> None:
        self._device.close()


class LinuxBus:
    """On any other system it finds nothing."""

    def __init__(self, root: Path | None = None) -> None:
        self._root = root or ROOT
        self._folder = self._root / "sys/class/input"
        self._known: tuple[list[str], list[Plugged]] = [], []

    def plugged(self) -> Sequence[Plugged]:
        try:
            # Each plugging gets an inputN of its own, so the same names mean the same devices.
            names = sorted(path.name for path in self._folder.iterdir())
        except OSError:
            return []
        if names != self._known[0]:
            self._known = names, sorted(self._group(names), key=port_order)
        return self._known[1]

    def open(self, device: Plugged, node: str) -> Node:
        return EvdevNode(self._root / "dev/input" / node)

    def light(self, device: Plugged, lamp: int, on: bool) -> None:
        for path in self.lamp_files(device, lamp):
            path.write_text("1" if on else "0")

    def lamp_files(self, device: Plugged, lamp: int) -> list[Path]:
        return list((self._folder / device.nodes[0] / "device/device/leds").glob(f"*::buzz{lamp}/brightness"))

    def _group(self, names: list[str]) -> Iterator[Plugged]:
        """A keypad often has a second stream, for its media keys."""
        devices: dict[str, Plugged] = {}
        for name in names:
            # It may be pulled out while it is being read.
            with contextlib.suppress(OSError, ValueError):
                if name.startswith("event") and (found := self._describe(name)):
                    first = devices.setdefault(found.port, replace(found, nodes=()))
                    kind = "keyboard" if found.kind == "keyboard" else first.kind
                    devices[found.port] = replace(first, kind=kind, nodes=(*first.nodes, name))
        yield from devices.values()

    def _describe(self, node: str) -> Plugged | None:
        folder = self._folder / node / "device"

        def read(name: str) -> str:
            return (folder / name).read_text(errors="replace").strip()

        if read("id/bustype") not in _USB_AND_BLUETOOTH:
            return None
        keys = _bits(read("capabilities/key"))
        ids, name = f"{read('id/vendor')}:{read('id/product')}", " ".join(read("name").split())
        interfaces = _USB_INTERFACE.findall(str(folder.resolve())) if read("id/bustype") == "0003" else []
        port = interfaces[-1] if interfaces else read("uniq") or read("phys").partition("/")[0] or node
        if ids in _BUZZ_IDS and KEY_CODES["BTN_TRIGGER_HAPPY20"] in keys:
            return Plugged(port, BUZZ, name, "buzz", (node,))
        # Some game pads have a keyboard's Back or Record key, but none has its letters, digits or Enter.
        if keys & _PAD_KEYS and not any(code <= KEY_CODES["KEY_KPENTER"] for code in keys):
            return Plugged(port, f"{ids} {name}", name, "pad", (node,))
        if any(is_keyboard_key(KEY_NAMES.get(code, "")) for code in keys):
            return Plugged(port, f"{ids} {name}", name, "keyboard", (node,))
        return None


def _bits(bitmap: str) -> set[int]:
    """sysfs prints words of the reading program's size in hex, the highest first."""
    size = 8 * struct.calcsize("l")
    words = [int(word, 16) for word in reversed(bitmap.split())]
    return {at * size + bit for at, word in enumerate(words) for bit in range(size) if word >> bit & 1}


def explain(device: Plugged, error: OSError) -> DeviceProblem:
    where = {"name": device.name, "port": device.port}
    if isinstance(error, PermissionError):
        return DeviceProblem(
            say("devices.usb-forbidden", **where), say("devices.join-group-fix", group="input")
        )
    reason = os.strerror(error.errno or 0)
    return DeviceProblem(say("devices.usb-closed", **where, error=reason), say("devices.usb-closed-fix"))
