"""Each caller's latest view, and the streams that are sent it. Safe to use from any thread."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import msgspec

STREAMS_PER_SEAT = 6
MOST_SPECTATORS = 256
# Each start counts revisions from a higher floor, so that they keep rising without being stored.
_REVISIONS_PER_START = 10_000_000


class Stream(Protocol):
    def send(self, view: bytes) -> None:
        """Never blocks and never raises."""

    def close(self) -> None: ...


@dataclass(eq=False)
class Audience:
    """Everyone who holds one credential: a seat's token or, where `seat` is None, the table code."""

    seat: int | None
    revision: int
    fields: bytes = b""
    view: bytes = b""
    streams: list[Stream] = field(default_factory=list)
    signed_out: bool = False


class Screens:
    def __init__(self, starts: int) -> None:
        self._first_revision = starts * _REVISIONS_PER_START
        self._audiences: dict[str, Audience] = {}
        self._trouble = b"null"
        self._lock = threading.Lock()

    def audience(self, key: str) -> Audience | None:
        return self._audiences.get(key)

    def is_open(self, key: str | None) -> bool:
        """Whether a page is following this credential's view."""
        return key in self._audiences and bool(self._audiences[key].streams)

    def publish(self, views: Mapping[str, tuple[int | None, bytes]]) -> None:
        """`views` has each credential's seat and its view's fields. Any other credential is signed out."""
        with self._lock:
            for key in self._audiences.keys() - views.keys():
                gone = self._audiences.pop(key)
                gone.signed_out = True
                for stream in gone.streams:
                    stream.close()
            for key, (seat, fields) in views.items():
                audience = self._audiences.get(key) or Audience(seat, self._first_revision)
                if fields != audience.fields:
                    audience.fields = fields
                    self._send(audience)
                self._audiences[key] = audience

    def set_trouble(self, sentence: str | None) -> bool:
        """Tells everyone why the table is not answering. Returns whether that is news."""
        trouble = msgspec.json.encode(sentence)
        with self._lock:
            if trouble == self._trouble:
                return False
            self._trouble = trouble
            for audience in self._audiences.values():
                self._send(audience)
            return True

    def attach(self, audience: Audience, stream: Stream) -> None:
        """The oldest streams make way, so abandoned ones cannot pile up, and only ever for their own kind."""
        with self._lock:
            if audience.signed_out:
                stream.close()
                return
            audience.streams.append(stream)
            if len(audience.streams) > (STREAMS_PER_SEAT if audience.seat else MOST_SPECTATORS):
                audience.streams.pop(0).close()
            stream.send(audience.view)

    def detach(self, audience: Audience, stream: Stream) -> None:
        with self._lock:
            if stream in audience.streams:
                audience.streams.remove(stream)

    def close(self) -> None:
        self.publish({})

    def _send(self, audience: Audience) -> None:
        audience.revision += 1
        audience.view = b'{"revision":%d,"trouble":%b,%b}' % (
            audience.revision,
            self._trouble,
            audience.fields,
        )
        for stream in audience.streams:
            stream.send(audience.view)
