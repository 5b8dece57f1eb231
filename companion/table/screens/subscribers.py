"""Each caller's latest view, and the streams that are sent it. Safe to use from any thread."""

import os
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

import msgspec

from companion.language.catalogue import words
from companion.language.message import Text
from companion.table.screens.changes import changes

STREAMS_PER_SEAT = 6
MOST_SPECTATORS = 256
# Each start counts revisions from a higher floor, so that they keep rising without being stored.
_REVISIONS_PER_START = 10_000_000

_encode = msgspec.json.Encoder().encode
# Every seat asks the same question of the shared part.
_shared_changes = lru_cache(maxsize=1)(changes)


class View(msgspec.Struct, frozen=True):
    """In parts, each a JSON object, so that what all callers share is encoded and compared once."""

    revision: int
    trouble: bytes
    shared: bytes
    own: bytes

    def whole(self) -> bytes:
        parts = self.trouble[1:-1], self.shared[1:-1], self.own[1:]
        return b'{"revision":%d,%b,%b,%b' % (self.revision, *parts)

    def changes_from(self, old: "View") -> bytes:
        return b'[[["revision"],%d]%b%b%b]' % (
            self.revision,
            changes(old.trouble, self.trouble) if old.trouble != self.trouble else b"",
            _shared_changes(old.shared, self.shared) if old.shared != self.shared else b"",
            changes(old.own, self.own) if old.own != self.own else b"",
        )


class Stream(Protocol):
    def send(self, view: View) -> None:
        """Never blocks and never raises."""

    def close(self, replaced: bool) -> None:
        """A page that came straight back each time it was `replaced` would only push out the next."""


@dataclass(eq=False)
class Audience:
    """Everyone who holds one credential: a seat's token or, where `seat` is None, the table code."""

    seat: int | None
    latest: View
    streams: list[Stream] = field(default_factory=list)
    signed_out: bool = False

    @property
    def view(self) -> bytes:
        return self.latest.whole()

    def show(self, trouble: bytes, shared: bytes, own: bytes) -> None:
        old = self.latest
        if (shared, own, trouble) != (old.shared, old.own, old.trouble):
            self.latest = View(old.revision + 1, trouble, shared, own)
            for stream in self.streams:
                stream.send(self.latest)

    def close(self) -> None:
        while self.streams:
            self.streams.pop().close(replaced=False)


def _in_view(trouble: Text | None) -> bytes:
    return _encode({"trouble": words(trouble), "trouble_said": trouble} if trouble else {"trouble": None})


class Screens:
    def __init__(self, starts: int) -> None:
        self._first_revision = starts * _REVISIONS_PER_START + 1
        self._audiences: dict[str, Audience] = {}
        self._sentence: Text | None = None
        self._trouble = _in_view(None)
        self._lock = threading.Lock()

    def audience(self, key: str) -> Audience | None:
        return self._audiences.get(key)

    def is_open(self, key: str | None) -> bool:
        """Whether a page is following this credential's view."""
        return key in self._audiences and bool(self._audiences[key].streams)

    def publish(self, shared: object, owns: Mapping[str, tuple[int | None, object]]) -> None:
        """`owns` has each credential's seat and the rest of its view. Any other credential is signed out."""
        common = _encode(shared)
        with self._lock:
            for key in self._audiences.keys() - owns.keys():
                gone = self._audiences.pop(key)
                gone.signed_out = True
                gone.close()
            for key, (seat, own) in owns.items():
                parts = self._trouble, common, _encode(own)
                if audience := self._audiences.get(key):
                    audience.show(*parts)
                else:
                    self._audiences[key] = Audience(seat, View(self._first_revision, *parts))
        # A screen on this same computer goes before whatever the table does next, such as the lights.
        os.sched_yield()

    def set_trouble(self, sentence: Text | None) -> bool:
        """Tells everyone why the table is not answering. Returns whether that is news."""
        with self._lock:
            if sentence == self._sentence:
                return False
            self._sentence, self._trouble = sentence, _in_view(sentence)
            for audience in self._audiences.values():
                audience.show(self._trouble, audience.latest.shared, audience.latest.own)
            return True

    def attach(self, audience: Audience, stream: Stream) -> None:
        """The oldest streams make way, so abandoned ones cannot pile up, and only ever for their own kind."""
        with self._lock:
            if audience.signed_out:
                stream.close(replaced=False)
                return
            audience.streams.append(stream)
            if len(audience.streams) > (STREAMS_PER_SEAT if audience.seat else MOST_SPECTATORS):
                audience.streams.pop(0).close(replaced=True)
            stream.send(audience.latest)

    def detach(self, audience: Audience, stream: Stream) -> None:
        with self._lock:
            if stream in audience.streams:
                audience.streams.remove(stream)

    def close(self) -> None:
        """Nobody is signed out, or a phone that called just then would forget its seat."""
        with self._lock:
            for audience in self._audiences.values():
                audience.close()
