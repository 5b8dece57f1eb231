"""The STL files: one for each printed part, at the models' default sizes."""

import hashlib
import subprocess
from pathlib import Path

from companion.panel import SEATS

MODELS = Path(__file__).parent.parent / "models"
FOLDER = MODELS.parent / "stl"
HEADER_BYTES = 80  # A binary STL file begins with this much free text.

# Each file's model and settings.
SOLIDS = {
    **{f"seat-pod-shell-{seat}": ("seat-pod", 'part="shell"', f"seat={seat}") for seat in SEATS},
    "seat-pod-base": ("seat-pod", 'part="base"'),
    "qr-cradle-tower": ("qr-cradle", 'part="tower"'),
    "qr-cradle-foot": ("qr-cradle", 'part="foot"'),
    "nfc-cradle-box": ("nfc-cradle", 'part="box"'),
    "nfc-cradle-deck": ("nfc-cradle", 'part="deck"'),
}


def header(name: str) -> bytes:
    """Records what the file was made from, so that a test can tell when it is stale."""
    model, *settings = SOLIDS[name]
    sources = [(MODELS / f"{each}.scad").read_text("utf-8") for each in (model, "shapes")]
    digest = hashlib.sha256("\n".join([*sources, *settings]).encode()).hexdigest()
    return f"source {digest}".encode().ljust(HEADER_BYTES)


def write_all() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name, (model, *settings) in SOLIDS.items():
        path, defines = FOLDER / f"{name}.stl", [f"-D{each}" for each in settings]
        command = ["openscad", "-q", "--hardwarnings", "--export-format=binstl", *defines]
        subprocess.run([*command, "-o", path, MODELS / f"{model}.scad"], check=True)
        path.write_bytes(header(name) + path.read_bytes()[HEADER_BYTES:])
