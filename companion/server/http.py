"""Reading requests and writing answers."""

from collections.abc import Callable
from typing import TypeVar

import msgspec
from flask import Response, g, request

from companion.language.catalogue import best_language
from companion.records import lines
from companion.server.auth import Unauthorised
from companion.table.loop import Loop
from companion.table.screens.subscribers import Audience
from companion.table.table import Table

T = TypeVar("T")

MOST_JSON_BYTES = 64_000


def caller() -> Audience:
    audience: Audience = g.audience
    return audience


def language() -> str:
    """The one in `?lang=`, or else the browser's."""
    return best_language([request.args.get("lang", ""), *request.accept_languages.values()])


def body(shape: type[T], most_bytes: int = MOST_JSON_BYTES) -> T:
    request.max_content_length = most_bytes
    return lines.convert(lines.decode(request.get_data(), "The request"), shape, "The request")


def answer(value: object = None, status: int = 200) -> Response:
    return Response(
        msgspec.json.encode({"ok": True} if value is None else value), status, mimetype="application/json"
    )


def download(content: bytes, mimetype: str, name: str) -> Response:
    response = Response(content, mimetype=mimetype)
    safe = "".join(each if each.isascii() and (each.isalnum() or each in ".-") else "_" for each in name)
    response.headers.set("Content-Disposition", "attachment", filename=safe)
    return response


def at_table(loop: Loop, work: Callable[[Table, float], T]) -> T:
    """Does the work on the table's thread, unless the caller was signed out while it waited."""
    audience = caller()

    def checked(table: Table, now: float) -> T:
        if audience.signed_out:
            raise Unauthorised
        return work(table, now)

    return loop.call(checked)
