"""Routes for seats."""

from typing import Annotated

from flask import Blueprint, Response, request
from msgspec import Meta, Struct

from companion.devices.fitted import Devices
from companion.errors import Forbidden
from companion.games.protocol import Seat
from companion.language.message import say
from companion.panel import SEATS, button_name, confirming_buttons
from companion.server.auth import bearer
from companion.server.http import answer, at_table, body, caller
from companion.table.loop import Loop
from companion.table.seats.seating import PIN_MARK, Asker

_SEAT = f"/seats/<int(min={SEATS[0]}, max={SEATS[-1]}):seat>"

Name = Annotated[str, Meta(max_length=1000)]
_Pin = Annotated[str, Meta(pattern=r"\A[0-9]{4,8}\Z")]


class Joining(Struct, forbid_unknown_fields=True):
    seat: Seat
    name: Name | None = None
    bot: bool = False
    phone: bool = True
    claim: str | None = None
    pin: _Pin | None = None


class Switch(Struct, forbid_unknown_fields=True):
    on: bool


class StandIn(Switch):
    name: Name | None = None  # Of the person who takes a seat that is nobody's.


class Leaving(Struct, forbid_unknown_fields=True):
    bot: bool = False


class Lock(Struct, forbid_unknown_fields=True):
    pin: _Pin | None


def routes(loop: Loop, devices: Devices) -> Blueprint:
    blueprint = Blueprint("seats", __name__)

    def has_buttons(seat: int) -> bool:
        return devices.can_press(button_name(seat, each.key) for each in confirming_buttons(seat))

    @blueprint.post("/seats")
    def join() -> Response:
        asked = body(Joining)
        if asked.bot or not asked.phone:
            return answer(
                at_table(loop, lambda table, _: table.joining.sit(asked.seat, asked.name, asked.bot))
            )
        asker = Asker(request.remote_addr or "", asked.claim)
        buttons = has_buttons(asked.seat)
        welcome = at_table(
            loop,
            lambda table, now: table.joining.join(asked.seat, asked.name, asker, now, asked.pin, buttons),
        )
        return answer(welcome, 200 if welcome.token else 202)

    @blueprint.delete(_SEAT)
    def free(seat: int) -> Response:
        return answer(at_table(loop, lambda table, _: table.joining.free(seat)))

    @blueprint.post(f"{_SEAT}/claim")
    def approve(seat: int) -> Response:
        by, buttons = caller().seat, has_buttons(seat)
        return answer(at_table(loop, lambda table, _: table.joining.approve(seat, by, buttons)))

    @blueprint.delete(f"{_SEAT}/claim")
    def deny(seat: int) -> Response:
        return answer(at_table(loop, lambda table, _: table.joining.deny(seat)))

    @blueprint.put(f"{_SEAT}/bot")
    def stand_in(seat: int) -> Response:
        asked, by = body(StandIn), caller().seat
        return answer(at_table(loop, lambda table, _: table.joining.stand_in(seat, asked.on, by, asked.name)))

    @blueprint.post(f"{_SEAT}/leave")
    def leave(seat: int) -> Response:
        bot, by = body(Leaving).bot, caller().seat
        return answer(at_table(loop, lambda table, _: table.joining.leave(seat, by, bot)))

    @blueprint.put(f"{_SEAT}/pin")
    def lock(seat: int) -> Response:
        pin = body(Lock).pin
        if caller().seat != seat:
            raise Forbidden(say("table-refusals.not-yours-to-lock"))
        token = bearer(request.headers["Authorization"]).partition(PIN_MARK)[0]
        return answer(at_table(loop, lambda table, _: table.joining.set_pin(seat, token, pin)))

    @blueprint.put(f"{_SEAT}/scanning")
    def scanning(seat: int) -> Response:
        on = body(Switch).on
        if on and caller().seat != seat:
            raise Forbidden(say("table-refusals.not-yours-to-scan"))
        return answer(at_table(loop, lambda table, now: table.controls.lend_reader(seat, on, now)))

    return blueprint
