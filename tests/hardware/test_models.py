import os
import re
import shutil
import struct
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from companion.games.faces import CARD_HEIGHT, CARD_WIDTH, Code
from companion.games.processing.card_faces import agenda_face, lot_face
from companion.games.processing.cards import Agenda, Lot
from hardware.drawings import solids

MODELS = Path(__file__).parents[2] / "hardware" / "models"
PARTS = {"seat-pod": ("shell", "base"), "qr-cradle": ("tower", "foot"), "nfc-cradle": ("box", "deck")}
EMPTY = "Current top level object is empty"


@pytest.fixture
def openscad(tmp_path):
    """Renders a part, and gives OpenSCAD's messages and the triangles."""
    if not shutil.which("openscad"):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("OpenSCAD is not installed: sudo apt install openscad fonts-liberation")

    def render(model, part, *settings):
        stl = tmp_path / f"{part}.stl"
        defines = [f"-D{setting}" for setting in (f'part="{part}"', *settings)]
        command = ["openscad", "--export-format=asciistl", "-o", stl, *defines, MODELS / f"{model}.scad"]
        log = subprocess.run(command, capture_output=True, text=True).stderr
        lines = re.findall(r"vertex (.*)", stl.read_text()) if stl.exists() else []
        corners = [tuple(map(float, line.split())) for line in lines]
        return log, [corners[at : at + 3] for at in range(0, len(corners), 3)]

    return render


def shipped(name):
    content = (solids.FOLDER / f"{name}.stl").read_bytes()
    facets = struct.iter_unpack("<12x9f2x", content[solids.HEADER_BYTES + 4 :])
    return content[: solids.HEADER_BYTES], [[each[0:3], each[3:6], each[6:9]] for each in facets]


def volume(triangles):
    return (
        sum(a[n] * (b[n - 2] * c[n - 1] - b[n - 1] * c[n - 2]) for a, b, c in triangles for n in range(3)) / 6
    )


@pytest.mark.parametrize(("model", "part"), [(model, part) for model in PARTS for part in PARTS[model]])
def test_a_part_is_one_solid_and_is_what_its_stl_file_holds(openscad, model, part):
    log, triangles = openscad(model, part)

    assert "WARNING" not in log
    assert re.search(r"Volumes: +2\n", log), "the solid and the space around it"
    _, kept = shipped(f"{model}-{part}-1" if part == "shell" else f"{model}-{part}")
    assert volume(kept) == pytest.approx(volume(triangles), rel=1e-4)


@pytest.mark.parametrize("name", solids.SOLIDS)
def test_an_stl_file_is_current_watertight_and_stands_on_a_small_printer(name):
    header, triangles = shipped(name)

    assert header == solids.header(name), "run `python -m hardware.drawings`"
    edges = Counter((triangle[n - 1], triangle[n]) for triangle in triangles for n in range(3))
    assert all(count == 1 and edges[end, start] == 1 for (start, end), count in edges.items())
    x, y, z = zip(*(corner for triangle in triangles for corner in triangle), strict=True)
    assert min(z) == pytest.approx(0, abs=0.01)
    assert max(max(x) - min(x), max(y) - min(y)) <= 200
    assert max(z) <= 220


@pytest.mark.parametrize(
    ("model", "settings"),
    [*((model, []) for model in PARTS), ("qr-cradle", ["card=[63,88]", "code_area=[40,40]"])],
)
def test_the_printed_and_the_bought_parts_fit_together(openscad, model, settings):
    log, _ = openscad(model, "overlaps", *settings)

    assert EMPTY in log
    assert "WARNING" not in log
    assert "ERROR" not in log


@pytest.mark.parametrize(
    ("model", "setting"),
    [("seat-pod", "button_nut=44"), ("qr-cradle", "code_area=[66,91]"), ("nfc-cradle", "rc522=[40,70]")],
)
def test_a_part_that_does_not_fit_shows_as_an_overlap(openscad, model, setting):
    _, triangles = openscad(model, "overlaps", setting)

    assert triangles


def test_the_scanner_sees_the_code_on_the_companions_own_cards():
    area = re.search(r"^code_area = \[(\d+), (\d+)\]", (MODELS / "qr-cradle.scad").read_text(), re.M)
    faces = [
        lot_face("starter", Lot("L01", cows=1, spaces=3)),
        agenda_face("starter", Agenda("A01", "Example")),
    ]
    codes = [shape for face in faces for shape in face.shapes if isinstance(shape, Code)]

    assert codes
    for code in codes:
        for x, y in ((code.x, code.y), (code.x + code.width, code.y + code.height)):
            assert abs(x - CARD_WIDTH / 2) <= int(area[1]) / 2
            assert abs(y - CARD_HEIGHT / 2) <= int(area[2]) / 2
