"""A printed card, as shapes. Lengths are millimetres from its top left corner, and type sizes are points."""

from typing import Literal

from msgspec import Struct

from companion.language.message import Message

CARD_WIDTH, CARD_HEIGHT = 63.0, 88.0  # Fits a standard card sleeve.

INK = "#1d1733"
FAINT = "#5b5470"
RULE = "#c9cbd8"
AMBER = "#ffd97a"
WHITE = "#ffffff"
FATE_COLOURS = {"process": "#ff5a36", "probe": "#7c6cff", "free": "#2fd6a3"}

Weight = Literal["Regular", "Bold", "Black"]


class Shape(Struct, frozen=True):
    x: float
    y: float
    width: float
    height: float


class Box(Shape, frozen=True):
    """A square with a radius of half its side is a disc."""

    fill: str | None = None
    line: str | None = None
    radius: float = 0
    thickness: float = 0.35


class Text(Shape, frozen=True):
    """Wrapped, shrunk until it fits, and centred from top to bottom."""

    text: Message | str
    size: float
    weight: Weight = "Regular"
    colour: str = INK
    align: Literal["left", "centre", "right"] = "left"


class Icon(Shape, frozen=True):
    """A symbol that the pages use too, by its id in icons.svg."""

    name: str
    colour: str = INK


class Code(Shape, frozen=True):
    """A square QR code, its white margin included."""

    content: str


class Face(Struct, frozen=True):
    id: str
    shapes: tuple[Shape, ...]
