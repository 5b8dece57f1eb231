"""A scratch /sys with USB devices in it, and an evdev whose devices are pipes of input events."""

import errno
import itertools
import os
import shutil
from types import SimpleNamespace

from companion.devices.usb.events import EV_KEY, report
from companion.devices.usb.keys import KEY_CODES

MODELS = {
    "buzz": ("054c", "0002", "Logitech Logitech Buzz(tm) Controller V1", range(0x2C0, 0x2D4)),
    "encoder": ("0079", "0006", "DragonRise Inc.   Generic   USB  Joystick  ", range(0x120, 0x12C)),
    "keypad": ("04d9", "1203", "HID 04d9:1203", range(1, 128)),
    "scanner": ("28e9", "0380", "BF SCAN SCAN KEYBOARD", range(1, 128)),
    "office": ("413c", "2101", "Dell Dell Smart Card Reader Keyboard", range(1, 128)),
    "mouse": ("046d", "c077", "Logitech USB Optical Mouse", range(0x110, 0x113)),
}


class Gadget:
    def __init__(self, folder, entry):
        self.folder, self.entry = folder, entry
        self.held, self.refusal, self.pipe, self.grabbed = set(), None, None, False

    def send(self, data):
        os.write(self.pipe, data)

    def key(self, key, down):
        (self.held.add if down else self.held.discard)(KEY_CODES[key])
        if self.pipe:
            self.send(report(EV_KEY, KEY_CODES[key], down))

    def lamps(self):
        return [path.read_text() for path in sorted(self.folder.glob("leds/*/brightness"))]

    def unplug(self):
        shutil.rmtree(self.entry)
        shutil.rmtree(self.folder)
        self.let_go()

    def let_go(self):
        pipe, self.pipe, self.grabbed = self.pipe, None, False
        if pipe:
            os.close(pipe)


class Linux:
    """Also stands in for the evdev module."""

    def __init__(self, root):
        self._root, self._numbers, self._gadgets = root, itertools.count(), {}

    def plug(self, port, model, held=(), refusal=None):
        vendor, product, name, codes = MODELS[model]
        number, bits = next(self._numbers), sum(1 << code for code in codes)
        hid = f"0003:{vendor.upper()}:{product.upper()}.{number:04X}"
        folder = self._root / f"sys/devices/platform/soc/3f980000.usb/usb1/1-1/{port}/{port}:1.0/{hid}"
        words = [f"{bits >> shift & (1 << 64) - 1:x}" for shift in range(0, bits.bit_length(), 64)]
        files = {
            "id/bustype": "0003",
            "id/vendor": vendor,
            "id/product": product,
            "name": name,
            "capabilities/key": " ".join(reversed(words)),
        }
        files = {f"input/input{number}/{path}": text for path, text in files.items()}
        files |= {f"leds/{hid}::buzz{lamp}/brightness": "0" for lamp in range(1, 5) if model == "buzz"}
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text if "leds" in path else text + "\n")
        (folder / f"input/input{number}/device").symlink_to(folder)
        draft, entry = self._root / "plugging", self._root / f"sys/class/input/event{number}"
        gadget = self._gadgets[entry.name] = Gadget(folder, entry)
        gadget.held, gadget.refusal = {KEY_CODES[key] for key in held}, refusal
        draft.mkdir()
        (draft / "device").symlink_to(folder / f"input/input{number}")
        entry.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(entry)
        return gadget

    def InputDevice(self, path):
        gadget = self._gadgets[path.rpartition("/")[2]]
        if gadget.refusal or not gadget.entry.exists():
            raise OSError(gadget.refusal or errno.ENODEV, "refused")
        near_end, gadget.pipe = os.pipe()

        def close():
            os.close(near_end)
            gadget.let_go()

        return SimpleNamespace(
            fileno=lambda: near_end,
            grab=lambda: setattr(gadget, "grabbed", True),
            capabilities=lambda absinfo: {3: [0, 1]},
            absinfo=lambda code: SimpleNamespace(min=0, max=255),
            active_keys=lambda: sorted(gadget.held),
            close=close,
        )
