"""The config's keys and their defaults. config_file.py reads and checks them."""

import re
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from companion import panel
from companion.board import Board, Show, proposed_show
from companion.language.message import Text, say
from companion.panel import Segment

MAX_PIXELS = 2000
GPIOS = range(28)

# The reference build, as BCM numbers in the order of panel.WIRED_BUTTONS.
DEFAULT_PINS: dict[str, int] = dict(
    zip(
        panel.WIRED_BUTTONS,
        (4, 17, 27, 18, 23, 24, 5, 6, 13, 12, 16, 20, 19, 26, 21, 22, 25, 7, 2, 3, 14, 15, 9, 0, 1),
        strict=True,
    )
)

# For each bus, its data and clock pins, then its chip selects in order.
_SPI_BUSES = (
    (0, (10, 11), (8, 7)),  # The no_miso option frees GPIO9.
    (1, (19, 20, 21), (18, 17, 16)),
    (2, (1, 2, 3), (0, 24)),
    # Bus 3 is on the first pins on a Pi 4 and the second on a Pi 5, and a config does not say which.
    (3, (1, 2, 3), (0, 24)),
    (3, (5, 6, 7), (4, 25)),
    (4, (5, 6, 7), (4, 25)),
    (5, (13, 14, 15), (12, 26)),
    (6, (19, 20, 21), (18, 27)),
)
UART_PINS = (14, 15)
_UART_PORTS = ("/dev/serial0", "/dev/ttyAMA0", "/dev/ttyS0")
_SERIAL_PORTS = ["serial/by-id/*", "ttyACM*", "ttyUSB*", "serial0", "ttyAMA0"]  # In /dev.
_LANES = [panel.lane_name(track, seat) for track in panel.TRACKS for seat in panel.SEATS]
SEGMENTS = [*panel.SEGMENT_LENGTHS, *_LANES]

# Each description is a message that completes "Set it to ...". Each `extra` is for host/fields.py.
_HostName = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,63}(\.[A-Za-z0-9_-]{1,63})*\Z", max_length=253)]
_Host = Annotated[_HostName | None, Meta(description="config.wants-host")]
_Switch = Annotated[bool, Meta(description="config.wants-switch")]
_ONE_LINE = r"\A[^\x00-\x1f]+\Z"


class Buttons(Struct, frozen=True):
    driver: Literal["auto", "gpiod", "lgpio", "rpi-gpio", "none"] = "auto"
    chip: Annotated[Annotated[int, Meta(ge=0, le=999)] | None, Meta(description="config.wants-chip")] = None
    pins: Annotated[
        dict[str, int] | None,
        Meta(description="config.wants-pins", extra={"names": list(panel.BUTTONS), "between_games": True}),
    ] = None
    simulate: _Switch = False

    @property
    def wants_pins(self) -> bool:
        """Whether the owner asked for pins, rather than leaving the defaults."""
        return self.driver not in ("auto", "none") or bool(self.pins) or self.chip is not None


KeyboardLayout = Literal["auto", "us", "de", "fr"]


class Reader(Struct, frozen=True):
    port: Annotated[
        str,
        Meta(
            pattern=r"\A(auto|none|/[^\x00-\x1f]+|\d{1,3}-[\d.]{1,20})\Z",
            description="config.wants-reader-port",
            extra={"words": ["auto", "none"], "found": _SERIAL_PORTS, "usb": True},
        ),
    ] = "auto"
    protocol: Literal["lines", "rdm6300", "pn532", "keyboard"] = "lines"
    layout: KeyboardLayout = "auto"
    baud: Annotated[
        Annotated[int, Meta(ge=300, le=4_000_000)] | None, Meta(description="config.wants-baud")
    ] = None
    simulate: _Switch = False

    @property
    def is_wanted(self) -> bool:
        """Whether the owner set anything for a reader, rather than leaving the defaults."""
        return self != Reader()

    @property
    def on_header(self) -> bool:
        return self.port in _UART_PORTS


