"""The config file: its keys, their defaults, and a plain sentence for every fault in it."""

import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_type_hints

import msgspec
from msgspec import Meta, Struct

from companion import panel
from companion.board import NARROWEST_PANEL, PANEL_ROWS, Board, Show, is_panel, proposed_show
from companion.errors import Malformed
from companion.language.message import Text, say
from companion.panel import Segment

MAX_FILE_BYTES = 64_000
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
_UART_PINS = (14, 15)
_UART_PORTS = ("/dev/serial0", "/dev/ttyAMA0", "/dev/ttyS0")
_SERIAL_PORTS = ["serial/by-id/*", "ttyACM*", "ttyUSB*", "serial0", "ttyAMA0"]  # In /dev.
_LANES = [panel.lane_name(track, seat) for track in panel.TRACKS for seat in panel.SEATS]
_SEGMENTS = [*panel.SEGMENT_LENGTHS, *_LANES]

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
        Meta(description="config.wants-segments", extra={"names": _SEGMENTS}),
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
    def on_spi(self) -> bool:
        return self.driver not in ("wled", "none")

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
        spi = _spi_pins(self.leds.device) if self.leds.on_spi else []
        uart = _UART_PINS if self.reader.on_header else ()
        return {
            **dict.fromkeys(spi, say("config.owner-spi", device=self.leds.device)),
            **dict.fromkeys(uart, say("config.owner-uart", port=self.reader.port)),
        }


_SECTIONS: dict[str, type[Struct]] = {"buttons": Buttons, "reader": Reader, "leds": Leds}
_SERVE_OPTIONS = {
    "host": "set the address that the table listens on",
    "port": "set the port that the table listens on",
    "data": "set the folder that the table saves in",
    "simulate": "simulate the whole table",
}


def load_config(path: Path | None) -> Config:
    if path is None:
        return Config()
    try:
        return convert_config(parse_toml(read_text(path)))
    except Malformed as fault:
        raise Malformed(say("config.in-file", path=str(path), fault=fault.said)) from None


def check_pins(pins: Iterable[tuple[str, int]], config: Config) -> None:
    """Raises Malformed unless each button is known, and each of its pins is usable and its own."""
    reserved = config.reserved_pins()
    users: dict[int, str] = {}
    for name, pin in pins:
        check_names([name], panel.BUTTONS, "buttons.pins.")
        if type(pin) is not int or pin not in GPIOS:
            raise _cannot_be(f"buttons.pins.{name}", pin, say("config.wants-pin"))
        if pin in reserved:
            raise Malformed(say("config.pin-reserved", button=name, pin=pin, owner=reserved[pin]))
        if pin in users:
            raise Malformed(say("config.pin-shared", first=users[pin], second=name, pin=pin))
        users[pin] = name


