"""Routes to the far ends of simulated devices."""

import time
from typing import Annotated, TypeVar

from flask import Blueprint, Response, request
from msgspec import Meta, Struct

from companion.devices.buttons.router import Port
from companion.devices.fitted import Devices
from companion.devices.readers.lines import may_go_on
from companion.devices.usb.keys import checked_key
from companion.errors import NotFound
from companion.language.message import say
from companion.server.calls import MOST_JSON_BYTES, read
from companion.server.http import answer, body

T = TypeVar("T")


class Contact(Struct, forbid_unknown_fields=True):
    down: bool


class KeyEvent(Struct, forbid_unknown_fields=True):
    key: Annotated[str, Meta(max_length=40)]
    down: bool


def _far_end(device: T | None) -> T:
    if device is None:
        raise NotFound(say("devices.not-simulated"))
    return device


def routes(devices: Devices) -> Blueprint:
    blueprint = Blueprint("simulator", __name__, url_prefix="/simulator")
    simulated = devices.simulated

    @blueprint.put("/buttons/<name>")
    def button(name: str) -> Response:
        _far_end(simulated.buttons).set(name, body(Contact).down)
        return answer()

    @blueprint.put("/usb/<port>")
    def key(port: str) -> Response:
        bus, event = _far_end(simulated.usb), body(KeyEvent)
        bus.key(read(port, Port), checked_key(event.key), event.down)
        return answer()

    @blueprint.delete("/usb/<port>")
    def unplug(port: str) -> Response:
        _far_end(simulated.usb).unplug(port)
        return answer()

    @blueprint.get("/usb")
    def usb() -> Response:
        bus = _far_end(simulated.usb)
        return answer(
            {each.port: {"kind": each.kind, "lamps": bus.lamps(each.port)} for each in bus.plugged()}
        )

    @blueprint.post("/reader")
    def reader() -> Response:
        request.max_content_length = MOST_JSON_BYTES
        far_end, data = _far_end(simulated.reader), request.get_data()
        far_end.send(data)
        # A script is quicker than any reader, and its next scan would pass for this one's second line.
        if may_go_on(data):
            time.sleep(far_end.pause_seconds)
        return answer()

    @blueprint.get("/leds")
    def leds() -> Response:
        layout = devices.config.leds.layout()
        return answer(
            {
                "pixels": _far_end(simulated.leds).pixels(),
                "segments": {name: (segment.first, segment.count) for name, segment in layout.items()},
                "reversed": [name for name, segment in layout.items() if segment.reverse],
            }
        )

    return blueprint
