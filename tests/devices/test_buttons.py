import sys
from pathlib import Path

import pytest

from companion.config import DEFAULT_PINS
from companion.devices.buttons.wiring import as_lists
from companion.devices.rewiring import replace_pins
from companion.errors import Malformed, NotFound, Unavailable
from companion.language.catalogue import words
from tests.support.served import wait_until

REAL = "[buttons]\n"


def ready(devices, header, pins=None):
    wait_until(lambda: header.watched() == set(pins or DEFAULT_PINS.values()))
    # The pins are opened under a lock, which this waits for.
    devices.watch_inputs(None)


@pytest.fixture(params=["lgpio", "rpi_gpio"])
def header(request):
    return request.getfixturevalue(request.param)


def test_every_button_gives_its_edges_through_each_library(start, heard, header):
    devices = start(REAL)
    ready(devices, header)
    for pin in DEFAULT_PINS.values():
        header.set(pin, True)
        header.set(pin, False)

    assert heard.edges == [(name, down) for name in DEFAULT_PINS for down in (True, False)]
    assert type(header).__name__.lower() in words(devices.descriptions()["buttons"]).lower().replace(".", "")
    assert devices.simulated.buttons is None
    assert heard.statuses == []
    devices.close()
    assert header.watched() == set()


def test_lgpio_comes_first_and_does_not_debounce(start, lgpio, rpi_gpio):
    ready(start(REAL), lgpio)
    assert set(lgpio.debounce.values()) == {0}
    assert rpi_gpio.watched() == set()


def test_the_config_can_choose_the_library(start, lgpio, rpi_gpio):
    ready(start(REAL + 'driver = "rpi-gpio"'), rpi_gpio)
    assert lgpio.watched() == set()


@pytest.mark.parametrize("label", ["pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835"])
def test_the_header_is_found_by_its_label(start, lgpio, label):
    lgpio.fit_chips({0: "gpio-brcmstb@107d508500", 15: label, 2: "raspberrypi-exp-gpio"})
    devices = start(REAL)
    ready(devices, lgpio)
    assert lgpio.handles == [15 << 16]
    assert "gpiochip15" in words(devices.descriptions()["buttons"])


def test_another_boards_pins_are_left_alone_unless_the_config_names_them(start, heard, lgpio):
    lgpio.fit_chips({3: "INT34C5:00"})
    guessing = start(REAL)
    assert "No Raspberry Pi header" in heard.problem("buttons")
    guessing.close()
    ready(start(REAL + "chip = 3"), lgpio)


