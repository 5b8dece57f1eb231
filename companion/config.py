"""The config file: its keys, their defaults, and a plain sentence for every fault in it."""

import difflib
import re
import tomllib
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_type_hints

import msgspec
from msgspec import Meta, Struct

from companion import panel
from companion.errors import Malformed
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
_LANES = [panel.lane_name(track, seat) for track in panel.TRACKS for seat in panel.SEATS]

# Each description completes the sentence "Set it to ...".
_HostName = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,63}(\.[A-Za-z0-9_-]{1,63})*\Z", max_length=253)]
_Host = Annotated[
    _HostName | None, Meta(description='a host name or IPv4 address alone, such as "192.168.1.50"')
]
_Switch = Annotated[bool, Meta(description="true or false")]
_ONE_LINE = r"\A[^\x00-\x1f]+\Z"


class Buttons(Struct, frozen=True):
    driver: Literal["auto", "lgpio", "rpi-gpio", "none"] = "auto"
    chip: Annotated[
        Annotated[int, Meta(ge=0, le=999)] | None, Meta(description="the N of /dev/gpiochipN")
    ] = None
    pins: Annotated[dict[str, int] | None, Meta(description="BCM numbers, such as undo = 1")] = None
    simulate: _Switch = False


class Reader(Struct, frozen=True):
    port: Annotated[
        str,
        Meta(
            pattern=r"\A(auto|none|/[^\x00-\x1f]+)\Z",
            description='"auto", "none" or a full path, such as "/dev/ttyACM0"',
        ),
    ] = "auto"
    protocol: Literal["lines", "rdm6300", "pn532"] = "lines"
    baud: Annotated[
        Annotated[int, Meta(ge=300, le=4_000_000)] | None, Meta(description="a speed such as 9600")
    ] = None
    simulate: _Switch = False

    @property
    def on_header(self) -> bool:
        return self.port in _UART_PORTS


class Leds(Struct, frozen=True):
    driver: Literal["ws2812", "apa102", "sk9822", "wled", "none"] = "ws2812"
    device: Annotated[str, Meta(pattern=_ONE_LINE, description='a path such as "/dev/spidev0.0"')] = (
        "/dev/spidev0.0"
    )
    order: Literal["rgb", "rbg", "grb", "gbr", "brg", "bgr"] | None = None
    host: _Host = None
    port: Annotated[int, Meta(ge=1, le=65535, description="a port from 1 to 65535")] = 4048
    brightness: Annotated[float, Meta(gt=0, le=1, description="a number above 0 and up to 1")] = 0.3
    max_milliamps: Annotated[
        int, Meta(ge=100, le=100_000, description="what the LED supply can spare, from 100 to 100000")
    ] = 1000
    segments: Annotated[
        dict[str, Segment] | None,
        Meta(description="lines such as vp = { first = 0, count = 60, reverse = false }"),
    ] = None
    simulate: _Switch = False

    @property
    def on_spi(self) -> bool:
        return self.driver not in ("wled", "none")

    def layout(self) -> dict[str, Segment]:
        return dict(self.segments or panel.default_segments())

    def pixel_count(self) -> int:
        return max(segment.first + segment.count for segment in self.layout().values())


