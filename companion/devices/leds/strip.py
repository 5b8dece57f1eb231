"""What the LED driver asks of a strip, and the parts that SPI strips share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from companion.devices.device import Absent, DeviceProblem
from companion.language.message import Message, Text, say

BUFFER_SIZE_FILE = Path("/sys/module/spidev/parameters/bufsiz")


class Strip(Protocol):
    description: Message
    fault_seconds: float  # How long after a frame the news of its loss may come.

    def show(self, rgb: bytes) -> None: ...

    def close(self) -> None: ...


class SpiChip(Protocol):
    """A kind of LED. Each is a module with these names."""

    NAME: str
    ORDER: str
    SPEED_HZ: int
    NEEDS_ONE_TRANSFER: bool

    def encode(self, rgb: bytes, order: str) -> bytes: ...

    def decode(self, data: bytes, order: str) -> bytes: ...


def reorder(pixels: bytes, source: str, target: str) -> bytearray:
    """From one order of colours, such as "rgb", to another."""
    result = bytearray(len(pixels))
    for position, colour in enumerate(target):
        result[position::3] = pixels[source.index(colour) :: 3]
    return result


def open_spidev(device: str) -> Any:
    try:
        import spidev
    except ImportError:
        raise Absent(say("devices.no-spidev"), say("devices.no-spidev-fix")) from None
    numbers = re.fullmatch(r"spidev(\d+)\.(\d+)", Path(device).name)
    if numbers is None:
        raise DeviceProblem(say("devices.not-spi", path=device), say("devices.not-spi-fix"))
    spi = spidev.SpiDev()
    try:
        spi.open(int(numbers[1]), int(numbers[2]))
    except FileNotFoundError:
        raise Absent(say("devices.spi-off", path=device), say("devices.spi-off-fix")) from None
    except PermissionError:
        raise DeviceProblem(
            say("devices.forbidden", path=device), say("devices.join-group-fix", group="spi")
        ) from None
    return spi


def check_buffer(chip: SpiChip, pixel_count: int) -> int | None:
    """The size of spidev's buffer, where it matters and is known.

    spidev silently splits a larger frame, and the strip would take the gap for the frame's end.
    """
    if not chip.NEEDS_ONE_TRANSFER or not BUFFER_SIZE_FILE.exists():
        return None
    needed = len(chip.encode(bytes(3 * pixel_count), chip.ORDER))
    size = int(BUFFER_SIZE_FILE.read_text())
    if needed > size:
        raise DeviceProblem(
            say("devices.spi-buffer", leds=pixel_count, needed=needed, size=size),
            say("devices.spi-buffer-fix"),
        )
    return size


class SpiStrip:
    fault_seconds = 0.0

    def __init__(self, spi: Any, chip: SpiChip, order: str | None, where: Text) -> None:
        self.description = say("devices.strip", chip=chip.NAME, where=where)
        self._spi = spi
        self._encode: Callable[[bytes, str], bytes] = chip.encode
        self._order = order or chip.ORDER
        spi.mode = 0
        spi.max_speed_hz = chip.SPEED_HZ

    def show(self, rgb: bytes) -> None:
        self._spi.writebytes2(self._encode(rgb, self._order))

    def close(self) -> None:
        self._spi.close()
