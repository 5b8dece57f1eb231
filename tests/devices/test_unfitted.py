"""A device that is not there is a fault only at a table that is meant to have it."""

import pytest

from companion.devices.buttons import libraries
from tests.support.served import wait_until

ASKED_FOR = 'buttons.driver = "gpiod"\nreader.protocol = "rdm6300"\nleds.count = 60'


@pytest.mark.parametrize(("config", "unfitted"), [("", True), (ASKED_FOR, False)])
def test_only_what_the_config_asks_for_is_missed(start, heard, config, unfitted):
    start(config, simulate=False)
    for device in ("buttons", "reader", "leds"):
        heard.problem(device)
        assert heard.unfitted[device] == unfitted


def test_a_reader_that_was_here_is_missed(start, heard, plug_in):
    start(simulate=False)
    heard.problem("reader")
    reader = plug_in()
    heard.recovery("reader")
    reader.unplug()
    wait_until(lambda: "No card reader" in heard.problem("reader"))
    assert not heard.unfitted["reader"]


@pytest.mark.parametrize(("error", "unfitted"), [(RuntimeError, True), (ImportError, False)])
def test_a_pin_library_that_is_broken_is_a_fault(start, heard, monkeypatch, error, unfitted):
    def refuse(_settings):
        raise error("It cannot run here")

    monkeypatch.setattr(libraries, "_open_rpi_gpio", refuse)
    start(simulate=False)
    assert "cannot run here" in heard.problem("buttons")
    assert heard.unfitted["buttons"] == unfitted
