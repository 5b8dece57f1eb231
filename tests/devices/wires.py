"""Devices on bad wires, for whole games: every frame is split, and noise comes between them."""

import math
import queue
import re
from types import SimpleNamespace

from companion.devices.leds.simulated import SimulatedWled
from companion.devices.readers import driver, models
from companion.devices.readers.simulated import SimulatedReader
from tests.support.served import wait_until

# What a UART makes of a short spike: a start bit, and then a line that is soon high again.
SPIKES = b"\x00\x80\xc0\xe0\xf0\xf8\xfc\xfe\xff"


class Cable:
    """A reader's cable. The driver's clock moves only when told, so a busy machine adds no pause."""

    def __init__(self, dev, monkeypatch, rng, chip=None):
        self.rng, self.now = rng, 0.0
        self._dev, self._plugs = dev, 0
        self._end = SimulatedReader(dev / "ttyACM0", chip)
        self._sent = self._read = self._passed_on = 0
        self._parser = None
        exchange = driver.exchange

        def watched(port, parser, *arguments):
            self._parser, self._passed_on = parser, self._read
            data, tags = exchange(port, parser, *arguments)
            self._read += len(data)
            return data, tags

        monkeypatch.setattr(driver, "exchange", watched)
        monkeypatch.setattr(driver, "time", SimpleNamespace(monotonic=lambda: self.now))

    def send(self, data):
        """In up to four pieces, each read by the driver before the next is sent."""
        cuts = sorted(self.rng.randint(0, len(data)) for _ in range(3))
        for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True):
            self._end.send(data[start:end])
            self._sent += end - start
            wait_until(lambda: self._passed_on == self._sent)

    def spikes(self):
        return bytes(self.rng.choices(SPIKES, k=self.rng.randint(0, 3)))

    def damaged(self, frame, code_at):
        """Cut short before its last byte of code, or with one byte of code struck."""
        at = self.rng.choice(code_at)
        return frame[:at] + self.rng.choice([b"", bytes([frame[at] ^ 0x80]) + frame[at + 1 :]])

    def unplug(self):
        self._end.unplug()

    def replug(self):
        self._plugs += 1
        self._end.replug(self._dev / f"ttyUSB{self._plugs}")

    def close(self):
        self._end.close()


class Talker(Cable):
    """A reader that sends `frame(tag)` unasked, `repeats` times for a card."""

    def __init__(self, dev, monkeypatch, rng, frame, repeats=1):
        super().__init__(dev, monkeypatch, rng)
        self._frame, self._repeats = frame, repeats

    def show(self, tag):
        for _ in range(self._repeats):
            self.send(self.spikes() + self._frame(tag))
        self._fall_silent()

    def _fall_silent(self):
        self.now += 1
        wait_until(lambda: self._parser.deadline == math.inf)

    def make_noise(self, tag):
        frame = self._frame(tag)
        start, end = re.search(" ?".join(tag).encode(), frame).span()
        for noise in (
            self.rng.randbytes(self.rng.choice([1, 9, 900])),
            self.damaged(frame, range(start, end)),
        ):
            self.send(noise)
            self._fall_silent()

    def start_to_show(self, tag):
        self.send(self._frame(tag)[:9])


class Pn532(Cable):
    """The chip's replies wait here, so that they too can be split and damaged."""

    def __init__(self, dev, monkeypatch, rng):
        self._chip, self._replies, self._rest = models.Pn532Chip(), queue.SimpleQueue(), 0
        super().__init__(dev, monkeypatch, rng, chip=self)

    def answer(self, data):
        if reply := self._chip.answer(data):
            self._replies.put(reply)
        return b""

    def lose_power(self):
        self._chip.lose_power()
        self._rest = 0

    def show(self, tag):
        for card in (tag, tag, None):
            self.send(self.spikes() + self._poll(card))

    def make_noise(self, tag):
        reply = self._poll(tag)
        start = reply.index(bytes.fromhex(tag))
        self.send(self.rng.randbytes(300) + self.damaged(reply, range(start, start + len(tag) // 2)))
        self._rest = 1

    def start_to_show(self, tag):
        self.send(self._poll(tag)[:20])

    def _poll(self, card):
        """The reply to the next InListPassiveTarget. Any setting up before it is answered."""
        self._chip.card = card
        self.now += self._rest
        self._rest = 0.06
        while b"\xd5\x4b" not in (reply := self._replies.get(timeout=60)):
            self.send(reply)
        return reply


class SpiLeds:
    """A `spidev.SpiDev` and its strip, which reads the wire without the companion's decoders."""

    mode = max_speed_hz = None

    def __init__(self, read):
        self._read, self._wire, self._plugged = read, None, True

    def close(self):
        pass

    def writebytes2(self, data):
        if self._plugged:
            self._wire = bytes(data)

    def unplug(self):
        self._plugged, self._wire = False, None

    def replug(self):
        self._plugged = True

    def colours(self):
        return self._read(self._wire, self.max_speed_hz) if self._wire else []


def ws2812(wire, hertz):
    """A pulse over 500 ns is a 1. Green comes first."""
    pulses = re.findall("1+", "".join(f"{byte:08b}" for byte in wire))
    bits = "".join(str(int(len(pulse) / hertz > 500e-9)) for pulse in pulses)
    grb = int(bits, 2).to_bytes(len(bits) // 8)
    return list(zip(grb[1::3], grb[0::3], grb[2::3], strict=True))


def apa102(wire, _hertz):
    leds = re.fullmatch(rb"\x00{4}((?:\xff...)+)\x00{4,}", wire, re.DOTALL)[1]
    return list(zip(leds[3::4], leds[2::4], leds[1::4], strict=True))


class Wled(SimulatedWled):
    def unplug(self):
        super().unplug()
        self._shown = b""

    def colours(self):
        return [tuple(bytes.fromhex(pixel[1:])) for pixel in self.pixels()]
