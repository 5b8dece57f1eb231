import json

import pytest

from companion.config import Buttons, Config, Reader
from companion.devices.fittings import fittings
from companion.panel import Fittings


@pytest.mark.parametrize(
    ("pins", "usb", "buttons"),
    [
        (None, [], "with-slots"),
        ({"seat1-free": 4}, [], "three-a-seat"),
        (None, ["seat1-free"], "three-a-seat"),
        ({"slot-a": 4}, ["seat1-free"], "with-slots"),
        (None, ["seat1-free", "seat1-next"], "five-a-seat"),
    ],
)
def test_the_kind_of_buttons_follows_the_wiring(tmp_path, pins, usb, buttons):
    keys = {name: [{"usb": "1-1", "key": f"KEY_{at}", "model": "pad"}] for at, name in enumerate(usb)}
    (tmp_path / "usb-inputs.json").write_text(json.dumps({"keys": keys}))
    assert fittings(Config(buttons=Buttons(pins=pins)), tmp_path) == Fittings(buttons, reader=False)


def test_a_reader_counts_if_it_is_named_or_plugged_in(tmp_path, plug_in):
    assert fittings(Config(reader=Reader(protocol="pn532")), tmp_path).reader
    plug_in()
    assert fittings(Config(), tmp_path).reader
    assert not fittings(Config(reader=Reader(port="none")), tmp_path).reader
