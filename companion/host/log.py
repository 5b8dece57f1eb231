"""The program's log, for the host page."""

import logging
import re
from collections import deque

from companion.host.root import LOG_LINES

FORMAT = "%(levelname)s %(message)s"

_ENTRY = re.compile(r"(DEBUG|INFO|WARNING|ERROR|CRITICAL|Error:|==>|companion[\w-]*\.service:) ")
_FRAME = re.compile(r'Traceback \(most recent call last\):$|  File ".*", line \d+')
_ERROR_TYPE = re.compile(r"[\w.]+(Error|Exception)\b")


class RecentLog(logging.Handler):
    """For a computer that has no journal to ask."""

    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter(FORMAT))
        self._entries: deque[str] = deque(maxlen=LOG_LINES)

    def emit(self, record: logging.LogRecord) -> None:
        self._entries.append(self.format(record))

    @property
    def text(self) -> str:
        return "\n".join(list(self._entries))


def without_secrets(text: str) -> list[str]:
    """An error's own words could name a card in someone's hand, so only its type and place are kept."""
    lines, in_traceback = [], True  # The text may begin part of the way through one.
    for line in text.splitlines():
        if _ENTRY.match(line):
            in_traceback = False
        elif line.startswith("Traceback"):
            in_traceback = True
        if not in_traceback or _FRAME.match(line):
            lines.append(line)
        elif kind := _ERROR_TYPE.match(line):
            lines.append(kind[0])
    return lines
