"""The far end of a serial cable: a pseudo-terminal that pyserial really opens."""

import contextlib
import fcntl
import os
import select
import socket
import struct
import termios
import threading
import tty
from pathlib import Path

from companion.devices.readers.lines import GAP_SECONDS
from companion.devices.readers.models import Pn532Chip
from companion.errors import Malformed
from companion.language.message import say

MAX_WAITING_BYTES = 4_000_000


class SimulatedReader:
    """Bytes sent before the port is opened, or faster than it is read, wait their turn.

    A `link` to the terminal gives it a name that outlasts a replug.
    A `chip` answers what the host writes, and loses power with the cable.
    """

    pause_seconds = 3 * GAP_SECONDS  # Enough to part one scan from the next.

    def __init__(self, link: Path | None = None, chip: Pn532Chip | None = None) -> None:
        self._link = link
        self.chip = chip
        self._waiting = bytearray()
        self._lock = threading.Lock()
        self._cable: tuple[threading.Thread, socket.socket] | None = None
        self.replug()

    def send(self, data: bytes) -> None:
        """While the cable is out, the bytes go nowhere."""
        with self._lock:
            if self._cable is None:
                return
            if len(self._waiting) + len(data) > MAX_WAITING_BYTES:
                raise Malformed(say("devices.too-many-bytes"))
            if data and not self._waiting:
                self._cable[1].send(b"!")
            self._waiting += data

    def unplug(self) -> None:
        with self._lock:
            cable, self._cable = self._cable, None
            self._waiting.clear()
        if cable is not None:
            thread, wake_end = cable
            if self._link:
                self._link.unlink(missing_ok=True)
            wake_end.close()
            thread.join()
            if self.chip:
                self.chip.lose_power()

    def replug(self, link: Path | None = None) -> None:
        """`link` is the name that it comes back under."""
        self.unplug()
        self._link = link or self._link
        far_end, near_end = os.openpty()
        tty.setraw(near_end)
        fcntl.ioctl(far_end, termios.TIOCPKT, struct.pack("i", 1))
        os.set_blocking(far_end, False)
        terminal = Path(os.ttyname(near_end))
        if self._link:
            self._link.symlink_to(terminal)
        self.port = self._link or terminal
        wake_end, waker = socket.socketpair()
        thread = threading.Thread(target=self._pass_bytes, args=(far_end, near_end, waker), daemon=True)
        self._cable = thread, wake_end
        thread.start()

    def close(self) -> None:
        self.unplug()

    def _pass_bytes(self, far_end: int, near_end: int, waker: socket.socket) -> None:
        opened = False
        try:
            while True:
                with self._lock:
                    writers = [far_end] if opened and self._waiting else []
                readable, writable, _ = select.select([far_end, waker.fileno()], writers, [])
                if waker.fileno() in readable and not waker.recv(4096):
                    return
                if far_end in readable:
                    # In packet mode the first byte says what the host did. pyserial ends its opening by
                    # discarding all input, so that is the sign that bytes will no longer be lost.
                    packet = os.read(far_end, 4096)
                    opened = opened or bool(packet[0] & termios.TIOCPKT_FLUSHREAD)
                    if self.chip and (reply := self.chip.answer(packet[1:])):
                        self.send(reply)
                if writable:
                    with self._lock, contextlib.suppress(BlockingIOError):
                        del self._waiting[: os.write(far_end, self._waiting[:1024])]
        finally:
            waker.close()
            os.close(far_end)
            os.close(near_end)
