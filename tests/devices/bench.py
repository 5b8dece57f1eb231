"""Fixtures that stand a scratch folder in for /dev and /sys, so that no test meets a real device."""

import sys
from types import SimpleNamespace

import gpiozero.pins.local
import pytest

from companion.config_file import load_config
from companion.devices import device
from companion.devices.buttons import libraries
from companion.devices.fitted import Devices
from companion.devices.leds import strip
from companion.devices.readers import driver
from companion.devices.readers.simulated import SimulatedReader
from companion.devices.usb import bus
from companion.devices.usb import driver as usb_driver
from tests.devices.far_ends import Gpiod, Heard, Lgpio, RpiGpio, Spidev
from tests.devices.usb.linux import Linux

__all__ = ["dev", "gpiod", "heard", "lgpio", "linux", "plug_in", "rpi_gpio", "spidev", "start"]

ZERO_2_W = 0x902120


@pytest.fixture(autouse=True)
def dev(tmp_path, monkeypatch):
    folder = tmp_path / "dev"
    folder.mkdir()
    monkeypatch.setattr(libraries, "DEV", folder)
    monkeypatch.setattr(driver, "DEV", folder)
    monkeypatch.setattr(bus, "ROOT", tmp_path)
    monkeypatch.setattr(usb_driver, "LOOK_SECONDS", 0.02)
    monkeypatch.setattr(strip, "BUFFER_SIZE_FILE", tmp_path / "bufsiz")
    monkeypatch.setattr(device, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(gpiozero.pins.local, "get_pi_revision", lambda: ZERO_2_W)
    for module in ("evdev", "gpiod", "gpiod.line", "lgpio", "RPi", "RPi.GPIO", "spidev"):
        monkeypatch.setitem(sys.modules, module, None)
    yield folder
    for module in ("gpiozero.pins.lgpio", "gpiozero.pins.rpigpio"):
        sys.modules.pop(module, None)


@pytest.fixture
def lgpio(dev, monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", Lgpio(dev))
    return sys.modules["lgpio"]


@pytest.fixture
def gpiod(dev, monkeypatch):
    monkeypatch.setitem(sys.modules, "gpiod", Gpiod(dev))
    monkeypatch.setitem(sys.modules, "gpiod.line", Gpiod.line)
    return sys.modules["gpiod"]


@pytest.fixture
def linux(dev, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "evdev", Linux(tmp_path))
    return sys.modules["evdev"]


@pytest.fixture
def rpi_gpio(dev, monkeypatch):
    gpio = RpiGpio()
    monkeypatch.setitem(sys.modules, "RPi", SimpleNamespace(GPIO=gpio))
    monkeypatch.setitem(sys.modules, "RPi.GPIO", gpio)
    return gpio


@pytest.fixture
def spidev(dev, monkeypatch):
    monkeypatch.setitem(sys.modules, "spidev", Spidev())
    return sys.modules["spidev"]


@pytest.fixture
def heard():
    return Heard()


@pytest.fixture
def plug_in(dev):
    readers = []

    def plug_in(name="ttyACM0", chip=None):
        readers.append(SimulatedReader(dev / name, chip))
        return readers[-1]

    yield plug_in
    for reader in readers:
        reader.close()


@pytest.fixture
def start(dev, tmp_path, heard):
    """Starts a rig from a config's text. The devices that it names are real."""
    fitted = []

    def start(text="", *, simulate=True, before=lambda devices: None):
        path = tmp_path / "config.toml"
        path.write_text(text)
        fitted.append(Devices(load_config(path), heard, simulate=simulate, data_dir=tmp_path / "data"))
        before(fitted[-1])
        fitted[-1].start()
        return fitted[-1]

    yield start
    for devices in fitted:
        devices.close()
