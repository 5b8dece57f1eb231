"""The table as a process: telling systemd that it is alive, starting again, and turning the computer off."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

from companion.errors import Unavailable
from companion.language.message import say

_WATCHDOG_SECONDS = 2.0
_REFUSAL_SECONDS = 1.0


def notify(message: str) -> None:
    if path := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
            link.sendto(
                message.encode(), socket.MSG_DONTWAIT, path.replace("@", "\0", 1) if path[0] == "@" else path
            )


class Watchdog:
    def __init__(self) -> None:
        self._next = 0.0

    def feed(self) -> None:
        if (now := time.monotonic()) >= self._next:
            self._next = now + _WATCHDOG_SECONDS
            notify("WATCHDOG=1")


def start_again(port: int) -> None:
    """In this same process, so it works with systemd or without. Pages find it at the port that it had."""
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:], f"--port={port}"])


def power_off(command: Sequence[str]) -> None:
    """Waits just long enough to hear if the command is refused."""
    try:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_REFUSAL_SECONDS)
    except OSError as error:
        raise Unavailable("no-shutdown", say("host.shutdown-not-run", why=error.strerror)) from None
    if process.returncode:
        raise Unavailable("no-shutdown", say("host.shutdown-failed", status=process.returncode))
