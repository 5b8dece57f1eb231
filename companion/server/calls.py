"""What a call has in common, whether it came by HTTP or over a socket."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

from companion.errors import CompanionError, Forbidden, Malformed, NotFound, Unavailable
from companion.language.catalogue import best_language
from companion.language.message import say
from companion.records import lines
from companion.server.auth import TooManyGuesses, Unauthorised
from companion.table.screens.subscribers import Audience
from companion.table.table import Table

log = logging.getLogger(__name__)

T = TypeVar("T")

MOST_JSON_BYTES = 64_000
FILE_HEADERS = {"X-Content-Type-Options": "nosniff"}
HEADERS = FILE_HEADERS | {
    # Safari before 15.4 does not count a page's own socket as 'self'.
    "Content-Security-Policy": "default-src 'self'; connect-src 'self' ws: wss:; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'",
    # The address bar can hold the table code.
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class TooLarge(CompanionError):
    def __init__(self, most_bytes: int) -> None:
        super().__init__("too-large", say("link.too-large", most=most_bytes // 1000))


_STATUSES = {
    Malformed: 400,
    Unauthorised: 401,
    Forbidden: 403,
    NotFound: 404,
    TooLarge: 413,
    TooManyGuesses: 429,
    Unavailable: 503,
}
_REFUSED = 409


def decode(data: bytes) -> dict[str, Any]:
    return lines.decode(data, "request")


def read(fields: object, shape: type[T]) -> T:
    return lines.convert(fields, shape, "request")


def for_caller(audience: Audience, work: Callable[[Table, float], T]) -> Callable[[Table, float], T]:
    """The same work, unless the caller is signed out while it waits its turn."""

    def checked(table: Table, now: float) -> T:
        if audience.signed_out:
            raise Unauthorised
        return work(table, now)

    return checked


def spoken(asked: str, accept_language: str) -> str:
    """The language in `?lang=`, or else the browser's."""
    # Not at the top, as the table starts before Flask is imported.
    from werkzeug.datastructures import LanguageAccept
    from werkzeug.http import parse_accept_header

    return best_language([asked, *parse_accept_header(accept_language, LanguageAccept).values()])


def explain(error: BaseException, language: str) -> tuple[int, dict[str, object]]:
    """The status, and the `error` of the answer."""
    if isinstance(error, CompanionError):
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), _REFUSED)
    else:
        log.error("A request failed", exc_info=error)
        status, error = 500, CompanionError("fault", say("link.fault"))
    return status, {
        "code": error.code,
        "message": error.wording(language),
        "said": error.said,
        **error.details(language),
    }
