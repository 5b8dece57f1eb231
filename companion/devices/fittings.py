"""What a table's settings and wiring say that it has, whether or not it is running."""

from pathlib import Path

from companion.config import Config
from companion.devices.buttons.wiring import expects_pins, pins_in_use
from companion.devices.device import DeviceProblem
from companion.devices.readers.driver import usb_ports
from companion.devices.usb.bus import BUZZ
from companion.devices.usb.wiring import PAGE, load_usb_wiring
from companion.panel import BUTTONS, SLOTS, Fittings


def fittings(config: Config, data_dir: Path, *, simulated_reader: bool = False) -> Fittings:
    try:
        usb, pins = load_usb_wiring(data_dir), pins_in_use(config, data_dir)
    except DeviceProblem:
        return Fittings()
    named = config.reader.is_wanted
    reader = config.reader.port != "none" and bool(named or simulated_reader or usb.scanner or usb_ports())
    if any(place.model == BUZZ for place in usb.places()):
        return Fittings("buzzers", reader)
    plugged = [name for name, keys in usb.keys.items() if any(key.model != PAGE for key in keys)]
    # Beside USB buttons, the default pins are more likely unused than wired.
    wired = pins if expects_pins(config, data_dir) or not plugged else {}
    keys = {BUTTONS[name].key for name in (*plugged, *wired)}
    if "next" in keys:
        return Fittings("five-a-seat", reader)
    return Fittings("three-a-seat" if keys.isdisjoint(SLOTS) else "with-slots", reader)
