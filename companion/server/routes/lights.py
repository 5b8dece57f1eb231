"""Routes for finding a ready-made strip or panel, and picturing a layout before it is saved as a setting."""

from typing import Annotated

from flask import Blueprint, Response
from msgspec import Meta, Struct

from companion.config import Leds
from companion.config_file import check_board
from companion.host.machine import HostMachine
from companion.network import address_towards_network
from companion.panel import SEATS
from companion.server.http import answer, body
from companion.server.workers import Workers
from companion.table.lights.preview import preview


class Trial(Struct, forbid_unknown_fields=True):
    leds: Leds
    players: Annotated[int, Meta(ge=2, le=len(SEATS))] = 4


def routes(host: HostMachine, workers: Workers) -> Blueprint:
    blueprint = Blueprint("lights", __name__, url_prefix="/host/lights")

    @blueprint.get("/controllers")
    def controllers() -> Response:
        from companion.devices.leds.discovery import find_controllers

        own = address_towards_network(host.listening_on)
        return answer({"controllers": workers.run(find_controllers, own)})

    @blueprint.post("/preview")
    def picture() -> Response:
        trial = body(Trial)
        check_board(trial.leds)
        return answer(preview(trial.leds, trial.players))

    return blueprint
