"""Routes about the table itself: how to join it, renewing its code, and shutting it down."""

from collections.abc import Callable

from flask import Blueprint, Response

from companion.server.http import answer, at_table
from companion.table.loop import Loop


def routes(loop: Loop, address: Callable[[], str], simulated: bool) -> Blueprint:
    blueprint = Blueprint("table", __name__)

    @blueprint.get("/table")
    def about() -> Response:
        import segno

        code = loop.table.code
        link = f"{address()}/?code={code}"
        qr = segno.make_qr(link, error="m").svg_data_uri(light="#fff", omitsize=True)
        shuts_down = loop.table.power.turn_off is not None
        return answer(
            {"code": code, "link": link, "qr": qr, "simulated": simulated, "shuts_down": shuts_down}
        )

    @blueprint.post("/table/code")
    def renew() -> Response:
        at_table(loop, lambda table, _: table.renew_code())
        return about()

    @blueprint.post("/table/shutdown")
    def shut_down() -> Response:
        return answer(at_table(loop, lambda table, _: table.power.shut_down()))

    return blueprint
