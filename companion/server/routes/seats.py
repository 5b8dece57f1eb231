"""Routes for seats."""

from typing import Annotated

from flask import Blueprint, Response, request
from msgspec import Meta, Struct

from companion.devices.fitted import Devices
from companion.errors import Forbidden
from companion.games.protocol import Seat
from companion.panel import BUTTONS, SEATS, confirming_buttons
from companion.server.http import answer, at_table, body, caller
from companion.table.loop import Loop
from companion.table.seats.seating import Asker
from companion.table.table import Table

_SEAT = f"/seats/<int(min={SEATS[0]}, max={SEATS[-1]}):seat>"


class Joining(Struct, forbid_unknown_fields=True):
    seat: Seat
    name: Annotated[str, Meta(max_length=1000)] | None = None
    bot: bool = False
    phone: bool = True
    claim: str | None = None
    pin: Annotated[str, Meta(pattern=r"\A[0-9]{4,8}\Z")] | None = None


class Switch(Struct, forbid_unknown_fields=True):
    on: bool


def routes(loop: Loop, devices: Devices) -> Blueprint:
    blueprint = Blueprint("seats", __name__)

    @blueprint.post("/seats")
    def join() -> Response:
        asked = body(Joining)
        if asked.bot or not asked.phone:
            return answer(
                at_table(loop, lambda table, _: table.joining.sit(asked.seat, asked.name, asked.bot))
            )
        asker = Asker(request.remote_addr or "", asked.claim)
        welcome = at_table(
            loop, lambda table, now: table.joining.join(asked.seat, asked.name, asker, now, asked.pin)
        )
        return answer(welcome, 200 if welcome.token else 202)

    @blueprint.delete(_SEAT)
    def free(seat: int) -> Response:
        return answer(at_table(loop, lambda table, _: table.joining.free(seat)))

    @blueprint.post(f"{_SEAT}/claim")
    def approve(seat: int) -> Response:
        by = caller().seat
        wired = confirming_buttons(seat) <= {BUTTONS[name] for name in devices.pins()}

        def allow(table: Table, _: float) -> None:
            table.joining.approve(seat, by, has_buttons=wired and "buttons" not in table.problems)

        return answer(at_table(loop, allow))

    @blueprint.delete(f"{_SEAT}/claim")
    def deny(seat: int) -> Response:
        return answer(at_table(loop, lambda table, _: table.joining.deny(seat)))

    @blueprint.put(f"{_SEAT}/bot")
    def stand_in(seat: int) -> Response:
        on = body(Switch).on
        return answer(at_table(loop, lambda table, _: table.joining.stand_in(seat, on)))

    @blueprint.put(f"{_SEAT}/scanning")
    def scanning(seat: int) -> Response:
        on = body(Switch).on
        if on and caller().seat != seat:
            raise Forbidden("Only that seat's phone can ask for the reader. Hold the seat's button instead.")
        return answer(at_table(loop, lambda table, now: table.controls.lend_reader(seat, on, now)))

    return blueprint
