"""Lots and agendas.

A face is what is printed, and two cards may have the same one. A card is one piece of cardboard, and is blank
until its face has been described. A tag is a code that a reader gives for a card. In a deck, a card's id is
also the tag on its printed label, so a card that is met with no label gets an id that was never printed.
"""

from collections import Counter
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

Fate = Literal["process", "probe", "free"]
Kind = Literal["hipsters", "cows"]
FATES: tuple[Fate, ...] = ("process", "probe", "free")
KINDS: tuple[Kind, ...] = ("hipsters", "cows")

FEWEST_LOTS = 6
MOST_CARDS = 2000
MOST_OF_ANYTHING = 99  # Icons, spaces or points on one card.
LONGEST_ID = 40
LONGEST_NAME = 100

CardId = Annotated[str, Meta(min_length=1, max_length=LONGEST_ID)]
Name = Annotated[str, Meta(max_length=LONGEST_NAME)]
Count = Annotated[int, Meta(ge=0, le=MOST_OF_ANYTHING)]


class Lot(Struct, frozen=True):
    id: CardId
    name: Name = ""
    hipsters: Count = 0
    cows: Count = 0
    spaces: Count = 0  # Printed ones included.
    printed: Annotated[tuple[Fate, ...], Meta(max_length=MOST_OF_ANYTHING)] = ()

    @property
    def blank(self) -> bool:
        return not self.spaces

    @property
    def icons(self) -> object:
        """The face, apart from its name."""
        return self.hipsters, self.cows, self.spaces, sorted(self.printed)

    @property
    def fault(self) -> str | None:
        """Why no real card could look like this, as the name of a refusal."""
        if not (self.hipsters or self.cows):
            return "empty-lot"
        return "full-lot" if len(self.printed) >= self.spaces else None


class Score(Struct, frozen=True):
    """Points for each icon of one kind that met one fate."""

    kind: Kind
    fate: Fate
    vp: Count = 0
    mad: Count = 0


class Agenda(Struct, frozen=True, cache_hash=True):
    id: CardId
    name: Name = ""
    mark: Literal[5, 6] | None = None
    scores: Annotated[tuple[Score, ...], Meta(max_length=12)] = ()

    @property
    def blank(self) -> bool:
        return not (self.name or self.scores)

    @property
    def points(self) -> Counter[tuple[Kind, Fate, str]]:
        points: Counter[tuple[Kind, Fate, str]] = Counter()
        for score in self.scores:
            points[score.kind, score.fate, "vp"] += score.vp
            points[score.kind, score.fate, "mad"] += score.mad
        return +points

    @property
    def icons(self) -> object:
        return self.mark, self.points

    @property
    def fault(self) -> str | None:
        if not self.points:
            return "empty-agenda"
        return "rich-agenda" if max(self.points.values()) > MOST_OF_ANYTHING else None


Card = TypeVar("Card", Lot, Agenda)


def looks_like(described: Card, known: Card) -> bool:
    """Whether they have the same face. A description need not give the name."""
    return not known.blank and described.icons == known.icons and described.name.strip() in ("", known.name)


class Deck(Struct, frozen=True, omit_defaults=True):
    lots: Annotated[tuple[Lot, ...], Meta(max_length=MOST_CARDS)]
    agendas: Annotated[tuple[Agenda, ...], Meta(max_length=MOST_CARDS)]
    tags: dict[str, str] = {}  # Normalised reader code to card id. Records leave it out.
