import os
import random
from types import SimpleNamespace

import pytest

from companion.devices.usb.events import EV_ABS, EV_KEY, EV_SYN, EVENT, SYN_DROPPED, KeyDecoder, report
from companion.devices.usb.keys import AXIS_NAMES, KEY_NAMES


def decoder(down=()):
    return KeyDecoder({0: (0, 255), 2: (0, 255), 0x10: (-1, 1)}, lambda: set(down))


@pytest.fixture
def evdev(monkeypatch):
    monkeypatch.undo()
    import evdev

    return evdev


def test_every_name_is_the_one_in_the_kernels_headers(evdev):
    named = {name: code for code, name in (*KEY_NAMES.items(), *AXIS_NAMES.items()) if "#" not in name}
    assert len(named) > 250
    assert {name: evdev.ecodes.ecodes[name] for name in named} == named


def test_evdev_reads_our_bytes_as_the_event_that_we_mean(evdev):
    near_end, far_end = os.pipe()
    os.write(far_end, report(EV_KEY, 0x2C0, 1))
    events = list(evdev.eventio.EventIO.read(SimpleNamespace(fd=near_end)))
    os.close(near_end)
    os.close(far_end)
    assert [(each.type, each.code, each.value) for each in events] == [(1, 0x2C0, 1), (0, 0, 0)]


def test_auto_repeat_is_not_a_press():
    data = b"".join(report(EV_KEY, 30, value) for value in (1, 2, 2, 0, 2))
    assert decoder().feed(data) == [("KEY_A", True), ("KEY_A", False)]


def test_after_an_overflow_the_keys_are_read_again():
    down = {"KEY_A"}
    keys = decoder(down)
    down.symmetric_difference_update({"KEY_A", "KEY_S"})
    data = EVENT.pack(0, 0, EV_SYN, SYN_DROPPED, 0) + report(EV_KEY, 32, 1)
    assert keys.feed(data) == [("KEY_A", False), ("KEY_S", True)]


def test_a_stick_is_four_keys_and_does_not_chatter_at_its_threshold():
    keys = decoder()
    moved = [keys.feed(report(EV_ABS, 0, value)) for value in (128, 210, 200, 210, 0, 127)]
    assert moved == [
        [],
        [("ABS_X+", True)],
        [],
        [],
        [("ABS_X-", True), ("ABS_X+", False)],
        [("ABS_X-", False)],
    ]
    assert keys.feed(report(EV_ABS, 0x10, -1)) == [("ABS_HAT0X-", True)]


def test_a_trigger_at_rest_is_not_pressed():
    assert decoder().feed(report(EV_ABS, 2, 255) + report(EV_ABS, 2, 0)) == [
        ("ABS_Z+", True),
        ("ABS_Z+", False),
    ]


def test_random_bytes_are_called_garbled():
    keys = decoder()
    assert keys.feed(random.Random(1).randbytes(5000)) == []
    assert keys.garbled
