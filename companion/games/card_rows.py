"""Reading the cells that every game's cards share, and collecting what is wrong with them."""

import re
from collections.abc import Iterable, Mapping, Sequence

from companion.games.deck_format import Problem, Row
from companion.language.message import Message, Text, say
from companion.tags import normalise_tag

LONGEST_TAG = 256
MOST_TAG_LETTERS = 100_000  # On one card. A longer cell could not be read back from an export.

# Three decimals are left out, because 1.000 may mean a thousand.
_NUMBER = re.compile(r"\+?\d{1,9}(?:[.,]\d{1,2})?(?:[Ee]\+?\d{1,2})?")
_ROUNDED_TAG = re.compile(r"(?<![^\s+])[0-9](?:[.,][0-9]+)?E\+[0-9]{2,3}(?![^\s+])", re.IGNORECASE)
_TAG = re.compile(r"(?:\\[\\+]|[^+])+")
_BETWEEN_CODES = re.compile(r"[\s,;/|]*")
# Four bytes or more, standing apart. Spaced bytes run on as one code, however many there are.
_HEX_CODE = re.compile(
    r"(?<![^\s,;/|])"
    r"(?:(?:0x)?[0-9A-F]{8,}|[0-9A-F]{2}(?:(?:[:-][0-9A-F]{2}){3,}|(?: +[0-9A-F]{2}){3,}))"
    r"(?![^\s,;/|])",
    re.IGNORECASE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


def quote(text: str) -> str:
    """A cell's text, fit to be shown in a message."""
    shown = "".join(each if each.isprintable() else " " for each in text[:40])
    return f'"{shown}..."' if len(text) > 40 else f'"{shown}"'


def tidy_text(text: str) -> str:
    return re.sub(r"\r\n?", "\n", _CONTROL.sub("", text)).strip()


def whole_number(text: str) -> int | None:
    """`2`, or what a spreadsheet makes of it, such as `2,0` or `2E+00`. A cell that says nothing is 0."""
    if text in ("", "-"):
        return 0
    if not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else None


class CardRow:
    """One row's cells as values. A bad cell adds to `problems` and reads as empty."""

    def __init__(self, row: Row, problems: list[Problem]) -> None:
        self.number = row.number
        self.cells = row.cells
        self.id = row.cells["id"]
        self.type = row.cells["type"].casefold()
        self.sound = True
        self._problems = problems

    def refuse(self, column: str, said: Text) -> None:
        self.sound = False
        card = self.id if self.id.isprintable() and 0 < len(self.id) <= 40 else None
        self._problems.append(Problem(self.number, column, said, card))

    def text(self, column: str, longest: int) -> str:
        text = self.cells[column]
        if len(text) > longest:
            self.refuse(column, say("sheets.long-text", length=len(text), most=longest))
        elif _CONTROL.search(text):
            self.refuse(column, say("sheets.control-character"))
        return tidy_text(text)

    def count(self, column: str, most: int) -> int:
        text = self.cells[column]
        number = whole_number(text)
        if number is not None and number <= most:
            return number
        self.refuse(column, say("sheets.bad-number", cell=quote(text), most=most))
        return 0

    def leave_empty(self, columns: Iterable[str]) -> None:
        for column in columns:
            if whole_number(self.cells[column]) != 0:
                self.refuse(column, say("sheets.wrong-column", type=self.type))


def read_tags(rows: Sequence[CardRow], longest_id: int) -> dict[str, str]:
    """Reader code to card id, having checked that no id or tag stands for two cards."""
    owners: dict[str, CardRow] = {}
    for row in rows:
        if not row.text("id", longest_id):
            row.refuse("id", say("sheets.no-id"))
        elif (first := owners.setdefault(normalise_tag(row.id), row)) is not row:
            row.refuse("id", say("sheets.id-twice", row=str(first.number)))
    tags = {}
    for row in rows:
        for tag in _split_tags(row):
            owner = owners.setdefault(tag, row)
            if owner is not row:
                other = {"card": quote(owner.id), "row": str(owner.number)}
                row.refuse("tags", say("sheets.tag-twice", tag=quote(tag), **other))
                break
            if tag != normalise_tag(row.id):
                tags[tag] = row.id
    return tags


def tag_cells(tags: Mapping[str, str]) -> dict[str, str]:
    """Each card's `tags` cell, by its id. A backslash marks what would be taken for several tags."""
    by_card: dict[str, list[str]] = {}
    for tag, card in tags.items():
        written = f"\\{tag}" if is_several_codes(tag) else re.sub(r"[\\+]", r"\\\g<0>", tag)
        by_card.setdefault(card, []).append(written)
    return {card: " + ".join(each) for card, each in by_card.items()}


def tag_fault(tag: str) -> Message | None:
    if len(tag) > LONGEST_TAG:
        return say("sheets.long-tag", most=LONGEST_TAG)
    if not tag.isprintable():
        return say("sheets.invisible-in-tag")
    return None


def _split_tags(row: CardRow) -> list[str]:
    cell = row.cells["tags"]
    if len(cell) > MOST_TAG_LETTERS:
        row.refuse("tags", say("sheets.many-tags", most=MOST_TAG_LETTERS))
        return []
    if rounded := _ROUNDED_TAG.search(cell):
        row.refuse("tags", say("sheets.rounded-tag", cell=quote(rounded[0])))
        return []
    parts = [part.strip() for part in _TAG.findall(cell)]
    if several := next(filter(is_several_codes, parts), None):
        row.refuse("tags", say("sheets.several-codes", cell=quote(several)))
        return []
    tags = [normalise_tag(_unescape(part)) for part in parts]
    if fault := next(filter(None, map(tag_fault, tags)), None):
        row.refuse("tags", fault)
        return []
    return [tag for tag in dict.fromkeys(tags) if tag]


def is_several_codes(text: str) -> bool:
    rest, codes = _HEX_CODE.subn("", text)
    return codes > 1 and bool(_BETWEEN_CODES.fullmatch(rest))


def _unescape(part: str) -> str:
    if part.startswith("\\") and is_several_codes(part[1:]):
        return part[1:]
    return re.sub(r"\\([\\+])", r"\1", part)
