"""Reading requests and writing answers."""

from collections.abc import Callable
from typing import TypeVar

import msgspec
from flask import Response, g, request

from companion.server.calls import MOST_JSON_BYTES, decode, for_caller, read, spoken
from companion.table.loop import Loop
from companion.table.screens.subscribers import Audience
from companion.table.table import Table

T = TypeVar("T")


def caller() -> Audience:
    audience: Audience = g.audience
    return audience


def language() -> str:
    return spoken(request.args.get("lang", ""), request.headers.get("Accept-Language", ""))


def body(shape: type[T], most_bytes: int = MOST_JSON_BYTES) -> T:
    request.max_content_length = most_bytes
    return read(decode(request.get_data()), shape)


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
    return loop.call(for_caller(caller(), work))
