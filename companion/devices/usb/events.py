"""From the bytes of Linux's `struct input_event` to keys going down and up."""

import struct
from collections.abc import Callable, Iterator, Mapping

from companion.devices.usb.keys import AXIS_KEYS, AXIS_NAMES, KEY_NAMES

# Seconds, microseconds, type, code and value.
EVENT = struct.Struct("llHHi")
EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
SYN_REPORT, SYN_DROPPED = 0, 3
_LAST_TYPE = 0x1F
_UP, _DOWN, _AUTO_REPEAT = 0, 1, 2
# How far from its middle a stick counts as pushed, and as let go. The gap stops a wobble from pressing twice.
_PUSHED, _LET_GO = 0.6, 0.4


def report(kind: int, code: int, value: int) -> bytes:
    """One event as the kernel hands it over."""
    return EVENT.pack(0, 0, kind, code, value) + EVENT.pack(0, 0, EV_SYN, SYN_REPORT, 0)


class KeyDecoder:
    """`axes` has each axis's least and greatest value. `keys_down` asks the device what is down now."""

    def __init__(self, axes: Mapping[int, tuple[int, int]], keys_down: Callable[[], set[str]]) -> None:
        self.down = keys_down()
        self.garbled = False  # Whether the last bytes held anything that no device should send.
        self._axes, self._keys_down = axes, keys_down
        self._dropping = False

    def feed(self, data: bytes) -> list[tuple[str, bool]]:
        whole = len(data) - len(data) % EVENT.size
        self.garbled = whole != len(data)
        changes = []
        for _, _, kind, code, value in EVENT.iter_unpack(data[:whole]):
            for key, down in self._states(kind, code, value):
                if down != (key in self.down):
                    (self.down.add if down else self.down.discard)(key)
                    changes.append((key, down))
        return changes

    def _states(self, kind: int, code: int, value: int) -> Iterator[tuple[str, bool]]:
        if (kind, code) == (EV_SYN, SYN_DROPPED):
            self._dropping = True
        elif self._dropping:
            # The kernel's buffer overflowed: what follows up to the next report is incomplete.
            if (kind, code) == (EV_SYN, SYN_REPORT):
                self._dropping, now = False, self._keys_down()
                yield from ((key, key in now) for key in sorted(now | self.down))
        elif kind > _LAST_TYPE or (
            kind == EV_KEY and (code not in KEY_NAMES or not 0 <= value <= _AUTO_REPEAT)
        ):
            self.garbled = True
        elif kind == EV_KEY and value in (_UP, _DOWN):
            yield KEY_NAMES[code], value == _DOWN
        elif kind == EV_ABS and code in self._axes and code in AXIS_NAMES:
            least, most = self._axes[code]
            push = (2 * value - least - most) / max(most - least, 1)
            for key, towards in ((f"{AXIS_NAMES[code]}-", -push), (f"{AXIS_NAMES[code]}+", push)):
                if key in AXIS_KEYS:
                    yield key, towards > (_LET_GO if key in self.down else _PUSHED)
