"""The Flask app: who may call, what errors look like, and which routes there are."""

from collections.abc import Callable

from flask import Blueprint, Flask, Response, g, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.routing import PathConverter

from companion.config import Config
from companion.decks.sheets import MOST_BYTES
from companion.devices.fitted import Devices
from companion.errors import CompanionError
from companion.host.machine import HostMachine
from companion.language.message import say
from companion.server.auth import Auth
from companion.server.calls import FILE_HEADERS, HEADERS, TooLarge, explain
from companion.server.host_guard import HostGuard
from companion.server.http import answer, language
from companion.server.routes import (
    assets,
    decks,
    hardware,
    history,
    lights,
    play,
    seats,
    show,
    simulator,
    table,
    tv,
)
from companion.server.routes import host as host_routes
from companion.server.workers import Workers
from companion.table.loop import Loop


class _AnyPath(PathConverter):
    """It may begin with a slash, which Werkzeug would drop from a deck's name by a redirect."""

    regex = ".+?"
    part_isolating = False


def create_app(
    loop: Loop, auth: Auth, devices: Devices, config: Config, host: HostMachine, address: Callable[[], str]
) -> Flask:
    """`address` gives the start of the join link, such as http://192.168.1.5:8080."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
    app.url_map.converters["path"] = _AnyPath
    guard, workers = HostGuard(auth, host.key, loop.table), Workers()

    @app.before_request
    def admit() -> None:
        if request.path.startswith("/api/"):
            environ = request.environ
            g.audience, g.host = guard.admit(
                request.path,
                environ.get("HTTP_AUTHORIZATION", ""),
                environ.get("REMOTE_ADDR", ""),
                environ.get("HTTP_HOST", ""),
            )

    @app.after_request
    def protect(response: Response) -> Response:
        # The other headers mean nothing to a script, a style or words, and a page loads dozens of those.
        is_part = request.blueprint == "assets" and request.path.endswith((".js", ".css", ".json"))
        for name, value in (FILE_HEADERS if is_part else HEADERS).items():
            response.headers.setdefault(name, value)
        return response

    app.register_error_handler(Exception, _explain)
    api = Blueprint("api", __name__, url_prefix="/api")
    for routes in (
        play.routes(loop),
        show.routes(loop),
        host_routes.routes(loop, devices, host, workers, address),
        lights.routes(host, workers),
        seats.routes(loop, devices),
        history.routes(loop),
        decks.routes(loop, workers),
        hardware.routes(loop, devices),
        table.routes(loop, address, devices),
        simulator.routes(devices),
    ):
        api.register_blueprint(routes)
    app.register_blueprint(api)
    app.register_blueprint(tv.routes(loop, auth, host.wifi))
    app.register_blueprint(assets.routes())
    return app


def _explain(error: Exception) -> Response:
    if isinstance(error, RequestEntityTooLarge):
        error = TooLarge(request.max_content_length or 0)
    if isinstance(error, HTTPException):
        status = error.code or 400
        unrouted = CompanionError(error.name.lower().replace(" ", "-"), say("link.no-route", status=status))
        return answer({"error": explain(unrouted, language())[1]}, status)
    status, details = explain(error, language())
    return answer({"error": details}, status)