def test_with_no_library_nothing_falls_back_to_mock_pins(start, heard, monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    devices = start(simulate=False)
    assert "apt install python3-lgpio" in heard.problem("buttons")
    assert devices.simulated.buttons is None


def test_rpi_gpio_on_a_new_kernel_points_to_lgpio(start, heard, rpi_gpio):
    rpi_gpio.new_kernel = True
    start(REAL)
    assert "6.6" in heard.problem("buttons")
    assert "any button" in heard.problem("buttons")


def test_a_busy_pin_is_named_and_retried_while_the_others_work(start, heard, lgpio):
    lgpio.busy.add(14)
    start(REAL)
    assert "slot-c (GPIO14): GPIO busy" in heard.problem("buttons")
    lgpio.set(4, True)
    lgpio.busy.clear()
    heard.recovery("buttons")
    lgpio.set(14, True)

    assert heard.edges == [("seat1-process", True), ("slot-c", True)]
    assert len(heard.statuses) == 2


def test_a_button_stuck_from_boot_is_named_and_the_others_work(start, heard, header):
    header.set(17, True)
    ready(start(REAL), header)
    header.set(4, True)
    header.set(17, False)

    assert heard.stuck_buttons == ["seat1-probe"]
    assert heard.edges == [("seat1-process", True), ("seat1-probe", False)]


def test_a_callback_that_raises_never_reaches_the_pin_library(start, heard, lgpio):
    ready(start(REAL), lgpio)
    heard.edge = lambda name, down: 1 / 0
    lgpio.set(4, True)
    assert "ZeroDivisionError" in heard.problems["buttons"]
    del heard.edge
    lgpio.set(17, True)

    assert heard.edges == [("seat1-probe", True)]
    assert heard.problems["buttons"] is None


def test_lgpio_is_not_imported_in_the_folder_that_the_service_starts_in(start, heard, tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/lgpio.py").write_text(
        "import os, pathlib, sys\n"
        "from tests.devices.far_ends import Lgpio\n"
        "os.mkfifo('.lgd-nfy0')\n"
        f"sys.modules['lgpio'] = Lgpio(pathlib.Path({str(tmp_path / 'dev')!r}))\n"
    )
    folder = tmp_path / "read-only"
    folder.mkdir(mode=0o555)
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.chdir(folder)
    del sys.modules["lgpio"]
    devices = start(REAL)
    wait_until(lambda: "lgpio" in words(devices.descriptions()["buttons"]))
    ready(devices, sys.modules["lgpio"])

    assert Path.cwd() == folder
    assert list(folder.iterdir()) == []


def test_a_table_with_fewer_seats_opens_only_its_own_pins(start, lgpio):
    devices = start("[buttons.pins]\nseat1-probe = 5\nseat2-probe = 6")
    ready(devices, lgpio, [5, 6])
    assert devices.pins.pins == as_lists({"seat1-probe": 5, "seat2-probe": 6})


def test_simulated_presses_work_at_once_and_unknown_names_are_refused(start, heard):
    buttons = start().simulated.buttons
    buttons.set("undo", True)
    buttons.set("undo", True)
    buttons.set("undo", False)

    assert heard.edges == [("undo", True), ("undo", False)]
    with pytest.raises(NotFound, match="slot-a"):
        buttons.set("slot-z", True)


def test_watching_reports_every_usable_pin_in_place_of_names(start, heard, header):
    devices = start("[buttons.pins]\nundo = 5")
    ready(devices, header, [5])
    header.set(5, True)
    seen = []
    devices.watch_inputs(lambda pin, down: seen.append((pin, down)))
    assert header.watched() == set(range(28)) - {8, 10, 11}
    header.set(5, False)
    header.set(26, True)
    devices.watch_inputs(None)
    header.set(26, False)
    header.set(5, True)

    assert seen == [(5, False), (26, True)]
    assert heard.edges == [("undo", True), ("undo", False), ("undo", True)]


def test_after_learning_only_a_button_that_never_opened_is_stuck(start, heard):
    devices = start(before=lambda devices: devices.simulated.buttons.set("doubler", True))
    devices.watch_inputs(lambda pin, down: None)
    devices.simulated.buttons.set("undo", True)
    devices.watch_inputs(None)
    devices.simulated.buttons.set("undo", False)

    assert heard.stuck_buttons == ["doubler", "doubler"]
    assert heard.edges == [("doubler", False)]


def test_learnt_wiring_applies_at_once_and_after_a_restart(start, heard):
    devices = start()
    replace_pins(devices, {"undo": DEFAULT_PINS["slot-a"]})
    devices.simulated.buttons.set("slot-a", True)
    devices.simulated.buttons.set("slot-b", True)
    devices.close()
    start().simulated.buttons.set("slot-a", True)

    assert heard.edges == [("undo", True), ("undo", False), ("undo", True)]
    assert start("[buttons]\nsimulate = true\npins = { doubler = 5 }").pins.pins == as_lists({"doubler": 5})


@pytest.mark.parametrize("pins", [{}, {"undo": 10}, {"undo": 4, "doubler": 4}, {"redo": 4}, {"undo": True}])
def test_bad_wiring_is_refused_and_changes_nothing(start, tmp_path, pins):
    devices = start()
    with pytest.raises(Malformed):
        replace_pins(devices, pins)
    assert devices.pins.pins == as_lists(DEFAULT_PINS)
    assert not (tmp_path / "data").exists()


def test_wiring_that_cannot_be_saved_is_not_applied(start, tmp_path):
    devices = start()
    (tmp_path / "data").touch()
    with pytest.raises(Unavailable, match="could not be saved"):
        replace_pins(devices, {"undo": 4})
    assert devices.pins.pins == as_lists(DEFAULT_PINS)


@pytest.mark.parametrize("content", [b"", bytes(64), b'{"undo": 4', b'{"undo": 10}', b'{"\xff": 1}'])
def test_damaged_learnt_wiring_is_named_and_can_be_learnt_again(start, heard, tmp_path, content):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/button-pins.json").write_bytes(content)
    devices = start()
    assert "Learn it again" in heard.problem("buttons")
    assert devices.pins.pins == as_lists({})
    replace_pins(devices, {"undo": 4})
    heard.recovery("buttons")


def test_each_device_can_be_turned_off(start, heard):
    devices = start('buttons.driver = "none"\nreader.port = "none"\nleds.driver = "none"', simulate=False)
    devices.play(lambda now: (b"", now))
    devices.close()
    assert {words(devices.descriptions()[name]) for name in ("buttons", "reader", "leds")} == {
        "turned off in the config"
    }
    assert heard.statuses == []


def test_gpiod_comes_before_lgpio_and_names_stuck_and_busy_pins(start, heard, gpiod, lgpio):
    gpiod.held.add(17)
    gpiod.busy.add(14)
    devices = start(REAL)
    assert "slot-c (GPIO14): Device or resource busy" in heard.problem("buttons")
    gpiod.set(4, True)
    gpiod.set(4, False)
    wait_until(lambda: heard.edges == [("seat1-process", True), ("seat1-process", False)])

    assert (heard.stuck_buttons, lgpio.handles) == (["seat1-probe"], [])
    devices.close()
    assert gpiod.watched() == set()
