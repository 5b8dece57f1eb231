"""The Flask app: who may call, what errors look like, and which routes there are."""

import logging
from collections.abc import Callable

from flask import Blueprint, Flask, Response, g, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from companion.config import Config
from companion.decks.sheets import MOST_BYTES, SheetError
from companion.devices.fitted import Devices, Simulated
from companion.errors import CompanionError, Forbidden, Malformed, NotFound, Unavailable
from companion.language.catalogue import words
from companion.language.message import Text
from companion.server.auth import Auth, TooManyGuesses, Unauthorised
from companion.server.http import answer, language
from companion.server.routes import assets, decks, hardware, history, play, seats, show, simulator, table
from companion.table.loop import Loop

log = logging.getLogger(__name__)

_STATUSES = {
    Malformed: 400,
    Unauthorised: 401,
    Forbidden: 403,
    NotFound: 404,
    TooManyGuesses: 429,
    Unavailable: 503,
}
_REFUSED = 409
_HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'self'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    # The address bar can hold the table code.
    ("Referrer-Policy", "no-referrer"),
]


def create_app(loop: Loop, devices: Devices, config: Config, address: Callable[[], str]) -> Flask:
    """`address` gives the start of the join link, such as http://192.168.1.5:8080."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
    auth = Auth(loop.table.screens)

    @app.before_request
    def admit() -> None:
        if request.path.startswith("/api/"):
            environ = request.environ
            g.audience = auth.admit(
                environ.get("HTTP_AUTHORIZATION", ""),
                environ.get("REMOTE_ADDR", ""),
                environ.get("HTTP_HOST", ""),
            )

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.extend(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    app.register_error_handler(Exception, _explain)
    api = Blueprint("api", __name__, url_prefix="/api")
    for routes in (
        play.routes(loop),
        show.routes(loop),
        seats.routes(loop, devices),
        history.routes(loop),
        decks.routes(loop),
        hardware.routes(loop, devices, config),
        table.routes(loop, address, simulated=devices.simulated != Simulated()),
        simulator.routes(devices.simulated, config.leds.layout()),
    ):
        api.register_blueprint(routes)
    app.register_blueprint(api)
    app.register_blueprint(assets.routes())
    return app


def _explain(error: Exception) -> Response:
    said: Text
    more = {"problems": error.problems} if isinstance(error, SheetError) else {}
    if isinstance(error, CompanionError):
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), _REFUSED)
        code, said = error.code, error.said
    elif isinstance(error, RequestEntityTooLarge):
        status, code = 413, "too-large"
        said = f"That is over the limit of {(request.max_content_length or 0) // 1000} kB. Send less."
    elif isinstance(error, HTTPException):
        status, code = error.code or 400, error.name.lower().replace(" ", "-")
        said = f"{error.name}. Check the address and the method."
    else:
        log.error("A request failed", exc_info=error)
        status, code, said = 500, "fault", "The companion met an unexpected fault. The log says more."
    message = words(said, language())
    return answer({"error": {"code": code, "message": message, "said": said, **more}}, status)
