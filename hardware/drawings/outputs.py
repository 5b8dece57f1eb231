"""Every generated file, and how it is made."""

import hashlib
import subprocess
from pathlib import Path

import pypdfium2  # type: ignore[import-untyped]
from PIL import Image, ImageChops, ImageOps
from PIL.PngImagePlugin import PngInfo

from . import mat, solids, tiers, wiring

HARDWARE = Path(__file__).parent.parent
# Of OpenSCAD's "Tomorrow" colour scheme.
RENDER_BACKGROUND = "#f8f8f8"

# The model, its part, and the camera's turn about x, y and z.
RENDERS = {
    "seat-pod": ("seat-pod", "assembled", "36,0,-10"),
    "seat-pod-exploded": ("seat-pod", "exploded", "62,0,18"),
    "qr-cradle": ("qr-cradle", "cutaway", "68,0,70"),
    "nfc-cradle": ("nfc-cradle", "exploded", "66,0,40"),
}


def pdfs() -> dict[str, bytes]:
    made = {"wiring.pdf": wiring.diagrams()}
    for name, paper in mat.PAPERS.items():
        made[f"belt-mat-{name}.pdf"] = mat.belt_mat(paper)
        made[f"track-scales-{name}.pdf"] = mat.track_scales(paper)
    return made


def pages(pdf: bytes, scale: float) -> list[Image.Image]:
    with pypdfium2.PdfDocument(pdf) as document:
        return [page.render(scale=scale).to_pil().convert("RGB") for page in document]


def write_all() -> None:
    made = pdfs()
    for name, pdf in made.items():
        (HARDWARE / "print" / name).write_bytes(pdf)
    for name, page in zip(wiring.DIAGRAMS, pages(made["wiring.pdf"], 1.8), strict=True):
        _save(name, page, made["wiring.pdf"])
    for name, page in zip(tiers.TIERS, pages(tiers.pictures(), 1.4), strict=True):
        _save(name, page)
    _save("track-scales", pages(made["track-scales-a4.pdf"], 1.2)[0])
    _save("belt-mat", _laid_out(pages(made["belt-mat-a4.pdf"], 1)))
    for name, (model, part, turn) in RENDERS.items():
        _save(name, _render(name, model, part, turn))
    solids.write_all()


def _picture(name: str) -> Path:
    return HARDWARE / "pictures" / f"{name}.png"


def _save(name: str, image: Image.Image, source: bytes = b"") -> None:
    """A picture records which PDF it shows, so that a test can tell when it is stale."""
    notes = PngInfo()
    if source:
        notes.add_text("source", hashlib.sha256(source).hexdigest())
    image.quantize(256, Image.Quantize.MEDIANCUT).save(_picture(name), optimize=True, pnginfo=notes)


def _trimmed(image: Image.Image) -> Image.Image:
    background = Image.new("RGB", image.size, image.getpixel((0, 0)))
    return image.crop(ImageChops.difference(image, background).getbbox())


def _laid_out(sheets: list[Image.Image]) -> Image.Image:
    """The mat's three sheets, cut out and placed as on the table."""
    fates, left, right = (_trimmed(sheet) for sheet in sheets)
    width, height = left.width, round(left.width * mat.PANEL[1] / mat.PRINTED[0])
    board = Image.new("RGB", (2 * width, 2 * height + 2), "white")
    for sheet, corner in ((fates, (0, 0)), (left, (0, height)), (right, (width, height))):
        board.paste(sheet.crop((0, 0, width, height + 2)), corner)
    return ImageOps.expand(board, 20, "white")


def _render(name: str, model: str, part: str, turn: str) -> Image.Image:
    view = [f"--camera=0,0,0,{turn},500", "--viewall", "--autocenter", "--imgsize=2400,2400"]
    source = HARDWARE / "models" / f"{model}.scad"
    subprocess.run(
        ["openscad", "-q", "--colorscheme=Tomorrow", *view, f'-Dpart="{part}"', "-o", _picture(name), source],
        check=True,
    )
    with Image.open(_picture(name)) as large:
        image = large.convert("RGB")
    framed = ImageOps.expand(_trimmed(image), 80, RENDER_BACKGROUND)
    framed.thumbnail((800, 560))
    return framed
