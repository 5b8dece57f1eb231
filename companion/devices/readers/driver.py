"""Finds the reader's serial port, keeps it open and feeds its bytes to a parser."""

import errno
import math
import select
import socket
import termios
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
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
LOOK_SECONDS = 1.0
PARSERS: dict[str, type[Parser]] = {"lines": LinesParser, "rdm6300": Rdm6300Parser, "pn532": Pn532Parser}

# pyserial lets termios.error through, and that is not an OSError.
PORT_ERRORS = (OSError, termios.error)


def usb_ports() -> list[Path]:
    return [port for pattern in ("ttyACM*", "ttyUSB*", "cu.usb*") for port in sorted(DEV.glob(pattern))]


def _plugged_in() -> dict[Path, int]:
    """Each USB port and when it was made, as its name may pass to whatever is plugged in next."""
    made = {}
    for path in usb_ports():
        with suppress(FileNotFoundError):
            made[path] = path.lstat().st_ctime_ns
    return made


def open_port(settings: Reader) -> serial.Serial:
    """The configured port or, for "auto", the first USB serial port that opens."""
    return _open_first(usb_ports() if settings.port == "auto" else [Path(settings.port)], settings)


def _open_first(paths: Iterable[Path], settings: Reader) -> serial.Serial:
    problems = []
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
        self._bystanders: dict[Path, int] = {}

    def close(self) -> None:
        super().close()
        self._waker.close()

    def _wake(self) -> None:
        self._wake_end.close()

    def _run(self) -> None:
        port: serial.Serial | None = _open_first(self._candidates(), self._settings)
        while port is not None:
            with port as held:
                try:
                    port = self._listen(held)
                except PORT_ERRORS as error:
                    raise DeviceProblem(
                        say("devices.reader-unplugged", path=held.port), say("devices.reader-unplugged-fix")
                    ) from error

    def _candidates(self) -> list[Path]:
        if self._settings.port != "auto":
            return [Path(self._settings.port)]
        return [path for path, made in _plugged_in().items() if self._bystanders.get(path) != made]

    def _listen(self, port: serial.Serial) -> serial.Serial | None:
        """Until closing, or until there is a likelier port to return.

        A port that "auto" took is only a guess until it gives a card, and yields to any that comes before it.
        """
        parser, path = PARSERS[self._settings.protocol](), Path(str(port.port))
        self.description = say(
            "devices.serial-reader", protocol=self._settings.protocol, path=port.port, baud=str(port.baudrate)
        )
        self._report(None)
        look_at = time.monotonic() + LOOK_SECONDS if self._settings.port == "auto" else math.inf
        while not self._closing.is_set():
            data, tags = exchange(port, parser, look_at - time.monotonic(), self._waker)
            if tags and look_at < math.inf:
                look_at = math.inf
                self._bystanders = {other: made for other, made in _plugged_in().items() if other != path}
            if pass_on(parser, data, tags, self._listener, self._tell):
                self._report(parser.problem)
            if time.monotonic() >= look_at:
                look_at = time.monotonic() + LOOK_SECONDS
                with suppress(DeviceProblem):
                    earlier = takewhile(lambda other: other != path, self._candidates())
                    return _open_first(earlier, self._settings)
        return None