class Config(Struct, frozen=True):
    table_code: Annotated[
        Annotated[str, Meta(pattern=r"\A[A-Za-z0-9]{4,32}\Z")] | None,
        Meta(description="4 to 32 letters and digits, in quotes"),
    ] = None
    address: _Host = None
    shutdown_command: Annotated[
        list[Annotated[str, Meta(pattern=_ONE_LINE)]],
        Meta(description='a list of words, such as ["systemctl", "poweroff"]'),
    ] = []
    buttons: Buttons = Buttons()
    reader: Reader = Reader()
    leds: Leds = Leds()
    # Not a key: the devices that the file names, which stay real when the rest are simulated.
    real_devices: frozenset[str] = frozenset()

    def reserved_pins(self) -> dict[int, str]:
        """The pins that no button may use, each with its owner."""
        spi = _spi_pins(self.leds.device) if self.leds.on_spi else []
        uart = _UART_PINS if self.reader.on_header else ()
        return {
            **dict.fromkeys(spi, f"SPI, for the LEDs on {self.leds.device}"),
            **dict.fromkeys(uart, f"the UART, for the reader on {self.reader.port}"),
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
        return _convert(_read(path))
    except Malformed as fault:
        raise Malformed(f"{path}: {fault.message}") from None


def check_pins(pins: dict[str, int], config: Config) -> None:
    """Raises Malformed unless each button is known and has a usable pin to itself."""
    _check_names(pins, panel.BUTTONS, "buttons.pins.")
    reserved = config.reserved_pins()
    users: dict[int, str] = {}
    for name, pin in pins.items():
        if type(pin) is not int or pin not in GPIOS:
            raise Malformed(
                f"buttons.pins.{name} cannot be {_shown(pin)}. Set it to a BCM number from 0 to 27, "
                "which is the GPIO number and not the position on the header."
            )
        if pin in reserved:
            raise Malformed(
                f"The button {name} is on GPIO{pin}, which belongs to {reserved[pin]}. "
                "List your buttons under [buttons.pins], with that one on a free pin."
            )
        if pin in users:
            raise Malformed(
                f"The buttons {users[pin]} and {name} are both on GPIO{pin}. Give each a pin of its own."
            )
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


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Malformed(f"{error.strerror}. Check the path, and that this user may read it.") from None
    if len(content) > MAX_FILE_BYTES:
        raise Malformed(
            f"A config is at most {MAX_FILE_BYTES // 1000} kB. Check that this is the right file."
        )
    try:
        text = content.decode("utf-8-sig")
        # tomllib's time and memory grow with the square of a dotted key's depth.
        if any(line.count(".") > 200 for line in text.split("\n")):
            raise Malformed("A line has over 200 dots, and no key is nested so deeply. Shorten it.")
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise Malformed("The file is not UTF-8 text. Save it again as plain text in UTF-8.") from None
    except RecursionError:
        raise Malformed("Its brackets are nested too deeply. Check that this is the right file.") from None
    except ValueError as error:
        raise Malformed(
            f"This is not valid TOML: {error}. Correct that line; text goes in straight quotes, "
            'as in port = "auto".'
        ) from None


def _convert(document: dict[str, Any]) -> Config:
    named = [name for name in _SECTIONS if name in document]
    for name in named:
        if not isinstance(document[name], dict):
            raise Malformed(f"{name} is a section. Write [{name}] on a line, with its keys below it.")
        _check_keys(document[name], _SECTIONS[name], f"{name}.")
    _check_keys(document, Config, "")
    real = [name for name in named if not document[name].get("simulate")]
    config = msgspec.convert({**document, "real_devices": real}, Config)
    if config.buttons.driver != "none":
        check_pins(config.buttons.pins or DEFAULT_PINS, config)
    _check_leds(config.leds)
    return config


def _keys(section: type[Struct]) -> list[str]:
    return [key for key in section.__struct_fields__ if key != "real_devices"]


def _check_keys(table: dict[str, Any], section: type[Struct], prefix: str) -> None:
    hints = get_type_hints(section, include_extras=True)
    for key, value in table.items():
        if key not in _keys(section):
            _refuse_misplaced(key, prefix)
            _check_names([key], _keys(section), prefix)
        # The entries of these two are checked one by one, so that the fault can be named.
        if key == "pins" and isinstance(value, dict):
            check_pins(value, Config(leds=Leds(driver="none")))
        if key == "segments" and isinstance(value, dict):
            _check_names(value, [*panel.SEGMENT_LENGTHS, *_LANES], "leds.segments.")
            for name, segment in value.items():
                if isinstance(segment, dict):
                    _check_names(segment, _keys(Segment), f"leds.segments.{name}.")
                _check_value(
                    f"leds.segments.{name}", segment, Segment, "{ first = 0, count = 8 } or the like"
                )
        _check_value(prefix + key, value, hints[key], _wanted(hints[key]))


def _wanted(hint: Any) -> str:
    parts = get_args(hint)
    if not parts:
        return "a section"
    if isinstance(parts[-1], Meta):
        return str(parts[-1].description)
    return "one of " + ", ".join(f'"{choice}"' for choice in get_args(parts[0]) or parts)


def _check_value(key: str, value: object, hint: Any, wanted: str) -> None:
    try:
        msgspec.convert(value, hint)
    except msgspec.ValidationError:
        # The table code is a secret, and these messages end up in logs.
        shown = "that" if key == "table_code" else _shown(value)
        raise Malformed(f"{key} cannot be {shown}. Set it to {wanted}.") from None


def _refuse_misplaced(key: str, prefix: str) -> None:
    homes = [f"under [{name}]" for name, section in _SECTIONS.items() if key in _keys(section)]
    if key in panel.BUTTONS:
        homes.append("under [buttons.pins]")
    if key in _keys(Config):
        homes.append("to the top of the file, above every [section]")
    if not prefix and key in _SERVE_OPTIONS:
        otherwise = f" Otherwise move it {' or '.join(homes)}." if homes else ""
        raise Malformed(
            f"{key} is in the wrong place. To {_SERVE_OPTIONS[key]}, remove it and run "
            f"companion serve --{key}.{otherwise}"
        )
    if homes:
        raise Malformed(f"{prefix}{key} is in the wrong place. Move it {' or '.join(homes)}.")


def _check_names(names: Iterable[str], known: Iterable[str], prefix: str) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            short = re.sub(r"[^\w.-]", "?", name[:40])
            close = difflib.get_close_matches(short.lower(), known, n=1)
            advice = f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(known)}."
            raise Malformed(f"{prefix}{short} is not a known key. {advice}")


def _check_leds(leds: Leds) -> None:
    if leds.driver == "wled" and leds.host is None:
        raise Malformed("leds.host is missing. Set it to the WLED controller's address.")
    segments = sorted(leds.layout().items(), key=lambda item: item[1].first)
    for name, segment in segments:
        if segment.first < 0 or segment.count < 1 or segment.first + segment.count > MAX_PIXELS:
            raise Malformed(
                f"leds.segments.{name} is not on the strip. "
                f"Give it a count of 1 or more, within pixels 0 to {MAX_PIXELS - 1}."
            )
    for (name, segment), (next_name, following) in pairwise(segments):
        end = segment.first + segment.count
        if following.first < end:
            raise Malformed(
                f"leds.segments.{name} and leds.segments.{next_name} both use pixel {following.first}. "
                f"Start {next_name} at {end} or later, or shorten {name}."
            )
    # A dark LED draws about 1 mA, so no dimming could keep a smaller limit.
    least = 2 * leds.pixel_count()
    if leds.driver != "none" and leds.max_milliamps < least:
        raise Malformed(
            f"leds.max_milliamps is too low to light {leds.pixel_count()} LEDs. "
            f"Set it to {least} or more, if the supply can give that."
        )


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "that table" if isinstance(value, dict) else "that list"
    if isinstance(value, int) and value.bit_length() > 64:
        return "so large a number"
    return (str(value) if isinstance(value, float) else msgspec.json.encode(value).decode())[:60]
