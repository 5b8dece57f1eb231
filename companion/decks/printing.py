"""Lays out a deck as labels, or as cards to cut out."""

from collections.abc import Iterator, Mapping
from typing import Any

from companion.decks.paper import PAPERS, Grid
from companion.decks.pdf import Document
from companion.errors import Refusal
from companion.games.deck_format import DeckFormat
from companion.games.faces import CARD_HEIGHT, CARD_WIDTH, FAINT, INK, RULE, Box, Code, Shape, Text
from companion.games.labels import label
from companion.language.catalogue import ENGLISH
from companion.language.message import say

_MARK_GAP, _MARK_LENGTH, _MARK_THICKNESS = 0.5, 4.0, 0.2


def print_cards(
    deck_format: DeckFormat[Any], name: str, deck: Any, paper: str, language: str = ENGLISH
) -> Document:
    faces = deck_format.faces(name, deck)
    if not faces:
        raise Refusal("no-design", say("files.no-design"))
    grid = Grid(paper, 3, 3, CARD_WIDTH, CARD_HEIGHT)
    document = Document(paper, say("print.cards"), language)
    for index, face in enumerate(faces):
        if index % grid.per_page == 0:
            document.add_page()
            document.draw(_cut_marks(grid))
        document.draw(face.shapes, *grid.place(index))
    return document


def print_labels(
    deck_format: DeckFormat[Any],
    name: str,
    deck: Any,
    grid: Grid,
    skip: int = 0,
    outlines: bool = False,
    language: str = ENGLISH,
) -> Document:
    """`skip` labels are already gone from the first sheet."""
    document = Document(grid.paper, say("print.labels"), language)
    for index, cells in enumerate(deck_format.write(deck), skip):
        if index == skip or index % grid.per_page == 0:
            document.add_page()
        document.draw(_label(name, cells, grid, outlines), *grid.place(index))
    return document


def _cut_marks(grid: Grid) -> Iterator[Shape]:
    """Ticks in the margins, and a cross at each corner that is still there once the margins are cut off."""
    page_width, page_height = PAPERS[grid.paper]
    left, top = grid.corner(0, 0)
    half = _MARK_THICKNESS / 2
    for column in range(grid.columns + 1):
        for row in range(grid.rows + 1):
            x, y = grid.corner(column, row)
            yield Box(x - 1.5, y - half, 3, _MARK_THICKNESS, FAINT)
            yield Box(x - half, y - 1.5, _MARK_THICKNESS, 3, FAINT)
            if row == 0:
                for start in (top - _MARK_GAP - _MARK_LENGTH, page_height - top + _MARK_GAP):
                    yield Box(x - half, start, _MARK_THICKNESS, _MARK_LENGTH, INK)
            if column == 0:
                for start in (left - _MARK_GAP - _MARK_LENGTH, page_width - left + _MARK_GAP):
                    yield Box(start, y - half, _MARK_LENGTH, _MARK_THICKNESS, INK)


def _label(deck_name: str, cells: Mapping[str, str], grid: Grid, outline: bool) -> Iterator[Shape]:
    if outline:
        yield Box(0, 0, grid.width, grid.height, line=RULE, thickness=0.15)
    side = min(grid.height, grid.width * 0.54)
    top = (grid.height - side) / 2
    scale = side / 20
    width = grid.width - side - 2.2
    left = side + 0.5
    yield Code(0.5, top, side, side, label(deck_name, cells["id"]))
    yield Text(
        left,
        top + 2.2 * scale,
        width,
        2.6 * scale,
        say(f"print.type-{cells['type']}"),
        6 * scale,
        "Bold",
        FAINT,
    )
    if name := cells.get("name"):
        yield Text(left, top + 4.5 * scale, width, 5 * scale, cells["id"], 12 * scale, "Black")
        yield Text(left, top + 9.3 * scale, width, 6.2 * scale, name, 7.5 * scale)
    else:
        yield Text(left, top + 5.5 * scale, width, 9 * scale, cells["id"], 20 * scale, "Black")
    yield Text(left, top + 15.5 * scale, width, 2.6 * scale, deck_name, 6 * scale, colour=FAINT)
