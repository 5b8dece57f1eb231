"""Connections that follow a view, once the HTTP server has handed them over.

The table's thread writes to them itself, without blocking, as waking another thread would only delay the
screens. Everything else here happens on the server's event loop.
"""

import asyncio
import socket
import threading
import time
from contextlib import suppress

from companion.server.calls import HEADERS
from companion.table.screens.subscribers import Audience, Screens, View

HEARTBEAT_SECONDS = 5.0
# A reader that falls this far behind is dropped, and gets the current view when it comes back.
MOST_BYTES = 256_000
# These are for streams that follow nothing: they have yet to show a key, or have been told to go.
MOST_ADRIFT = 300
ADRIFT_SECONDS = 10.0

_READ_BYTES = 4096  # At a time, so that one sender cannot keep the others waiting.


class Stream:
    """One connection. A subclass says what goes over it."""

    def __init__(self, link: socket.socket, streams: "Streams") -> None:
        self.audience: Audience | None = None
        self.adrift_since: float | None = time.monotonic()
        self._link, self._streams = link, streams
        self._events = asyncio.get_running_loop()
        self._writing = threading.RLock()
        link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, MOST_BYTES)
        self._listen()
        streams.add(self)

    def follow(self, audience: Audience) -> None:
        self.audience, self.adrift_since = audience, None
        self._streams.screens.attach(audience, self)

    def send(self, view: View) -> None:
        raise NotImplementedError

    def close(self, replaced: bool) -> None:
        raise NotImplementedError

    def beat(self) -> None:
        raise NotImplementedError

    def drop(self) -> None:
        if self._link.fileno() >= 0:
            self._events.remove_reader(self._link)
            with self._writing:
                self._link.close()
            self._streams.remove(self)

    def _listen(self) -> None:
        if self._link.fileno() >= 0:
            self._events.add_reader(self._link, self._read)

    def _read(self) -> None:
        try:
            data = self._link.recv(_READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            self._received(data)
        else:
            self.drop()

    def _received(self, data: bytes) -> None:
        pass

    # From any thread

    def _write(self, data: bytes) -> None:
        with self._writing:
            try:
                if self._link.send(data) < len(data):
                    self._hang_up()
            except OSError:
                # The phone has gone or stalled, which is no concern of whoever is making a move.
                self._hang_up()

    def _hang_up(self) -> None:
        """Sends no more. Closing at once could lose what was last sent, so the reader gets time to go."""
        self.adrift_since = self.adrift_since or time.monotonic()
        with self._writing, suppress(OSError):
            self._link.shutdown(socket.SHUT_WR)


class EventStream(Stream):
    """Server-sent events."""

    def __init__(self, link: socket.socket, streams: "Streams", chunked: bool) -> None:
        super().__init__(link, streams)
        self._chunked = chunked
        headers = HEADERS | {"Content-Type": "text/event-stream; charset=utf-8", "Connection": "close"}
        if chunked:
            headers["Transfer-Encoding"] = "chunked"
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self._write(f"HTTP/1.1 200 OK\r\n{lines}\r\n".encode())

    def send(self, view: View) -> None:
        self._put(b"data: %b\n\n" % view.whole())

    def close(self, replaced: bool) -> None:
        if replaced:
            self._put(b"event: replaced\ndata: {}\n\n")
        self._put(b"")
        self._hang_up()

    def beat(self) -> None:
        self._put(b": heartbeat\n\n")

    def _put(self, event: bytes) -> None:
        self._write(b"%X\r\n%b\r\n" % (len(event), event) if self._chunked else event)


class Streams:
    """All that are open, oldest first."""

    def __init__(self, screens: Screens) -> None:
        self.screens = screens
        self._open: list[Stream] = []

    def add(self, stream: Stream) -> None:
        for each in [each for each in self._open if each.adrift_since][:-MOST_ADRIFT]:
            each.drop()
        self._open.append(stream)

    def remove(self, stream: Stream) -> None:
        self._open.remove(stream)
        if stream.audience:
            self.screens.detach(stream.audience, stream)

    def beat(self, now: float) -> None:
        for stream in self._open[:]:
            if stream.adrift_since is None:
                stream.beat()
            elif now - stream.adrift_since > ADRIFT_SECONDS:
                stream.drop()

    def close(self) -> None:
        for stream in self._open[:]:
            stream.drop()
