"""Finds one of the machine's fonts for a character that ours lacks."""

import subprocess
from pathlib import Path


def font_with(letter: str) -> tuple[Path, int] | None:
    """The file, and which font in it. fontconfig always offers its best, so the caller must check."""
    command = ["fc-match", "--format=%{index} %{file}", f"sans-serif:charset={ord(letter):x}"]
    try:
        found = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    index, _, file = found.partition(" ")
    # The upper half of the index names a variable font's instance.
    return (Path(file), int(index) & 0xFFFF) if Path(file).suffix in (".ttf", ".otf", ".ttc") else None