class Leds(Struct, frozen=True):
    driver: Literal["ws2812", "apa102", "sk9822", "wled", "none"] = "ws2812"
    device: Annotated[
        str,
        Meta(
            pattern=_ONE_LINE,
            description="config.wants-spi",
            extra={"words": ["/dev/spidev0.0"], "found": ["spidev[0-6].*"]},
        ),
    ] = "/dev/spidev0.0"
    order: Literal["rgb", "rbg", "grb", "gbr", "brg", "bgr"] | None = None
    host: _Host = None
    port: Annotated[int, Meta(ge=1, le=65535, description="config.wants-port")] = 4048
    brightness: Annotated[float, Meta(gt=0, le=1, description="config.wants-brightness")] = 0.3
    max_milliamps: Annotated[int, Meta(ge=100, le=100_000, description="config.wants-milliamps")] = 1000
    segments: Annotated[
        dict[str, Segment] | None,
        Meta(description="config.wants-segments", extra={"names": SEGMENTS}),
    ] = None
    count: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_PIXELS)] | None, Meta(description="lights.wants-count")
    ] = None
    show: Show | None = None
    reverse: _Switch = False
    upside_down: _Switch = False
    by_rows: _Switch = False
    simulate: _Switch = False

    @property
    def is_wanted(self) -> bool:
        return self != Leds()

    @property
    def on_spi(self) -> bool:
        return self.driver not in ("wled", "none")

    @property
    def milliamps(self) -> int:
        """The limit in force. WLED has its own supply and limit, so our default must not black it out."""
        if self.driver == "wled" and self.count and self.max_milliamps == Leds().max_milliamps:
            return max(self.max_milliamps, 4 * self.count)
        return self.max_milliamps

    @property
    def board(self) -> Board | None:
        if self.count is None:
            return None
        show = self.show or proposed_show(self.count)
        return Board(self.count, show, self.reverse, self.upside_down, self.by_rows)

    def layout(self) -> dict[str, Segment]:
        return self.board.segments() if self.board else dict(self.segments or panel.default_segments())

    def pixel_count(self) -> int:
        return max(segment.first + segment.count for segment in self.layout().values())


class Config(Struct, frozen=True):
    table_code: Annotated[
        Annotated[str, Meta(pattern=r"\A[A-Za-z0-9]{4,32}\Z")] | None,
        Meta(description="config.wants-table-code", extra={"secret": True}),
    ] = None
    host_key: Annotated[
        Annotated[str, Meta(pattern=r"\A[!-~]{4,128}\Z")] | None,
        Meta(description="config.wants-host-key", extra={"secret": True, "file_only": True}),
    ] = None
    address: _Host = None
    shutdown_command: Annotated[
        list[Annotated[str, Meta(pattern=_ONE_LINE)]],
        Meta(description="config.wants-command", extra={"file_only": True}),
    ] = []
    buttons: Buttons = Buttons()
    reader: Reader = Reader()
    leds: Leds = Leds()
    # Not a key: the devices that the file names, which stay real when the rest are simulated.
    real_devices: frozenset[str] = frozenset()

    def reserved_pins(self) -> dict[int, Text]:
        """The pins that no button may use, each with its owner."""
        spi = spi_pins(self.leds.device) if self.leds.on_spi else []
        uart = UART_PINS if self.reader.on_header else ()
        return {
            **dict.fromkeys(spi, say("config.owner-spi", device=self.leds.device)),
            **dict.fromkeys(uart, say("config.owner-uart", port=self.reader.port)),
        }


def keys_of(section: type[Struct]) -> list[str]:
    return [key for key in section.__struct_fields__ if key != "real_devices"]


def spi_pins(device: str) -> list[int]:
    """An overlay that gives a chip select also takes those before it."""
    numbers = re.fullmatch(r"spidev(\d{1,9})\.(\d{1,9})", Path(device).name)
    return [
        pin
        for bus, shared, selects in _SPI_BUSES
        if numbers and bus == int(numbers[1])
        for pin in (*shared, *selects[: int(numbers[2]) + 1])
    ]
