"""125 kHz readers: the RDM6300, and the ID-12LA and ID-20LA, which add a CR LF to the same frame."""

import math
import re
from functools import reduce
from operator import xor

from companion.devices.readers.parser import Parser

# An RDM6300 repeats a tag about every 65 ms, but misses some as the card moves.
REPEAT_SECONDS = 1.0

_FRAME = re.compile(rb"\x02([0-9A-Fa-f]{12})(\r\n)?\x03")
_FRAME_START = re.compile(rb"\x02[0-9A-Fa-f]{0,12}\r?\n?\Z")
_FRAME_END = re.compile(rb"[0-9A-Fa-f]{0,12}\r?\n?\x03")
_LONGEST_FRAME = 16
_MOST_REMEMBERED = 8


class Rdm6300Parser(Parser):
    """Interference now and then makes a frame with a good checksum, but never the same one twice.

    So an RDM6300's first frame is only doubtful, and counts if it names a known card. An ID-12LA sends once.
    """

    def __init__(self) -> None:
        self._rest = b""
        self._opening = b""
        self._dropped = 0
        self._seen: dict[str, float] = {}

    def feed(self, data: bytes, now: float) -> list[str]:
        self._opening += data[: _LONGEST_FRAME - len(self._opening)]
        data = self._rest + data
        start = _FRAME_START.search(data[-_LONGEST_FRAME:])
        self._rest = start[0] if start else b""
        self._dropped += len(data) - len(self._rest)
        tags = []
        for found in _FRAME.finditer(data):
            self.recognised = True
            frame = bytes.fromhex(found[1].decode())
            if reduce(xor, frame) == 0:
                self._dropped -= len(found[0])
                # Interference also reads as all zeros, whose checksum is valid.
                tags += self._confirmed(frame[:5].hex().upper(), bool(found[2]), now) if any(frame) else []
        cut = _FRAME_END.match(self._opening)
        self.strays = self._dropped - (len(cut[0]) if cut else 0)
        return tags

    def _confirmed(self, tag: str, sent_once: bool, now: float) -> list[str]:
        repeated = now - self._seen.pop(tag, -math.inf) < REPEAT_SECONDS
        self._seen = dict([*self._seen.items(), (tag, now)][-_MOST_REMEMBERED:])
        if repeated or sent_once:
            return [tag]
        self.doubtful = [*self.doubtful[-_MOST_REMEMBERED:], (tag, True)]
        return []
