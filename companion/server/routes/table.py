"""Routes about the table itself: how to join it, renewing its code, and shutting it down."""

from collections.abc import Callable

from flask import Blueprint, Response

from companion.devices.fitted import Devices, Simulated
from companion.panel import SEATS, button_name
from companion.server.http import answer, at_table
from companion.table.loop import Loop


def routes(loop: Loop, address: Callable[[], str], devices: Devices) -> Blueprint:
    blueprint = Blueprint("table", __name__)

    @blueprint.get("/table")
    def about() -> Response:
        import segno

        code = loop.table.code
        link = f"{address()}/?code={code}"
        qr = segno.make_qr(link, error="m").svg_data_uri(light="#fff", omitsize=True)
        return answer(
            {
                "code": code,
                "link": link,
                "qr": qr,
                "simulated": devices.simulated != Simulated(),
                "buttons": any(devices.can_press([button_name(seat, "free")]) for seat in SEATS),
                "shuts_down": loop.table.power.turn_off is not None,
            }
        )

    @blueprint.post("/table/code")
    def renew() -> Response:
        at_table(loop, lambda table, _: table.renew_code())
        return about()

    @blueprint.post("/table/shutdown")
    def shut_down() -> Response:
        return answer(at_table(loop, lambda table, _: table.power.shut_down()))

    return blueprint
