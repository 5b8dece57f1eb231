import errno
import math
import re
import socket
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.config import Leds
from companion.devices.leds import apa102, driver, power, strip, wled, ws2812
from companion.devices.leds.simulated import SimulatedLeds, SimulatedWled
from tests.support.served import wait_until

frames = st.lists(st.binary(min_size=3, max_size=3), min_size=1, max_size=40).map(b"".join)

TWO_BRIGHT_LEDS = "[leds]\nbrightness = 1\nsegments.vp = { first = 0, count = 2 }\n"
PIXELS = ["#ff8001", "#0000ff"]


def still(now):
    return b"\xff\x80\x01\x00\x00\xff", math.inf


@pytest.fixture(autouse=True)
def quick_repaints(monkeypatch):
    assert driver.REPAINT_SECONDS < 1
    monkeypatch.setattr(driver, "REPAINT_SECONDS", 0.05)


@pytest.mark.parametrize("core_mhz", [200, 250, 400, 500])
def test_ws2812_pulses_keep_to_the_datasheet_at_each_core_clock(core_mhz):
    """The highs are what both the WS2812B and its version 5 allow. The lows are version 5's."""
    divisor = 2 * math.ceil(core_mhz * 1e6 / ws2812.SPEED_HZ / 2)
    nanoseconds = 1000 * divisor / core_mhz
    wire = "".join(f"{byte:08b}" for byte in ws2812.encode(b"\x12\x34\x56"))
    pulses = [(len(high) * nanoseconds, len(low) * nanoseconds) for high, low in re.findall("(1+)(0+)", wire)]

    assert "".join("1" if high > 500 else "0" for high, _ in pulses) == f"{0x341256:024b}"
    assert all(250 <= high <= 380 or 650 <= high <= 950 for high, _ in pulses)
    assert all(580 <= low <= 1000 for _, low in pulses[:-1])
    assert min(pulses[-1][1], wire.index("1") * nanoseconds) > 280_000


def test_an_apa102_frame_has_its_start_markers_and_enough_clocks():
    assert apa102.encode(b"\x01\x02\x03" * 17) == bytes(4) + b"\xff\x03\x02\x01" * 17 + bytes(6)


def test_ddp_packets_split_at_480_leds_and_only_the_last_shows():
    assert wled.packets(b"\xff\x00\x00", 0) == [bytes.fromhex("41 01 0B 01 00000000 0003 FF0000")]
    headers = [packet[:10].hex(" ") for packet in wled.packets(bytes(1500), 14)]
    assert headers == ["40 0f 0b 01 00 00 00 00 05 a0", "41 01 0b 01 00 00 05 a0 00 3c"]


@given(frames, st.sampled_from([ws2812, apa102]), st.permutations("rgb").map("".join))
def test_a_strip_shows_what_was_encoded(rgb, chip, order):
    assert chip.decode(chip.encode(rgb, order), order) == rgb
    with pytest.raises(ValueError, match="not a whole"):
        chip.decode(chip.encode(rgb, order)[:-1], order)


@given(frames, st.integers(1, 50), st.floats(0.0001, 1), st.integers(0, 5000), st.sampled_from([60, 80]))
def test_dimming_keeps_to_the_current_and_puts_nothing_out(pattern, repeats, brightness, spare, white):
    rgb = pattern * repeats
    budget = 2 * len(rgb) // 3 + spare
    dimmed = power.limit(rgb, brightness, budget, white)

    assert power.milliamps(dimmed, white) <= budget
    assert all(bool(a) == bool(b) and b <= max(1, a * brightness) for a, b in zip(rgb, dimmed, strict=True))


@pytest.mark.parametrize(
    ("name", "chip", "colour_milliamps"),
    [("ws2812", ws2812, 20), ("sk9822", apa102, 20), ("apa102", apa102, 26.5)],
)
def test_full_white_draws_under_an_amp_by_the_datasheet(start, spidev, name, chip, colour_milliamps):
    spidev.strip = SimulatedLeds(193, chip)
    devices = start(f'[leds]\ndriver = "{name}"')
    devices.play(lambda now: (b"\xff" * 579, math.inf))
    wait_until(lambda: spidev.strip.pixels()[0] != "#000000")
    shown = bytes.fromhex("".join(spidev.strip.pixels()).replace("#", ""))
    assert 850 < 193 + sum(shown) / 255 * colour_milliamps <= 1000


