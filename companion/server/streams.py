"""Server-sent events, written straight from the table's thread to each screen's socket.

Waking a thread for each screen would double the time from a press to the last one, and sleeping phones would
use the threads up. So once waitress has sent the headers, a stream takes the socket from it. That relies on
waitress's channel, which is why its version is pinned.
"""

import socket
import threading
from collections.abc import Iterable
from typing import Any

from flask import Response
from waitress.channel import ClientDisconnected

from companion.table.screens.subscribers import Audience, Screens

HEARTBEAT_SECONDS = 5.0
# A reader that falls this far behind is dropped, and gets the current view when it comes back.
MOST_BYTES = 256_000
ENVIRON_KEY = "companion.streams"

# Closed to make room. A page that came straight back each time would only push out the next.
_REPLACED = b"event: replaced\ndata: {}\n\n"


class Stream:
    def __init__(self, link: socket.socket, chunked: bool, screens: Screens, audience: Audience) -> None:
        self.screens, self.audience = screens, audience
        self._link: socket.socket | None = link
        self._chunked = chunked
        self._writing = threading.Lock()
        link.setblocking(False)
        link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, MOST_BYTES)

    def send(self, view: bytes) -> None:
        self.put(b"data: %b\n\n" % view)

    def close(self) -> None:
        if not self.audience.signed_out:
            self.put(_REPLACED)
        self.put(b"")
        with self._writing:
            self._hang_up()

    def put(self, event: bytes) -> None:
        data = b"%X\r\n%b\r\n" % (len(event), event) if self._chunked else event
        with self._writing:
            try:
                if self._link and self._link.send(data) < len(data):
                    self._hang_up()
            except OSError:
                # The phone has gone or stalled, which is no concern of whoever is making a move.
                self._hang_up()

    def has_ended(self) -> bool:
        with self._writing:
            try:
                if self._link and not self._link.recv(4096):
                    self._hang_up()
            except BlockingIOError:
                pass
            except OSError:
                self._hang_up()
            return self._link is None

    def _hang_up(self) -> None:
        if self._link:
            self._link.close()
            self._link = None


class Streams:
    """All that are open."""

    def __init__(self) -> None:
        self._open: list[Stream] = []
        self._lock = threading.Lock()

    def add(self, stream: Stream) -> None:
        with self._lock:
            # So that a page which was reloaded does not push out one that is live.
            self._forget_ended()
            self._open.append(stream)
            stream.screens.attach(stream.audience, stream)

    def beat(self) -> None:
        with self._lock:
            self._forget_ended()
            for stream in self._open:
                stream.put(b": heartbeat\n\n")

    def _forget_ended(self) -> None:
        for stream in [each for each in self._open if each.has_ended()]:
            self._open.remove(stream)
            stream.screens.detach(stream.audience, stream)


class EventStream(Response):
    def __init__(self, screens: Screens, audience: Audience) -> None:
        super().__init__(mimetype="text/event-stream")
        self._screens, self._audience = screens, audience

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        write = start_response(self.status, [each for each in self.headers if each[0] != "Content-Length"])
        write(b"")
        channel = environ["waitress.client_disconnected"].__self__
        with channel.outbuf_lock:
            taken = channel.connected and not channel.total_outbufs_len and environ["REQUEST_METHOD"] == "GET"
            link = channel.socket.dup() if taken else None
        if link:
            chunked = environ["SERVER_PROTOCOL"] == "HTTP/1.1"
            environ[ENVIRON_KEY].add(Stream(link, chunked, self._screens, self._audience))
        # Waitress now closes its own handle on the socket, and writes no more.
        raise ClientDisconnected
