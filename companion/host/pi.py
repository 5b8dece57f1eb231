"""The installed Pi, as the unprivileged table sees it: a socket to root.py, and a few files."""

import json
import os
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.errors import Refusal, Unavailable
from companion.host.root import UPDATE_PROGRESS
from companion.language.message import say

_PATIENCE_SECONDS = 300
_UPDATING = ("fetching", "building", "waiting", "starting")


class Pi:
    """Every path is under `root`, so a folder can stand for a Pi."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def ask(self, action: str, *arguments: str) -> Any:
        try:
            with socket.socket(socket.AF_UNIX) as link:
                link.settimeout(_PATIENCE_SECONDS)
                link.connect(str(self._root / "run/companion-root.socket"))
                link.sendall(json.dumps([action, *arguments]).encode() + b"\n")
                with link.makefile("rb") as answer:
                    return json.loads(answer.readline())
        except (OSError, ValueError):
            raise Unavailable("no-root", say("host.no-root")) from None

    def update_status(self) -> dict[str, object]:
        step = self._read(UPDATE_PROGRESS)
        return {
            "possible": self._has_remote(),
            "commit": self._read("opt/companion/commit")[:7],
            "step": step or None,
            "running": step in _UPDATING,
        }

    def update(self) -> None:
        if not self._has_remote():
            raise Refusal("no-remote", say("host.no-remote"))
        self.ask("update")

    def announce(self, playing: bool, screen: str) -> None:
        """The installer waits for a game to end, and the HDMI browser starts again when `screen` changes."""
        folder = self._root / "run/companion"
        with suppress(OSError):
            if playing:
                (folder / "playing").touch()
            else:
                (folder / "playing").unlink(missing_ok=True)
            if self._read("run/companion/screen") != screen:
                draft = folder / "screen.draft"
                draft.touch(0o640)
                draft.write_text(screen)
                draft.replace(folder / "screen")

    def _has_remote(self) -> bool:
        return (self._root / "opt/companion/remote").exists()

    def _read(self, name: str) -> str:
        with suppress(OSError):
            return (self._root / name).read_text().strip()
        return ""


def installed_pi() -> Pi | None:
    """companion.service sets this variable."""
    root = os.environ.get("COMPANION_ROOT")
    return Pi(Path(root)) if root else None
