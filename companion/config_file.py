"""Reads the config file and checks it, with a plain sentence for every fault in it."""

import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args, get_type_hints

import msgspec
from msgspec import Meta, Struct

from companion import panel
from companion.board import NARROWEST_PANEL, PANEL_ROWS, is_panel
from companion.config import (
    DEFAULT_PINS,
    GPIOS,
    MAX_PIXELS,
    SEGMENTS,
    UART_PINS,
    Buttons,
    Config,
    Leds,
    Reader,
    keys_of,
    spi_pins,
)
from companion.errors import Malformed
from companion.language.message import Text, say
from companion.panel import Segment

MAX_FILE_BYTES = 64_000

_SECTIONS: dict[str, type[Struct]] = {"buttons": Buttons, "reader": Reader, "leds": Leds}
_SERVE_OPTIONS = ("host", "port", "data", "simulate")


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
    check_names(table, SEGMENTS, "leds.segments.")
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
    sections = {name: keys_of(section) for name, section in _SECTIONS.items()} | {
        "buttons.pins": [*panel.BUTTONS]
    }
    places = [say("config.place-under", section=name) for name, keys in sections.items() if key in keys]
    if key in keys_of(Config):
        places.append(say("config.place-top"))
    where = (
        reduce(lambda one, other: say("config.place-either", first=one, second=other), places)
        if places
        else None
    )
    if not prefix and key in _SERVE_OPTIONS:
        raise Malformed(say("config.option-or-misplaced" if where else "config.option", key=key, where=where))
    if where:
        raise Malformed(say("config.misplaced", key=prefix + key, where=where))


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
    shared = [pin for pin in UART_PINS if reader.on_header and leds.on_spi and pin in spi_pins(leds.device)]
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
    if leds.driver != "none" and leds.milliamps < least:
        raise Malformed(say("config.too-little-current", leds=leds.pixel_count(), least=str(least)))


def _shown(value: object) -> str:
    return (str(value) if isinstance(value, float) else msgspec.json.encode(value).decode())[:60]
