"""The pages and their files, each read and compressed once."""

import gzip
import zlib
from collections.abc import Iterator
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import PurePosixPath

from flask import Blueprint, Response, abort, request

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
    ".png": "image/png",
}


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
    def load(path: str) -> tuple[bytes, bytes, str]:
        content = files[path].read_bytes()
        return content, gzip.compress(content, mtime=0), f"{zlib.crc32(content):x}"

    @blueprint.get("/web/<path:path>")
    def asset(path: str) -> Response:
        if path not in files:
            abort(404)
        content, compressed, version = load(path)
        zipped = request.accept_encodings["gzip"] > 0
        response = Response(compressed if zipped else content, mimetype=_TYPES[PurePosixPath(path).suffix])
        if zipped:
            response.content_encoding = "gzip"
        response.vary.add("Accept-Encoding")
        response.set_etag(version, weak=True)
        response.cache_control.no_cache = True
        response.make_conditional(request)
        return response

    @blueprint.get("/", defaults={"name": "phone"})
    @blueprint.get("/<name>")
    def page(name: str) -> Response:
        return asset(f"pages/{name}/page.html")

    return blueprint
