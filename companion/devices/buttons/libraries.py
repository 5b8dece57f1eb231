"""Chooses the library that the pins are read through. Mock pins are never among the choices."""

import contextlib
import importlib.util
import os
import select
import socket
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from companion.config import Buttons
from companion.devices.device import Absent, DeviceProblem
from companion.language.message import Message, say

DEV = Path("/dev")

# The header's chip on a Pi 5, a Pi 4 and all earlier models. Its number varies with the kernel.
_HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")

OnEdge = Callable[[bool], None]


class PinLibrary(Protocol):
    description: Message

    def open(self, pin: int, on_edge: OnEdge) -> bool:
        """Pulls the pin up and watches it, with no debouncing. Gives whether its button is down."""

    def close(self) -> None: ...


class Gpiozero:
    def __init__(self, factory: Any, description: Message) -> None:
        self.description = description
        self._factory = factory
        self._inputs: list[Any] = []

    def open(self, pin: int, on_edge: OnEdge) -> bool:
        from gpiozero import DigitalInputDevice

        # Not Button, which runs a thread for each pin. No bounce_time, which delays and drops presses.
        button = DigitalInputDevice(pin, pull_up=True, pin_factory=self._factory)
        self._inputs.append(button)
        button.when_activated = lambda: on_edge(True)
        button.when_deactivated = lambda: on_edge(False)
        return bool(button.is_active)

    def close(self) -> None:
        while self._inputs:
            button = self._inputs.pop()
            # gpiozero leaves lgpio's callback in place when it closes a pin.
            button.pin.when_changed = None
            button.close()
        self._factory.close()


class Gpiod:
    """Sleeps until the kernel has an edge, where lgpio looks over a thousand times a second."""

    def __init__(self, gpiod: Any, number: int) -> None:
        self.description = say("devices.gpiod", chip=str(number))
        self._gpiod, line = gpiod, gpiod.line
        self._settings = gpiod.LineSettings(
            direction=line.Direction.INPUT, bias=line.Bias.PULL_UP, edge_detection=line.Edge.BOTH
        )
        self._chip = gpiod.Chip(str(DEV / f"gpiochip{number}"))
        self._requests: dict[Any, OnEdge] = {}
        self._waker, self._wake_end = socket.socketpair()
        self._thread = threading.Thread(target=self._watch, name="pins", daemon=True)
        self._thread.start()

    def open(self, pin: int, on_edge: OnEdge) -> bool:
        # A request for each pin, so that one that is taken does not cost the others.
        request = self._chip.request_lines({pin: self._settings}, consumer="table-companion")
        self._requests[request] = on_edge
        self._wake_end.send(b"!")
        return bool(request.get_value(pin) == self._gpiod.line.Value.INACTIVE)

    def close(self) -> None:
        self._wake_end.close()
        self._thread.join()
        self._waker.close()
        for request in self._requests:
            request.release()
        self._chip.close()

    def _watch(self) -> None:
        while True:
            ready: list[Any] = select.select([self._waker, *self._requests.copy()], [], [])[0]
            if self._waker in ready and not self._waker.recv(4096):
                return
            for request in filter(self._requests.__contains__, ready):
                for event in request.read_edge_events():
                    self._requests[request](event.event_type == event.Type.FALLING_EDGE)


def open_library(settings: Buttons) -> PinLibrary:
    openers = {"gpiod": _open_gpiod, "lgpio": _open_lgpio, "rpi-gpio": _open_rpi_gpio}
    causes, broken = [], False
    for name in openers if settings.driver == "auto" else [settings.driver]:
        try:
            return openers[name](settings)
        except DeviceProblem:
            raise
        except ModuleNotFoundError:
            causes.append(say("devices.library-missing", library=name))
        except Exception as error:
            # A RuntimeError is how RPi.GPIO says that this is not a Pi.
            broken |= not isinstance(error, RuntimeError)
            causes.append(say("devices.library-says", library=name, error=str(error).rstrip(".!")))
    problem = DeviceProblem if broken else Absent
    raise problem(say("devices.no-pin-library", causes=causes), say("devices.no-pin-library-fix"))


def _import(module: str) -> Any:
    # Importing lgpio, which may also stand behind RPi.GPIO, makes and opens a pipe in the working
    # folder. That folder may be read-only, and two programs that share one would clash over the pipe.
    if "lgpio" not in sys.modules and importlib.util.find_spec("lgpio"):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            importlib.import_module("lgpio")
    return importlib.import_module(module)


def _open_gpiod(settings: Buttons) -> PinLibrary:
    # Version 1, which Bookworm ships, is another library under the same name, and lacks this module.
    importlib.import_module("gpiod.line")
    gpiod = importlib.import_module("gpiod")

    def label(chip: int) -> str:
        with gpiod.Chip(str(DEV / f"gpiochip{chip}")) as opened:
            return str(opened.get_info().label)

    return _on_header(settings, label, OSError, lambda chip: Gpiod(gpiod, chip))


def _open_lgpio(settings: Buttons) -> PinLibrary:
    lgpio = _import("lgpio")
    from gpiozero.pins.lgpio import LGPIOFactory

    def label(chip: int) -> str:
        handle = lgpio.gpiochip_open(chip)
        try:
            _status, _lines, _name, text = lgpio.gpio_get_chip_info(handle)
            return str(text)
        finally:
            lgpio.gpiochip_close(handle)

    def open_chip(chip: int) -> PinLibrary:
        factory = LGPIOFactory(chip=chip)
        return Gpiozero(factory, say("devices.lgpio", chip=str(factory.chip)))

    return _on_header(settings, label, lgpio.error, open_chip)


def _on_header(
    settings: Buttons,
    label: Callable[[int], str],
    error_type: type[Exception],
    open_chip: Callable[[int], PinLibrary],
) -> PinLibrary:
    chip = _header_chip(label, error_type) if settings.chip is None else settings.chip
    try:
        return open_chip(chip)
    except error_type as error:
        raise DeviceProblem(
            say("devices.chip-closed", chip=str(chip), error=str(error)), say("devices.chip-closed-fix")
        ) from error


def _header_chip(label: Callable[[int], str], error_type: type[Exception]) -> int:
    nodes = sorted(DEV.glob("gpiochip[0-9]*"))
    for node in nodes:
        chip = int(node.name.removeprefix("gpiochip"))
        with contextlib.suppress(error_type):
            if label(chip) in _HEADER_LABELS:
                return chip
    if not all(os.access(node, os.R_OK | os.W_OK) for node in nodes):
        raise DeviceProblem(say("devices.pins-forbidden"), say("devices.join-group-fix", group="gpio"))
    raise Absent(say("devices.no-header"), say("devices.no-header-fix"))


def _open_rpi_gpio(_settings: Buttons) -> PinLibrary:
    _import("RPi.GPIO")
    from gpiozero.pins.rpigpio import RPiGPIOFactory

    return Gpiozero(RPiGPIOFactory(), say("devices.rpi-gpio"))
