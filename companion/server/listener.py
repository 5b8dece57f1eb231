"""The HTTP server. It shows views itself, and gives every other request to the Flask app.

Sleeping phones and slow senders cannot hold up a move: a request gets a thread only once all of it has come.
"""

import asyncio
import gc
import logging
import resource
import socket
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import IO, cast
from wsgiref.types import WSGIApplication

import msgspec
from tornado.http1connection import HTTP1Connection
from tornado.httpserver import HTTPServer
from tornado.httputil import (
    HTTPConnection,
    HTTPHeaders,
    HTTPMessageDelegate,
    HTTPServerRequest,
    RequestStartLine,
    ResponseStartLine,
)
from tornado.wsgi import WSGIContainer

from companion.errors import CompanionError, Malformed
from companion.server import streams
from companion.server.auth import Auth
from companion.server.calls import HEADERS, TooLarge, explain, spoken
from companion.server.sockets import Socket
from companion.table.loop import MOST_WAITING, Loop

MOST_CONNECTIONS = 400  # Streams are not among them.
IDLE_SECONDS = 60.0
# Each route has a lower limit of its own. A body under this one is read first, so that its sender hears why.
MOST_BODY_BYTES = 20_000_000

_BODY_BYTES_IN_MEMORY = 128_000
_HEADER_BYTES = 16_000
_THREADS = MOST_WAITING + 8
_OPEN_FILES = 2048
_DEAD_PEER_MILLISECONDS = 20_000
_FAREWELL_SECONDS = 5.0
_QUIET_START_SECONDS = 0.5

_MakeApp = Callable[[], WSGIApplication]


def bind(host: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=MOST_CONNECTIONS
        )
    except OSError as error:
        raise Malformed(
            f"Cannot listen on {host} port {port}: {error.strerror}. Choose another with --host or --port."
        ) from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Connections inherit it, so a stream to a phone that has left the network ends.
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _DEAD_PEER_MILLISECONDS)
    listening.setblocking(False)
    return listening


class _Request(HTTPServerRequest):
    content: IO[bytes]

    def language(self) -> str:
        asked = self.query_arguments.get("lang", [b""])[0].decode("latin-1")
        return spoken(asked, self.headers.get("Accept-Language", ""))


class _Routes(WSGIContainer):
    def respond(self, request: _Request) -> tuple[int, HTTPHeaders, bytes]:
        """In one go. The container's own way makes three trips to a thread."""
        from werkzeug.test import run_wsgi_app

        # Tornado fails on a port that is not a number, and Flask goes by the header anyway.
        request.host = "localhost"
        environ = self.environ(request) | {"wsgi.input": request.content}
        body, status, given = run_wsgi_app(self.wsgi_application, environ, buffered=True)
        headers = HTTPHeaders()
        for name, value in given:
            headers.add(name, value)
        return int(status[:3]), headers, b"".join(body)


class _Exchange(HTTPMessageDelegate):
    """One request, from before its first byte until it is answered."""

    def __init__(self, server: "Server", connection: HTTP1Connection) -> None:
        self.connection, self.heard = connection, time.monotonic()
        self.request: _Request | None = None
        self.whole = False
        self._server = server

    def headers_received(
        self, start_line: RequestStartLine | ResponseStartLine, headers: HTTPHeaders
    ) -> None:
        headers.setdefault("Host", "localhost")
        self.request = _Request(
            connection=self.connection, start_line=cast(RequestStartLine, start_line), headers=headers
        )
        self.request.content = SpooledTemporaryFile(_BODY_BYTES_IN_MEMORY)  # noqa: SIM115
        with suppress(ValueError):  # Tornado refuses a length that is not a number.
            if int(headers.get("Content-Length", "0")) > MOST_BODY_BYTES:
                _refuse(self.request, TooLarge(MOST_BODY_BYTES))

    def data_received(self, chunk: bytes) -> None:
        assert self.request
        self.heard = time.monotonic()
        try:
            self.request.content.write(chunk)
        except OSError:
            _refuse(self.request, TooLarge(_BODY_BYTES_IN_MEMORY))  # The disk is full.

    def finish(self) -> None:
        assert self.request
        self.whole = True
        # A body that came in chunks has not said its length.
        self.request.headers["Content-Length"] = str(self.request.content.tell())
        self.request.headers.pop("Transfer-Encoding", None)
        self.request.content.seek(0)
        self._server.answer(self.request)

    def on_connection_close(self) -> None:
        if self.request:
            self.request.content.close()


def _refuse(request: _Request, error: Exception) -> None:
    status, details = explain(error, request.language())
    _reply_with_json(request, status, msgspec.json.encode({"error": details}))


def _reply_with_json(request: _Request, status: int, body: bytes) -> None:
    headers = HEADERS | {"Content-Type": "application/json", "Content-Length": str(len(body))}
    _reply(request, status, HTTPHeaders(headers), body)


def _reply(request: _Request, status: int, headers: HTTPHeaders, body: bytes) -> None:
    assert request.connection
    start_line = ResponseStartLine("HTTP/1.1", status, HTTPStatus(status).phrase)
    request.connection.write_headers(start_line, headers, None if request.method == "HEAD" else body)
    request.connection.finish()


