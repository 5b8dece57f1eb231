"""Draws shapes into a PDF. Slow to import, so only printing commands do."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib import resources
from itertools import groupby
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import segno
from fpdf import FPDF, ViewerPreferences
from fpdf.drawing_primitives import Transform
from fpdf.fonts import TTFFont
from fpdf.svg import SVGObject

from companion.decks.fonts import font_with
from companion.decks.paper import PAPERS
from companion.errors import Refusal
from companion.games.card_rows import quote
from companion.games.faces import Box, Code, Icon, Shape, Text, Weight
from companion.language.catalogue import words
from companion.language.message import Message, say

_POINT = 25.4 / 72
_LEADING = 1.15
_DROP = 0.055  # Of the type size: what centres Roboto's capitals in a line.
_QUIET_ZONE = 4  # Modules of white that the QR standard wants on each side.
# A word with its space, or one Chinese or Japanese character with the marks that may not start a line.
_UNBROKEN = re.compile(r"[\u3040-\u9fff][、。，：；！？ー」）]* ?|[^ \u3040-\u9fff]+ ?")
_UNSEEN = "\u200c\u200d\ufe0e\ufe0f"  # They steer the letters beside them, and need no glyph.
_SVG = "http://www.w3.org/2000/svg"


class Document:
    def __init__(self, paper: str, title: Message, language: str) -> None:
        self._language = language
        self._pdf = FPDF(format=PAPERS[paper])
        self._pdf.set_title(words(title, language))
        self._pdf.set_lang(language)
        self._pdf.set_auto_page_break(False)
        self._pdf.c_margin = 0
        self._pdf.viewer_preferences = ViewerPreferences(print_scaling="None")
        fonts = resources.files("font_roboto") / "files"
        for weight in get_args(Weight):
            self._pdf.add_font(weight, fname=str(fonts / f"Roboto-{weight}.ttf"))
        self._other_fonts: list[str] = []  # The machine's, for what Roboto lacks.
        self._unprintable: list[Message] = []

    def add_page(self) -> None:
        self._pdf.add_page()

    def draw(self, shapes: Iterable[Shape], left: float = 0, top: float = 0) -> None:
        for shape in shapes:
            x, y = left + shape.x, top + shape.y
            match shape:
                case Box():
                    self._box(shape, x, y)
                case Text():
                    self._text(shape, x, y)
                case Icon():
                    self._icon(shape, x, y)
                case Code():
                    self._code(shape, x, y)

    def finish(self) -> bytes:
        content = bytes(self._pdf.output())  # Also closes the fonts.
        if self._unprintable:
            raise Refusal("unprintable", self._unprintable[0])
        return content

    def _box(self, box: Box, x: float, y: float) -> None:
        pdf = self._pdf
        pdf.set_line_width(box.thickness)
        if box.line:
            pdf.set_draw_color(box.line)
        if box.fill:
            pdf.set_fill_color(box.fill)
        style = "D" * bool(box.line) + "F" * bool(box.fill)
        if box.width == box.height == 2 * box.radius:
            pdf.ellipse(x, y, box.width, box.height, style)
        else:
            pdf.rect(x, y, box.width, box.height, style, bool(box.radius), box.radius)

    def _icon(self, icon: Icon, x: float, y: float) -> None:
        # Not FPDF.image, which would parse the icon again each time.
        *_, path = _symbol(icon.name, icon.colour).transform_to_rect_viewport(1, icon.width, icon.height)
        assert path.transform
        path.transform @= Transform.translation(x, y)
        self._pdf.set_xy(0, 0)
        self._pdf.draw_path(path, copy=False)

    def _code(self, code: Code, x: float, y: float) -> None:
        matrix = segno.make_qr(code.content, error="m", encoding="utf-8").matrix
        module = code.width / (len(matrix) + 2 * _QUIET_ZONE)
        self._pdf.set_fill_color("#000000")
        for row, modules in enumerate(matrix, _QUIET_ZONE):
            column = _QUIET_ZONE
            for dark, run in groupby(modules):
                length = len(list(run))
                if dark:
                    # Rows overlap a little, or viewers show hairlines between them.
                    self._pdf.rect(x + column * module, y + row * module, length * module, module * 1.04, "F")
                column += length

    def _text(self, text: Text, x: float, y: float) -> None:
        pdf = self._pdf
        size = text.size
        pdf.set_font(text.weight, size=size)
        pdf.set_text_color(text.colour)
        content = " ".join(unicodedata.normalize("NFC", words(text.text, self._language)).split())
        if lacking := self._prepare_fonts(content):
            self._unprintable.append(say("files.unprintable", text=quote(content), letters=lacking[:8]))
            return
        pieces = _UNBROKEN.findall(content)
        while True:
            # A word is broken only once shrinking has gone far enough.
            lines = self._wrap(pieces, text.width, break_words=size < text.size * 0.6)
            pitch = size * _POINT * _LEADING
            if len(lines) * pitch <= text.height and all(self._fits(line, text.width) for line in lines):
                break
            size *= 0.95
            pdf.set_font_size(size)
        if len(lines) == 2 and all(self._fits(piece, text.width) for piece in pieces):
            lines = self._even_halves(pieces)
        top = y + (text.height - len(lines) * pitch) / 2 + size * _POINT * _DROP
        for index, line in enumerate(lines):
            pdf.set_xy(x, top + index * pitch)
            pdf.cell(text.width, pitch, line.strip(), align=text.align[0].upper())

    def _prepare_fonts(self, content: str) -> list[str]:
        """Adds fonts for other scripts, and gives the letters that none has."""
        pdf = self._pdf
        foreign = [each for each in dict.fromkeys(content) if not self._has([pdf.font_family], each)]
        # Shaping joins Arabic letters and orders them. It is slow, so other text goes without.
        pdf.set_text_shaping(bool(foreign))
        for letter in foreign:
            if not self._has(self._other_fonts, letter) and (found := font_with(letter)):
                self._add_font(*found)
        return [each for each in foreign if not self._has(self._other_fonts, each)]

    def _add_font(self, file: Path, index: int) -> None:
        family = f"{file.stem}-{index}".lower()
        if family not in self._other_fonts:
            self._pdf.add_font(family, fname=file, collection_font_number=index)
            self._other_fonts.append(family)
            self._pdf.set_fallback_fonts(self._other_fonts)

    def _has(self, families: Iterable[str], letter: str) -> bool:
        fonts = (self._pdf.fonts[family] for family in families)
        return letter in _UNSEEN or any(
            isinstance(each, TTFFont) and ord(letter) in each.cmap for each in fonts
        )

    def _width(self, line: str) -> float:
        return self._pdf.get_string_width(line.strip())

    def _fits(self, line: str, width: float) -> bool:
        return self._width(line) <= width

    def _even_halves(self, pieces: list[str]) -> list[str]:
        splits = (["".join(pieces[:at]), "".join(pieces[at:])] for at in range(1, len(pieces)))
        return min(splits, key=lambda lines: max(map(self._width, lines)))

    def _wrap(self, pieces: list[str], width: float, break_words: bool) -> list[str]:
        lines: list[str] = []
        for piece in pieces:
            for part in piece if break_words and not self._fits(piece, width) else [piece]:
                if lines and self._fits(lines[-1] + part, width):
                    lines[-1] += part
                else:
                    lines.append(part)
        return lines


@cache
def _symbol(name: str, colour: str) -> SVGObject:
    """One symbol of the pages' icon sheet, as a picture of its own."""
    sheet = ElementTree.fromstring(resources.files("companion").joinpath("web", "icons.svg").read_bytes())
    symbol = next(each for each in sheet.iter(f"{{{_SVG}}}symbol") if each.get("id") == name)
    svg = ElementTree.Element(f"{{{_SVG}}}svg", viewBox=symbol.attrib.pop("viewBox"))
    symbol.tag = f"{{{_SVG}}}g"
    svg.append(symbol)
    return SVGObject(ElementTree.tostring(svg, "unicode").replace("currentColor", colour))
