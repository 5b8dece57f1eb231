"""Heavy work, done in a process of its own so that it cannot hold up a move."""

import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from companion.decks.sheets import SheetError, read_sheet
from companion.errors import Refusal, Unavailable
from companion.games.deck_format import DeckFormat
from companion.server import sheet_reader

MOST_SECONDS = 120.0
SMALL_SHEET_BYTES = 16_000  # Read in less time than it takes to start a process.


class Workers:
    """One at a time, as a Pi has little memory."""

    def __init__(self) -> None:
        self._running = threading.Lock()

    def read_sheet(self, data: bytes, formats: Mapping[str, DeckFormat[Any]]) -> tuple[str, Any]:
        if len(data) <= SMALL_SHEET_BYTES:
            return read_sheet(data, formats)
        done = self._run([sheet_reader.__name__], pickle.dumps((data, formats)))
        reading = msgspec.json.decode(done.stdout, type=sheet_reader.Reading)
        if reading.problems:
            raise SheetError(reading.problems)
        return reading.game, msgspec.convert(reading.deck, formats[reading.game].deck_type)

    def make_pdf(self, command: str, options: Sequence[str], sheet: bytes) -> tuple[bytes, str]:
        """The PDF, and any warning. The deck goes in a file, so none of its text is on the command line."""
        with tempfile.TemporaryDirectory() as folder:
            source, out = Path(folder, "deck.csv"), Path(folder, "deck.pdf")
            source.write_bytes(sheet)
            done = self._run(["companion", "deck", command, str(source), f"--out={out}", *options])
            return out.read_bytes(), done.stderr.decode().strip()

    def _run(self, arguments: Sequence[str], given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        if not self._running.acquire(blocking=False):
            raise Unavailable("busy", "The table is busy with another PDF or sheet. Try again in a moment.")
        try:
            command = ["nice", sys.executable, "-P", "-X", "utf8", "-m", *arguments]
            done = subprocess.run(command, input=given, capture_output=True, timeout=MOST_SECONDS)
        except subprocess.TimeoutExpired:
            raise Refusal(
                "too-slow",
                f"That took over {MOST_SECONDS:.0f} seconds, and was stopped. "
                "Use a smaller deck, or `companion deck` on another computer.",
            ) from None
        finally:
            self._running.release()
        if done.returncode:
            said = done.stderr.decode()
            if said.startswith("Error: "):
                raise Refusal("not-made", said.removeprefix("Error: ").strip())
            raise RuntimeError(f"{arguments[0]} ended with status {done.returncode}: {said}")
        return done