def _spi_pins(device: str) -> list[int]:
    """An overlay that gives a chip select also takes those before it."""
    numbers = re.fullmatch(r"spidev(\d{1,9})\.(\d{1,9})", Path(device).name)
    return [
        pin
        for bus, shared, selects in _SPI_BUSES
        if numbers and bus == int(numbers[1])
        for pin in (*shared, *selects[: int(numbers[2]) + 1])
    ]


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Malformed(say("config.unreadable", why=error.strerror)) from None
    if len(content) > MAX_FILE_BYTES:
        raise Malformed(say("config.too-large", kilobytes=MAX_FILE_BYTES // 1000))
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Malformed(say("config.not-utf-8")) from None


def parse_toml(text: str) -> dict[str, Any]:
    # tomllib's time and memory grow with the square of a dotted key's depth.
    if any(line.count(".") > 200 for line in text.split("\n")):
        raise Malformed(say("config.too-many-dots"))
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Malformed(say("config.too-deep")) from None
    except ValueError as error:
        raise Malformed(say("config.not-toml", why=str(error))) from None


def convert_config(document: dict[str, Any]) -> Config:
    values = _values(document, Config, "")
    real = frozenset(name for name in _SECTIONS if name in values and not values[name].simulate)
    config = Config(**values, real_devices=real)
    if config.host_key and config.host_key.upper() == (config.table_code or "").upper():
        raise Malformed(say("config.key-is-code"))
    if config.buttons.driver != "none":
        check_pins((config.buttons.pins or DEFAULT_PINS).items(), config)
    _check_reader(config)
    _check_leds(config.leds)
    return config


def keys_of(section: type[Struct]) -> list[str]:
    return [key for key in section.__struct_fields__ if key != "real_devices"]


def _values(table: dict[str, Any], section: type[Struct], prefix: str) -> dict[str, Any]:
    hints, values = get_type_hints(section, include_extras=True), {}
    for key, value in table.items():
        if key not in keys_of(section):
            _refuse_misplaced(key, prefix)
            check_names([key], keys_of(section), prefix)
        if prefix + key in _SECTIONS:
            if not isinstance(value, dict):
                raise Malformed(say("config.is-section", key=key))
            values[key] = _SECTIONS[key](**_values(value, _SECTIONS[key], f"{key}."))
            continue
        # The entries of these two are read one by one, so that the fault can be named.
        if key == "pins" and isinstance(value, dict):
            value = _pins(value)
        if key == "segments" and isinstance(value, dict):
            value = _segments(value)
        values[key] = _value(prefix + key, value, hints[key], _wanted(hints[key]))
    return values


def _pins(table: dict[str, Any]) -> dict[str, int]:
    check_names(table, panel.BUTTONS, "buttons.pins.")
    pins = {
        name: _value(f"buttons.pins.{name}", pin, int, say("config.wants-pin")) for name, pin in table.items()
    }
    check_pins(pins.items(), Config(leds=Leds(driver="none")))
    return pins


def _segments(table: dict[str, Any]) -> dict[str, Segment]:
    check_names(table, _SEGMENTS, "leds.segments.")
    segments = {}
    for name, segment in table.items():
        if isinstance(segment, dict):
            check_names(segment, keys_of(Segment), f"leds.segments.{name}.")
        segments[name] = _value(f"leds.segments.{name}", segment, Segment, say("config.wants-segment"))
    return segments


def _wanted(hint: Any) -> Text:
    parts = get_args(hint)
    if isinstance(parts[-1], Meta):
        return say(str(parts[-1].description))
    choices = get_args(parts[0]) or parts
    return say("config.wants-one-of", choices=", ".join(_shown(choice) for choice in choices))


def _value(key: str, value: object, hint: Any, wanted: Text) -> Any:
    """A number in quotes, or a choice in capitals, can mean only one thing."""
    for spelling in (value, value.lower()) if isinstance(value, str) else (value,):
        with suppress(msgspec.ValidationError):
            return msgspec.convert(spelling, hint, strict=False)
    raise _cannot_be(key, value, wanted)


def _cannot_be(key: str, value: object, wanted: Text) -> Malformed:
    if key in ("table_code", "host_key"):  # These messages end up in logs.
        kind = "secret"
    elif isinstance(value, int) and value.bit_length() > 64:
        kind = "large"
    elif isinstance(value, dict | list):
        kind = "table" if isinstance(value, dict) else "list"
    else:
        return Malformed(say("config.cannot-be", key=key, value=_shown(value), wanted=wanted))
    return Malformed(say(f"config.cannot-be-{kind}", key=key, wanted=wanted))


def _refuse_misplaced(key: str, prefix: str) -> None:
    homes = [f"under [{name}]" for name, section in _SECTIONS.items() if key in keys_of(section)]
    if key in panel.BUTTONS:
        homes.append("under [buttons.pins]")
    if key in keys_of(Config):
        homes.append("to the top of the file, above every [section]")
    where = " or ".join(homes)
    if not prefix and key in _SERVE_OPTIONS:
        raise Malformed(
            f"{key} is in the wrong place. To {_SERVE_OPTIONS[key]}, remove it and run "
            f"companion serve --{key}." + (f" Otherwise move it {where}." if homes else "")
        )
    if homes:
        raise Malformed(f"{prefix}{key} is in the wrong place. Move it {where}.")


def check_names(names: Iterable[str], known: Iterable[str], prefix: str) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            import difflib

            short = re.sub(r"[^\w.-]", "?", name[:40])
            if close := difflib.get_close_matches(short.lower(), known, n=1):
                raise Malformed(say("config.misspelt", key=prefix + short, meant=close[0]))
            raise Malformed(say("config.unknown", key=prefix + short, known=", ".join(known)))


def check_board(leds: Leds) -> None:
    if leds.count is None:
        raise Malformed(say("lights.no-count"))
    if leds.segments:
        raise Malformed(say("lights.count-and-segments"))
    if leds.show == "digits" and not is_panel(leds.count):
        raise Malformed(say("lights.no-panel", rows=PANEL_ROWS, columns=NARROWEST_PANEL))


def _check_reader(config: Config) -> None:
    reader, leds = config.reader, config.leds
    if reader.port not in ("auto", "none") and reader.port.startswith("/") == (reader.protocol == "keyboard"):
        raise Malformed(say("devices.wrong-kind-of-port"))
    shared = [pin for pin in _UART_PINS if reader.on_header and leds.on_spi and pin in _spi_pins(leds.device)]
    if shared:
        raise Malformed(say("devices.spi-meets-uart", device=leds.device, port=reader.port, pin=shared[0]))


def _check_leds(leds: Leds) -> None:
    if leds.count or leds.show:
        check_board(leds)
    if leds.driver == "wled" and leds.host is None:
        raise Malformed(say("config.no-wled-host"))
    segments = sorted(leds.layout().items(), key=lambda item: item[1].first)
    for name, segment in segments:
        if segment.first < 0 or segment.count < 1 or segment.first + segment.count > MAX_PIXELS:
            raise Malformed(say("config.off-the-strip", name=name, last=str(MAX_PIXELS - 1)))
    for (name, segment), (next_name, following) in pairwise(segments):
        end = segment.first + segment.count
        if following.first < end:
            raise Malformed(
                say("config.overlap", first=name, second=next_name, pixel=str(following.first), end=str(end))
            )
    # A dark LED draws about 1 mA, so no dimming could keep a smaller limit.
    least = 2 * leds.pixel_count()
    if leds.driver != "none" and leds.max_milliamps < least:
        raise Malformed(say("config.too-little-current", leds=leds.pixel_count(), least=str(least)))


def _shown(value: object) -> str:
    return (str(value) if isinstance(value, float) else msgspec.json.encode(value).decode())[:60]
