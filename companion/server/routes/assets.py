"""The pages, their files and their words, each read and compressed once."""

import gzip
import html
import re
import zlib
from collections.abc import Iterator
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec
from flask import Blueprint, Response, abort, request

from companion.language import catalogue
from companion.language.catalogue import words
from companion.language.message import say
from companion.server.http import answer, language

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
    ".png": "image/png",
    ".json": "application/json",
}
_KEY = re.compile(r"\{@([\w.-]+)\}")
# Indentation, and a comment that starts a line.
_UNREAD = re.compile(rb"^ *(//[^\n]*|/\*.*?\*/)|^ +", re.MULTILINE | re.DOTALL)
_BODY = re.compile(r"<body[^>]*>")
_TOO_OLD = '<h2 id="too-old" hidden>{@link.too-old}</h2><script src="/web/lib/too-old.js"></script>'


class _File(NamedTuple):
    content: bytes
    compressed: bytes
    version: str
    mimetype: str


def _walk(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, Traversable]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        elif PurePosixPath(entry.name).suffix in _TYPES:
            yield prefix + entry.name, entry


def routes() -> Blueprint:
    blueprint = Blueprint("assets", __name__)
    files = dict(_walk(resources.files("companion") / "web"))

    @cache
    def load(path: str) -> _File:
        return _prepared(files[path].read_bytes(), PurePosixPath(path).suffix)

    @cache
    def load_page(path: str, spoken: str) -> _File:
        return _prepared(_worded_page(files[path].read_text("utf-8"), spoken).encode(), ".html")

    @blueprint.get("/web/<path:path>")
    def asset(path: str) -> Response:
        if path not in files:
            abort(404)
        return _send(load(path))

    @blueprint.get("/words/<spoken>/<area>.json")
    def area_words(spoken: str, area: str) -> Response:
        if spoken not in catalogue.languages() or area not in catalogue.areas():
            abort(404)
        return _send(_area(spoken, area))

    @blueprint.get("/words/languages.json")
    def languages() -> Response:
        return answer({each: words(say("common.language"), each) for each in catalogue.languages()})

    @blueprint.get("/", defaults={"name": "phone"})
    @blueprint.get("/<name>")
    def page(name: str) -> Response:
        path = f"pages/{name}/page.html"
        if path not in files:
            abort(404)
        response = _send(load_page(path, language()))
        response.vary.add("Accept-Language")
        return response

    return blueprint


def _worded_page(page: str, spoken: str) -> str:
    """Scripts word the templates. What comes before the first one must be read without them."""
    start, template, rest = page.partition("<template")
    start = _BODY.sub(rf"\g<0>{_TOO_OLD}", start, count=1)
    start = _KEY.sub(lambda found: html.escape(words(say(found[1]), spoken)), start)
    return start.replace('<html lang="en"', f'<html lang="{spoken}"') + template + rest


@cache
def _area(spoken: str, name: str) -> _File:
    """The language's messages, and then the English for any that it lacks."""
    if name == catalogue.STORED_AREA:
        return _prepared(msgspec.json.encode(catalogue.stored_words(spoken)), ".json")
    own, english = catalogue.read_area(spoken, name), catalogue.read_area(catalogue.ENGLISH, name)
    lacking = {key: wording for key, wording in english.messages.items() if key not in own.messages}
    areas = [own, catalogue.Area(lacking, english.plurals)] if lacking else [own]
    return _prepared(msgspec.json.encode(areas), ".json")


def _prepared(content: bytes, suffix: str) -> _File:
    if suffix in (".js", ".css", ".html"):
        # Comments would be a sixth of a phone's first load. Lines keep their numbers.
        content = _UNREAD.sub(lambda found: b"\n" * found[0].count(b"\n"), content)
    return _File(content, gzip.compress(content, mtime=0), f"{zlib.crc32(content):x}", _TYPES[suffix])


def _send(file: _File) -> Response:
    # No charset is sent, as each page declares UTF-8 for itself and its files.
    zipped = request.accept_encodings["gzip"] > 0
    response = Response(file.compressed if zipped else file.content, content_type=file.mimetype)
    if zipped:
        response.content_encoding = "gzip"
    response.set_etag(file.version, weak=True)
    # Kept only by the browser that asked, so no Vary header is needed on each of dozens of files.
    response.cache_control.no_cache = response.cache_control.private = True
    response.make_conditional(request)
    # A Pi often has the wrong date, and nothing here is cached by it.
    del response.date
    return response
