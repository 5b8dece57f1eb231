"""Finds the reader's serial port, keeps it open and feeds its bytes to a parser."""

import errno
import math
import select
import socket
import termios
import time
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

import serial

from companion.config import Reader
from companion.devices.device import Absent, Device, DeviceProblem, Listener
from companion.devices.readers.lines import LinesParser
from companion.devices.readers.parser import Parser, pass_on
from companion.devices.readers.pn532 import Pn532Parser
from companion.devices.readers.rdm6300 import Rdm6300Parser
from companion.language.message import say

DEV = Path("/dev")
PARSERS: dict[str, type[Parser]] = {"lines": LinesParser, "rdm6300": Rdm6300Parser, "pn532": Pn532Parser}

# A port and when it was made, as its name may pass to whatever is plugged in next.
Plugged = tuple[Path, int]

# pyserial lets termios.error through, and that is not an OSError.
PORT_ERRORS = (OSError, termios.error)


def usb_ports() -> list[Path]:
    return [port for pattern in ("ttyACM*", "ttyUSB*", "cu.usb*") for port in sorted(DEV.glob(pattern))]


def _plugged_in() -> list[Plugged]:
    found = []
    for path in usb_ports():
        with suppress(FileNotFoundError):
            found.append((path, path.lstat().st_ctime_ns))
    return found


def open_port(settings: Reader, bystanders: Container[Plugged] = ()) -> serial.Serial:
    """The configured port or, for "auto", the first USB serial port that opens and is no bystander."""
    problems = []
    if settings.port == "auto":
        paths = [path for path, made in _plugged_in() if (path, made) not in bystanders]
    else:
        paths = [Path(settings.port)]
    for path in paths:
        try:
            baud = settings.baud or PARSERS[settings.protocol].baud
            return serial.Serial(str(path), baud, timeout=0, write_timeout=1, exclusive=True)
        except (*PORT_ERRORS, ValueError) as error:
            problems.append(_explain(str(path), error, settings.on_header))
    if problems:
        raise problems[0]
    raise Absent(say("devices.no-reader"), say("devices.no-reader-fix"))


def _explain(path: str, error: Exception, on_header: bool) -> DeviceProblem:
    match getattr(error, "errno", None):
        case errno.ENOENT if on_header:
            return DeviceProblem(say("devices.uart-off", path=path), say("devices.uart-off-fix"))
        case errno.ENOENT:
            return DeviceProblem(say("devices.no-reader-at", path=path), say("devices.no-reader-at-fix"))
        case errno.EACCES:
            return DeviceProblem(
                say("devices.forbidden", path=path), say("devices.join-group-fix", group="dialout")
            )
        case errno.EAGAIN | errno.EBUSY:
            return DeviceProblem(say("devices.reader-busy", path=path), say("devices.reader-busy-fix"))
    return DeviceProblem(
        say("devices.not-serial", path=path, error=str(error)), say("devices.not-serial-fix")
    )


def exchange(
    port: serial.Serial, parser: Parser, timeout: float, *wakers: socket.socket
) -> tuple[bytes, list[str]]:
    """Waits for bytes, the parser's deadline, `timeout` or a waker. Gives the bytes and their tags."""
    wait = max(0, min(timeout, parser.deadline - time.monotonic()))
    select.select(
        [port.fileno(), *(waker.fileno() for waker in wakers)], [], [], None if wait == math.inf else wait
    )
    data = port.read(4096)
    now = time.monotonic()
    if data:
        # Bytes that waited while this thread was held up did not follow a silence.
        parser.deadline = max(parser.deadline, math.nextafter(now, math.inf))
    tags = parser.feed(data, now)
    if output := parser.take_output():
        port.write(output)
    return data, tags


class ReaderDriver(Device):
    def __init__(self, settings: Reader, listener: Listener) -> None:
        super().__init__("reader", listener)
        self._settings = settings
        self._waker, self._wake_end = socket.socketpair()
        # The ports that were there when another gave a card, and so are not the reader.
        self._bystanders: set[Plugged] = set()

    def close(self) -> None:
        super().close()
        self._waker.close()

    def _wake(self) -> None:
        self._wake_end.close()

    def _run(self) -> None:
        parser, proven = PARSERS[self._settings.protocol](), False
        with open_port(self._settings, self._bystanders) as port:
            self.description = say(
                "devices.serial-reader",
                protocol=self._settings.protocol,
                path=port.port,
                baud=str(port.baudrate),
            )
            self._report(None)
            try:
                while not self._closing.is_set():
                    data, tags = exchange(port, parser, math.inf, self._waker)
                    if tags and not proven:
                        proven = True
                        self._bystanders = {each for each in _plugged_in() if str(each[0]) != port.port}
                    if pass_on(parser, data, tags, self._listener, self._tell):
                        self._report(parser.problem)
            except PORT_ERRORS as error:
                raise DeviceProblem(
                    say("devices.reader-unplugged", path=port.port), say("devices.reader-unplugged-fix")
                ) from error
