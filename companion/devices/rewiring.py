"""The owner's changes to the wiring. Each is checked whole, then saved, and only then applied."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from companion.devices.buttons.driver import Pins
from companion.devices.buttons.router import Input, Key
from companion.devices.buttons.wiring import as_lists, check_wiring, save_pins
from companion.devices.fitted import Devices
from companion.devices.usb.bus import BUZZ
from companion.devices.usb.keys import checked_key, is_keyboard_key
from companion.devices.usb.wiring import PAGE, Keys, UsbWiring, place_of
from companion.errors import Forbidden, Malformed, NotFound, Refusal, Unavailable
from companion.language.message import say
from companion.panel import BUTTONS


def replace_pins(devices: Devices, pins: dict[str, int]) -> None:
    if not pins:
        raise Malformed(say("devices.wiring-empty"))
    _check_pins(devices, as_lists(pins))
    _use_pins(devices, as_lists(pins))


def set_inputs(devices: Devices, named: Mapping[str, Sequence[Input]], *, by_owner: bool) -> None:
    """The buttons that are not named stay as they are. Only the owner may assign a keyboard."""
    if named.keys() - BUTTONS.keys():
        raise Malformed(say("devices.no-such-button", buttons=", ".join(BUTTONS)))
    before = devices.pins.pins if devices.pins else {}
    pins = {**before, **{name: [pin for pin in each if isinstance(pin, int)] for name, each in named.items()}}
    pins = {name: list(dict.fromkeys(each)) for name, each in pins.items() if each}
    if pins != before:
        _check_pins(devices, pins)
    keys = {
        name: list(dict.fromkeys(_checked(devices, key, by_owner) for key in each if isinstance(key, Key)))
        for name, each in named.items()
    }
    _refuse_shared_keys(devices.usb.wiring, keys)
    with _saving():
        devices.usb.change(lambda wiring: wiring.with_keys(keys))
    if pins != before:
        _use_pins(devices, pins)


def choose_scanner(devices: Devices, port: str) -> None:
    if devices.config.reader.port != "auto":
        raise Refusal("set-in-config", say("devices.scanner-in-config"))
    device = next(
        (each for each in devices.usb_devices() if (each.port, each.kind) == (port, "keyboard")), None
    )
    if device is None:
        raise NotFound(say("devices.no-keyboard-there", port=port))
    if devices.usb.wiring.buttons_of(place_of(device)):
        raise Refusal("has-buttons", say("devices.scanner-has-buttons", port=port))
    with _saving():
        devices.usb.change(lambda wiring: replace(wiring, scanner=place_of(device)))
    devices.scanner_changed()


def forget(devices: Devices, port: str, model: str | None = None) -> None:
    """Whatever was wired to that port, or only that model's wiring, plugged in or not."""
    scanner = devices.usb.wiring.scanner
    with _saving():
        devices.usb.change(lambda wiring: wiring.without(port, model).with_buzzers_of(devices.usb_devices()))
    if scanner != devices.usb.wiring.scanner:
        devices.scanner_changed()


def _checked(devices: Devices, key: Key, by_owner: bool) -> Key:
    """With the model of the device that is on its port, or else that was last there."""
    name, wiring = checked_key(key.key), devices.usb.wiring
    device = next((each for each in devices.usb_devices() if each.port == key.usb), None)
    if device and devices.is_scanner(device):
        raise Malformed(say("devices.key-of-scanner", port=key.usb))
    last = [place.model for place in wiring.places() if place.usb == key.usb]
    if key.model in last:
        model = key.model
    elif device:
        model = device.model
    else:
        model = last[0] if last else None
    checked = Key(key.usb, name, model)
    assigned = wiring.buttons_of(place_of(checked))
    keyboard = device.kind == "keyboard" if device and device.model == model else is_keyboard_key(name)
    if keyboard and not (by_owner or (assigned and model) or any(map(is_keyboard_key, assigned))):
        raise Forbidden(say("devices.keyboard-needs-host"))
    return checked


def _refuse_shared_keys(wiring: UsbWiring, named: Keys) -> None:
    """The keys that a Buzz! set or a page starts with are only a proposal, and give way."""
    users = {
        key: name
        for name, keys in wiring.keys.items()
        for key in keys
        if name not in named and key.model not in (BUZZ, PAGE)
    }
    for name, keys in named.items():
        for key in keys:
            if users.setdefault(key, name) != name:
                raise Malformed(
                    say("devices.key-twice", first=users[key], second=name, key=key.key, port=key.usb)
                )


def _check_pins(devices: Devices, pins: Pins) -> None:
    if devices.pins is None:
        raise Malformed(say("devices.pins-off"))
    check_wiring(pins, devices.config)


def _use_pins(devices: Devices, pins: Pins) -> None:
    assert devices.pins
    with _saving():
        save_pins(pins, devices.config, devices.data_dir)
    devices.pins.wire(pins)


@contextmanager
def _saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable("not-saved", say("devices.wiring-not-saved", error=error.strerror)) from error
