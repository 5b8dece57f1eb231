"""Stand-ins for the C libraries under gpiozero and the LEDs, and a listener that remembers."""

import errno
import os
import time
from types import SimpleNamespace

from companion.devices.leds.simulated import SimulatedLeds
from companion.language.catalogue import words
from tests.support.served import wait_until


class Heard:
    def __init__(self):
        self.edges, self.stuck_buttons, self.scans, self.statuses = [], [], [], []
        self.raw = b""
        self.problems, self.unfitted = {}, {}
        self.doubts, self.buzzer_seats, self.playing = [], [], False

    def edge(self, name, down):
        self.edges.append((name, down))

    def stuck(self, name):
        self.stuck_buttons.append(name)

    def scan(self, tag):
        self.scans.append(tag)

    def doubtful_scan(self, tag, whole):
        self.doubts.append(tag)

    def reader_bytes(self, data):
        self.raw += data

    def device_status(self, device, problem, unfitted=False):
        self.unfitted[device] = unfitted
        problem = problem and words(problem)
        self.statuses.append((device, problem))
        self.problems[device] = problem

    def buzzers(self, seats):
        self.buzzer_seats = seats

    def is_playing(self):
        return self.playing

    def problem(self, device):
        wait_until(lambda: self.problems.get(device))
        return self.problems[device]

    def recovery(self, device):
        wait_until(lambda: self.problems[device] is None)


class Header:
    """Pins with buttons to ground. A pin that is not pulled up reads low, and gives no edges."""

    def __init__(self):
        self.held, self.busy, self.pulled_up = set(), set(), set()
        self.callbacks = {}

    def level(self, pin):
        return int(pin in self.pulled_up and pin not in self.held)

    def set(self, pin, down):
        (self.held.add if down else self.held.discard)(pin)
        if pin in self.pulled_up:
            for callback in list(self.callbacks.get(pin, [])):
                callback()

    def _pull(self, pin, up):
        (self.pulled_up.add if up else self.pulled_up.discard)(pin)

    def watched(self):
        return {pin for pin, callbacks in list(self.callbacks.items()) if callbacks}


class Lgpio(Header):
    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3

    class error(Exception):
        def __str__(self):
            return repr(self.args[0])

    def __init__(self, dev):
        super().__init__()
        self.dev = dev
        self.handles = []
        self.debounce = {}
        self.fit_chips({0: "pinctrl-bcm2835"})

    def fit_chips(self, labels):
        self.labels = labels
        for node in self.dev.glob("gpiochip*"):
            node.unlink()
        for chip in labels:
            (self.dev / f"gpiochip{chip}").touch()

    def gpiochip_open(self, chip):
        if chip not in self.labels:
            raise self.error("can not open gpiochip")
        self.handles.append(chip << 16)
        return chip << 16

    def gpiochip_close(self, handle):
        self.handles.remove(handle)

    def gpio_get_chip_info(self, handle):
        return [0, 54, f"gpiochip{handle >> 16}", self.labels[handle >> 16]]

    def gpio_claim_input(self, handle, pin, flags=0):
        assert handle in self.handles
        if pin in self.busy:
            raise self.error("GPIO busy")
        self._pull(pin, flags & self.SET_PULL_UP)

    def gpio_claim_output(self, handle, pin):
        raise AssertionError("driving a pin that a button grounds would short it")

    def gpio_claim_alert(self, handle, pin, edges, flags=0):
        assert edges == self.BOTH_EDGES
        self.gpio_claim_input(handle, pin, flags)

    def gpio_free(self, handle, pin):
        self._pull(pin, False)

    def gpio_get_mode(self, handle, pin):
        return self.SET_PULL_UP if pin in self.pulled_up else self.SET_PULL_NONE

    def gpio_read(self, handle, pin):
        return self.level(pin)

    def gpio_set_debounce_micros(self, handle, pin, micros):
        self.debounce[pin] = micros

    def callback(self, handle, pin, edges, function):
        def call():
            function(handle >> 16, pin, self.level(pin), time.monotonic_ns())

        self.callbacks.setdefault(pin, []).append(call)
        return SimpleNamespace(cancel=lambda: self.callbacks[pin].remove(call))


class RpiGpio(Header):
    OUT, IN, BCM, UNKNOWN = 0, 1, 11, -1
    PUD_OFF, PUD_DOWN, PUD_UP = 20, 21, 22
    RISING, FALLING, BOTH = 31, 32, 33
    SERIAL, SPI, I2C, HARD_PWM = 40, 41, 42, 43
    new_kernel = False

    def setmode(self, mode):
        assert mode == self.BCM

    def setwarnings(self, on):
        pass

    def setup(self, pin, direction, pull):
        assert direction == self.IN
        self._pull(pin, pull == self.PUD_UP)

    def gpio_function(self, pin):
        return self.IN

    def input(self, pin):
        return self.level(pin)

    def add_event_detect(self, pin, edges, callback, bouncetime):
        # -666 is the library's own mark for "no debouncing".
        assert (edges, bouncetime) == (self.BOTH, -666)
        if self.new_kernel or self.callbacks.get(pin):
            raise RuntimeError("Failed to add edge detection")
        self.callbacks[pin] = [lambda: callback(pin)]

    def remove_event_detect(self, pin):
        self.callbacks.pop(pin, None)

    def cleanup(self, pin=None):
        for each in list(self.pulled_up) if pin is None else [pin]:
            self._pull(each, False)
            self.remove_event_detect(each)


class Spidev:
    """The module. Put the strip that is wired to it in `strip`; `refusal` is an errno for open()."""

    def __init__(self):
        self.strip = SimulatedLeds(193)
        self.refusal = None
        self.opened = None

    def SpiDev(self):
        self.strip.open = self._open
        return self.strip

    def _open(self, bus, device):
        if self.refusal:
            raise OSError(self.refusal, errno.errorcode[self.refusal])
        self.opened = bus, device


class Gpiod(Header):
    """Version 2 of libgpiod's bindings. A request is readable while it has edges waiting."""

    line = SimpleNamespace(
        Direction=SimpleNamespace(INPUT="in"),
        Bias=SimpleNamespace(PULL_UP="up"),
        Edge=SimpleNamespace(BOTH="both"),
        Value=SimpleNamespace(INACTIVE=0),
    )
    LineSettings = SimpleNamespace

    def __init__(self, dev):
        super().__init__()
        (dev / "gpiochip0").touch()

    def Chip(self, path):
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    close = __exit__

    def get_info(self):
        return SimpleNamespace(label="pinctrl-bcm2835")

    def request_lines(self, config, consumer):
        ((pin, settings),) = config.items()
        assert vars(settings) == {"direction": "in", "bias": "up", "edge_detection": "both"}
        if pin in self.busy:
            raise OSError(errno.EBUSY, "Device or resource busy")
        self._pull(pin, True)
        return _LineRequest(self, pin)


class _LineRequest:
    def __init__(self, header, pin):
        self._header, self._pin, self.get_value = header, pin, header.level
        self._near_end, self._far_end = os.pipe()
        header.callbacks[pin] = [lambda: os.write(self._far_end, bytes([header.level(pin)]))]

    def fileno(self):
        return self._near_end

    def read_edge_events(self):
        kinds = SimpleNamespace(FALLING_EDGE=0)
        return [SimpleNamespace(event_type=level, Type=kinds) for level in os.read(self._near_end, 64)]

    def release(self):
        del self._header.callbacks[self._pin]
        os.close(self._near_end)
        os.close(self._far_end)