def _take(request: HTTPServerRequest) -> socket.socket:
    """The request's connection, for a stream to keep."""
    stream = cast(HTTP1Connection, request.connection).detach()
    stream.set_nodelay(True)
    link = stream.socket.dup()
    stream.close()
    return link


class Server(HTTPServer):
    def initialize(  # type: ignore[override]
        self, make_app: _MakeApp, auth: Auth, loop: Loop, listening: socket.socket
    ) -> None:
        self._threads = ThreadPoolExecutor(_THREADS, "route")
        self._make_app = make_app
        super().initialize(self, max_header_size=_HEADER_BYTES, max_body_size=MOST_BODY_BYTES)
        self._auth, self._loop, self._listening = auth, loop, listening
        self._streams = streams.Streams(loop.table.screens)
        self._exchanges: dict[object, _Exchange] = {}
        self._answering: set[asyncio.Task[None]] = set()
        self._events = asyncio.new_event_loop()
        self._stopping = asyncio.Event()
        loop.death.add_done_callback(lambda _: self.stop())

    def run(self) -> None:
        """Returns once `stop` has been called, or the table has died."""
        self._events.run_until_complete(self._serve())

    def stop(self) -> None:
        """Safe in a signal handler, and from any thread."""
        with suppress(RuntimeError):  # It has closed already.
            self._events.call_soon_threadsafe(self._stopping.set)

    def close(self) -> None:
        """Requests that are under way have a moment to be answered."""
        self._events.run_until_complete(self._finish())
        self._events.close()

    async def _serve(self) -> None:
        self.add_socket(self._listening)
        self._beat()
        self._events.call_later(_QUIET_START_SECONDS, lambda: self._routes)
        await self._stopping.wait()
        super().stop()

    async def _finish(self) -> None:
        self._streams.close()
        if self._answering:
            await asyncio.wait(self._answering, timeout=_FAREWELL_SECONDS)
        await self.close_all_connections()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def start_request(self, server_conn: object, request_conn: HTTPConnection) -> HTTPMessageDelegate:
        self._exchanges.pop(server_conn, None)
        if len(self._exchanges) >= MOST_CONNECTIONS:
            # A sender that drips bytes is never idle, so it is the oldest unfinished requests that go first.
            self._drop(sorted(self._unfinished(), key=lambda each: not self._exchanges[each].request)[:10])
        exchange = self._exchanges[server_conn] = _Exchange(self, cast(HTTP1Connection, request_conn))
        return exchange

    def on_close(self, server_conn: object) -> None:
        super().on_close(server_conn)
        self._exchanges.pop(server_conn, None)

    def answer(self, request: _Request) -> None:
        if request.method == "GET" and request.path in ("/api/socket", "/api/events", "/api/view"):
            request.content.close()
            self._show(request)
        else:
            task = self._events.create_task(self._route(request))
            self._answering.add(task)
            task.add_done_callback(self._answering.discard)

    @cached_property
    def _routes(self) -> asyncio.Future[_Routes]:
        """Making the app is a third of start-up, so buttons and open screens do not wait for it."""

        def make() -> _Routes:
            app = self._make_app()
            # That is never garbage, so a collection in mid-move need not look at it.
            gc.freeze()
            return _Routes(app, self._threads)

        return self._events.run_in_executor(self._threads, make)

    async def _route(self, request: _Request) -> None:
        with request.content:
            try:
                routes = await self._routes
                answer = await self._events.run_in_executor(self._threads, routes.respond, request)
            except Exception as error:
                _refuse(request, error)
            else:
                _reply(request, *answer)

    def _show(self, request: _Request) -> None:
        if cast(HTTP1Connection, request.connection).stream.closed():
            return
        if request.path == "/api/socket":
            Socket(_take(request), self._streams, request, request.language, self._auth, self._loop)
            return
        try:
            audience = self._auth.admit(
                request.headers.get("Authorization", ""), request.remote_ip or "", request.host
            )
        except CompanionError as error:
            _refuse(request, error)
            return
        if request.path == "/api/view":
            _reply_with_json(request, 200, audience.view)
        else:
            chunked = request.version == "HTTP/1.1"
            streams.EventStream(_take(request), self._streams, chunked).follow(audience)

    def _beat(self) -> None:
        self._events.call_later(streams.HEARTBEAT_SECONDS, self._beat)
        now = time.monotonic()
        self._streams.beat(now)
        self._drop([each for each in self._unfinished() if now - self._exchanges[each].heard > IDLE_SECONDS])

    def _unfinished(self) -> list[object]:
        return [connection for connection, exchange in self._exchanges.items() if not exchange.whole]

    def _drop(self, connections: list[object]) -> None:
        for connection in connections:
            self._exchanges.pop(connection).connection.close()


def create(make_app: _MakeApp, auth: Auth, loop: Loop, listening: socket.socket) -> Server:
    # A request that makes no sense is its sender's concern.
    for name in ("tornado.general", "websockets"):
        logging.getLogger(name).setLevel(logging.ERROR)
    # macOS allows 256 unless asked.
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= allowed < _OPEN_FILES:
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (_OPEN_FILES if most < 0 else min(_OPEN_FILES, most), most)
        )
    return Server(make_app, auth, loop, listening)
