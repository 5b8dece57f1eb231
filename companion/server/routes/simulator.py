"""Routes to the far ends of simulated devices."""

from collections.abc import Mapping
from typing import TypeVar

from flask import Blueprint, Response, request
from msgspec import Struct

from companion.devices.fitted import Simulated
from companion.errors import NotFound
from companion.panel import BUTTONS, Segment
from companion.server.calls import MOST_JSON_BYTES
from companion.server.http import answer, body

T = TypeVar("T")


class Contact(Struct, forbid_unknown_fields=True):
    down: bool


def _far_end(device: T | None) -> T:
    if device is None:
        raise NotFound("That device is not simulated. Use the real one, or start with --simulate.")
    return device


def routes(simulated: Simulated, layout: Mapping[str, Segment]) -> Blueprint:
    blueprint = Blueprint("simulator", __name__, url_prefix="/simulator")

    @blueprint.put("/buttons/<name>")
    def button(name: str) -> Response:
        buttons = _far_end(simulated.buttons)
        if name not in BUTTONS:
            raise NotFound(
                "There is no such button. Use seat1-process to seat6-free, slot-a to slot-e, doubler or undo."
            )
        buttons.set(name, body(Contact).down)
        return answer()

    @blueprint.post("/reader")
    def reader() -> Response:
        request.max_content_length = MOST_JSON_BYTES
        _far_end(simulated.reader).send(request.get_data())
        return answer()

    @blueprint.get("/leds")
    def leds() -> Response:
        return answer(
            {
                "pixels": _far_end(simulated.leds).pixels(),
                "segments": {name: (segment.first, segment.count) for name, segment in layout.items()},
                "reversed": [name for name, segment in layout.items() if segment.reverse],
            }
        )

    return blueprint
