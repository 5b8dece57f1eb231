"""All that the table may do as root. systemd runs this for each connection to companion-root.socket.

One line of JSON comes in, and one goes out. No action takes a command, a path or a URL.
"""

import fcntl
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from companion.host import radio

LOCK = Path("/run/companion-radio.lock")
UPDATE_PROGRESS = "run/companion-update"
LOG_LINES = 300


@contextmanager
def _alone() -> Iterator[None]:
    with LOCK.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def is_joinable(name: str, password: str) -> bool:
    fits = 0 < len(name.encode()) <= radio.LONGEST_NAME and len(password.encode()) <= 64
    return fits and (not password or bool(radio.PASSWORD.fullmatch(password)))


@_alone()
def _join(name: str, password: str, *, stay: bool) -> dict[str, object]:
    if not is_joinable(name, password):
        raise ValueError("That is not a network's name and password.")
    return radio.join(name, password, stay=stay)._asdict()


@_alone()
def _scan() -> list[dict[str, object]]:
    return [{"name": each.name, "signal": each.signal, "security": each.security} for each in radio.scan()]


def _update() -> None:
    if subprocess.run(["systemctl", "--quiet", "is-active", "companion-update.service"]).returncode:
        # The script says this too, but the page may look before it has begun.
        Path("/", UPDATE_PROGRESS).write_text("fetching\n")
        subprocess.run(["systemctl", "start", "companion-update.service"], check=True)


def _log() -> str:
    units = ["--unit=companion.service", "--unit=companion-update.service"]
    command = ["journalctl", *units, f"--lines={LOG_LINES}", "--output=cat", "--no-pager"]
    return subprocess.run(command, capture_output=True, errors="replace", check=True).stdout


def _reboot() -> None:
    subprocess.run(["systemctl", "reboot"], check=True)


_ACTIONS: dict[str, Callable[..., object]] = {
    "status": radio.status,
    "scan": _scan,
    "try": partial(_join, stay=False),
    "join": partial(_join, stay=True),
    "open-hotspot": _alone()(radio.open_hotspot),
    "leave-hotspot": _alone()(radio.leave_hotspot),
    "update": _update,
    "log": _log,
    "reboot": _reboot,
}


def main() -> None:
    action, *arguments = json.loads(sys.stdin.buffer.readline(2000))
    print(json.dumps(_ACTIONS[action](*arguments)))


if __name__ == "__main__":
    main()
