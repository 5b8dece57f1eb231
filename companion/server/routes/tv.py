"""Routes for a shared screen: pairing by four digits, and the Wi-Fi that it should show."""

from flask import Blueprint, Response, request
from msgspec import Struct

from companion.errors import NotFound
from companion.host.pairing import Pairing
from companion.host.wifi import Status, WiFi
from companion.language.message import say
from companion.server.auth import Auth
from companion.server.http import answer, body
from companion.table.loop import Loop


class Digits(Struct, forbid_unknown_fields=True):
    digits: str


class Ticket(Struct, forbid_unknown_fields=True):
    ticket: str


def routes(loop: Loop, auth: Auth, wifi: WiFi | None) -> Blueprint:
    """Those outside /api need no code."""
    blueprint = Blueprint("tv", __name__)
    pairing = Pairing()

    @blueprint.post("/tv/digits")
    def offer() -> Response:
        made = pairing.offer(request.remote_addr or "")
        return answer({"digits": made.digits, "ticket": made.ticket})

    @blueprint.post("/tv/code")
    def collect() -> Response:
        return answer({"code": pairing.collect(body(Ticket).ticket)})

    @blueprint.post("/api/tv")
    def pair() -> Response:
        found = pairing.find("".join(body(Digits).digits.split()))
        auth.guess(request.remote_addr or "", right=found is not None)
        if found is None:
            raise NotFound(say("tv.wrong-digits"))
        pairing.grant(found, loop.table.code)
        return answer()

    @blueprint.get("/api/wifi")
    def network() -> Response:
        status = wifi.status if wifi else Status()
        if not (status.on_hotspot and status.hotspot):
            return answer({"name": status.name})
        from segno.helpers import make_wifi

        name, password = status.hotspot.name, status.hotspot.password
        qr = make_wifi(name, password, "WPA").svg_data_uri(light="#fff", omitsize=True)
        return answer({"name": name, "password": password, "qr": qr})

    return blueprint