@pytest.mark.parametrize(
    ("setting", "chip", "order"),
    [("", ws2812, "grb"), ('order = "rgb"', ws2812, "rgb"), ('driver = "sk9822"', apa102, "bgr")],
)
def test_an_spi_strip_is_lit_and_goes_dark_at_the_end(start, spidev, setting, chip, order):
    spidev.strip = SimulatedLeds(2, chip, order)
    devices = start(TWO_BRIGHT_LEDS + setting)
    devices.play(still)
    wait_until(lambda: spidev.strip.pixels() == PIXELS)
    devices.close()

    assert (spidev.opened, spidev.strip.mode, spidev.strip.max_speed_hz) == ((0, 0), 0, chip.SPEED_HZ)
    wait_until(lambda: spidev.strip.pixels() == ["#000000"] * 2)


def test_a_corrupt_frame_is_repainted(start, spidev):
    start(TWO_BRIGHT_LEDS).play(still)
    wait_until(lambda: spidev.strip.pixels() == PIXELS)
    spidev.strip.last_transfer = ws2812.encode(b"\xff" * 6)
    wait_until(lambda: spidev.strip.pixels() == PIXELS)


def test_a_new_animation_and_its_changes_do_not_wait_for_a_repaint(start, spidev, monkeypatch):
    monkeypatch.setattr(driver, "REPAINT_SECONDS", 3600)
    devices = start(TWO_BRIGHT_LEDS)
    wait_until(lambda: spidev.opened)
    steps = iter([lambda now: (b"\x01", now + 0.02), still])
    devices.play(lambda now: next(steps, still)(now))
    wait_until(lambda: spidev.strip.pixels() == PIXELS)


@pytest.mark.parametrize(("refusal", "advice"), [(errno.ENOENT, "spi0-1cs"), (errno.EACCES, "spi group")])
def test_a_refused_bus_is_named_and_retried(start, heard, spidev, refusal, advice):
    spidev.refusal = refusal
    start(TWO_BRIGHT_LEDS).play(still)
    assert advice in heard.problem("leds")
    spidev.refusal = None
    heard.recovery("leds")
    assert spidev.strip.pixels() == PIXELS


def test_a_missing_library_is_named(start, heard):
    start(TWO_BRIGHT_LEDS)
    assert "python3-spidev" in heard.problem("leds")


def test_a_frame_is_never_split_across_transfers(start, heard, spidev):
    strip.BUFFER_SIZE_FILE.write_text("4096\n")
    start("[leds.segments]\nvp = { first = 0, count = 400 }")
    assert "spidev.bufsiz=32768" in heard.problem("leds")
    assert spidev.opened is None


def test_failing_writes_and_a_failing_animation_are_survived(start, heard, spidev):
    spidev.strip.failing = True
    devices = start(TWO_BRIGHT_LEDS)
    assert "cannot be written" in heard.problem("leds")
    spidev.strip.failing = False
    heard.recovery("leds")
    devices.play(lambda now: 1 / 0)
    assert "ZeroDivisionError" in heard.problem("leds")
    devices.play(still)
    heard.recovery("leds")
    assert spidev.strip.pixels() == PIXELS


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems tell without being asked.")
def test_linux_is_asked_to_tell_of_a_controller_that_is_off():
    with (
        closing(SimulatedWled(2)) as controller,
        closing(wled.WledStrip(controller.host, controller.port)) as to,
    ):
        assert to._socket.getsockopt(socket.IPPROTO_IP, wled.IP_RECVERR)


def test_a_controller_that_stays_off_is_never_said_to_work_again(heard, monkeypatch):
    """Each frame takes a second, and Linux gives up on the first after three."""
    frames = []

    class Off(wled.WledStrip):
        def show(self, rgb):
            frames.append(self)
            if frames.count(self) > 4:
                raise self._unreachable(OSError(errno.EHOSTUNREACH, "No route to host"))

    monkeypatch.setattr(driver, "time", SimpleNamespace(monotonic=lambda: len(frames)))
    with (
        closing(SimulatedWled(2)) as controller,
        closing(driver.LedDriver(Leds(), lambda: Off(controller.host, controller.port), heard)) as leds,
    ):
        leds.start()
        wait_until(lambda: len(set(frames)) >= 3)
    assert len(heard.statuses) == 1
    assert "No route to host" in heard.problem("leds")


def test_wled_is_lit_over_udp_and_found_again(start, heard, monkeypatch):
    monkeypatch.setattr(wled.WledStrip, "fault_seconds", 0.025)
    with closing(SimulatedWled(2)) as controller:
        devices = start(
            TWO_BRIGHT_LEDS + f'driver = "wled"\nhost = "{controller.host}"\nport = {controller.port}'
        )
        devices.play(still)
        wait_until(lambda: controller.pixels() == PIXELS)
        controller.unplug()
        assert "cannot be reached" in heard.problem("leds")
        controller.replug()
        devices.play(lambda now: (b"\x00\xff\x00", math.inf))
        heard.recovery("leds")
        wait_until(lambda: controller.pixels() == ["#00ff00", "#000000"])
        devices.close()
