"""What a driver asks of a reader's protocol. Parsers do no I/O and read no clock."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from companion.devices.device import DeviceProblem, Listener


class Parser(ABC):
    baud = 9600
    # When `feed` must next be called even if nothing has arrived.
    deadline = math.inf
    # Text that may be a code, and whether it came whole. The driver empties it.
    doubtful: Sequence[tuple[str, bool]] = ()
    # What is wrong with the reader, as far as its bytes tell.
    problem: DeviceProblem | None = None
    # How many bytes it has dropped that a healthy reader would not send. A frame that was cut by the start
    # or end of listening is not among them.
    strays = 0
    # Whether it has seen what another protocol, or the wrong speed, would hardly give.
    recognised = False

    @abstractmethod
    def feed(self, data: bytes, now: float) -> list[str]:
        """The tags completed by `data`, or by the silence up to `now`."""

    def take_output(self) -> bytes:
        """What must now be written to the reader."""
        return b""


def pass_on(
    parser: Parser, data: bytes, tags: list[str], listener: Listener, tell: Callable[..., bool]
) -> bool:
    """Gives the listener all that the parser made of `data`. True if every call returned."""
    told = [tell(listener.reader_bytes, data)] if data else []
    doubtful, parser.doubtful = parser.doubtful, ()
    told += [tell(listener.scan, tag) for tag in tags]
    told += [tell(listener.doubtful_scan, *each) for each in doubtful]
    return all(told)
