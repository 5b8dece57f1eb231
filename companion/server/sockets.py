"""`/api/socket`: views down and moves up, over one WebSocket."""

import socket
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

import msgspec
from tornado.httputil import HTTPServerRequest
from websockets.datastructures import Headers
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Origin

from companion.errors import CompanionError
from companion.server.auth import Auth
from companion.server.calls import MOST_JSON_BYTES, decode, explain, for_caller, read
from companion.server.streams import Stream, Streams
from companion.table.loop import MOST_WAITING, Loop
from companion.table.play.moves import Posted
from companion.table.screens.subscribers import Audience, View

T = TypeVar("T")

# A socket that is refused closes with this plus the status that HTTP would give.
_REFUSED = 4000
_REPLACED = _REFUSED + 409


class Greeting(msgspec.Struct):
    key: str
    lean: bool = False  # Asks for changes in place of whole views, and for heartbeats.


class Socket(Stream):
    def __init__(
        self,
        link: socket.socket,
        streams: Streams,
        request: HTTPServerRequest,
        language: Callable[[], str],
        auth: Auth,
        loop: Loop,
    ) -> None:
        super().__init__(link, streams)
        self._loop = loop
        self._admit = partial(auth.admit, address=request.remote_ip or "", host=request.host)
        self._language = language
        self._lean = False
        self._sent: View | None = None
        self._message = b""
        self._unread: deque[bytes] = deque()
        self._unanswered: set[Future[None]] = set()
        self._paused = False
        # Another website could otherwise guess the code from a phone that is trusted to have it.
        origins = [None, *(Origin(f"{scheme}://{request.host}") for scheme in ("http", "https"))]
        self._protocol = ServerProtocol(origins=origins, state=State.OPEN, max_size=MOST_JSON_BYTES)
        response = self._protocol.accept(Request(request.path, Headers(request.headers.get_all())))
        self._write(response.serialize())
        if self._protocol.handshake_exc:
            self._hang_up()

    # From any thread

    def send(self, view: View) -> None:
        if self._lean and self._sent:
            self._say(b'{"changes":%b}' % view.changes_from(self._sent))
        else:
            self._say(b'{"view":%b}' % view.whole())
        self._sent = view

    def close(self, replaced: bool) -> None:
        self._end(_REPLACED if replaced else CloseCode.GOING_AWAY)

    def beat(self) -> None:
        if self._lean:
            # A page cannot see a ping.
            self._say(b"{}")
        else:
            self._do(self._protocol.send_ping, b"")

    def _say(self, text: bytes) -> None:
        self._do(self._protocol.send_text, text)

    def _end(self, code: int) -> None:
        self._do(self._protocol.fail, code)

    def _do(self, step: Callable[[T], None], given: T) -> None:
        with self._writing:
            if self._protocol.state is State.OPEN:
                step(given)
                for data in self._protocol.data_to_send():
                    if data:
                        self._write(data)
                    else:
                        self._hang_up()

    # On the event loop

    def _received(self, data: bytes) -> None:
        if self._protocol.handshake_exc:
            return
        self._do(self._protocol.receive_data, data)
        for frame in self._protocol.events_received():
            assert isinstance(frame, Frame)
            if frame.opcode is Opcode.BINARY:
                self._end(CloseCode.UNSUPPORTED_DATA)
                return
            if frame.opcode in (Opcode.TEXT, Opcode.CONT):
                self._message += frame.data
                if frame.fin:
                    self._unread.append(self._message)
                    self._message = b""
        self._take_messages()

    def _take_messages(self) -> None:
        """A sender that is ahead of the table is not read until the table has caught up."""
        while self._unread and len(self._unanswered) < MOST_WAITING:
            message = self._unread.popleft()
            if self.audience:
                self._move(self.audience, message)
            else:
                self._greet(message)
        if self._unread and not self._paused:
            self._events.remove_reader(self._link)
        elif self._paused and not self._unread:
            self._listen()
        self._paused = bool(self._unread)

    def _greet(self, message: bytes) -> None:
        try:
            greeting = read(decode(message), Greeting)
            audience = self._admit(f"Bearer {greeting.key}")
        except CompanionError as error:
            self._unread.clear()
            self._end(_REFUSED + explain(error, self._language())[0])
        else:
            self._lean = greeting.lean
            self.follow(audience)

    def _move(self, audience: Audience, message: bytes) -> None:
        fields = {}
        try:
            fields = decode(message)
            posted = read(fields, Posted)
            future = self._loop.ask(
                for_caller(audience, lambda table, _: table.moves.post(audience.seat, posted))
            )
        except CompanionError as error:
            name = fields.get("id")
            self._answer(name if isinstance(name, str) else None, error)
        else:
            self._unanswered.add(future)
            future.add_done_callback(partial(self._settled, posted.id))

    # From any thread

    def _settled(self, name: str | None, future: Future[None]) -> None:
        self._answer(name, future.exception())
        self._unanswered.discard(future)
        if self._unread:
            self._events.call_soon_threadsafe(self._take_messages)

    def _answer(self, name: str | None, error: BaseException | None) -> None:
        if error:
            status, details = explain(error, self._language())
            self._say(msgspec.json.encode({"id": name, "status": status, "error": details}))
        elif name is not None:
            self._say(msgspec.json.encode({"id": name, "status": 200}))
