"""Jobs, Schemas and Fates as rows of a sheet."""

from collections.abc import Callable, Iterator, Sequence

from companion.games.card_rows import CardRow, quote, whole_number
from companion.games.deck_format import DeckFormat, Problem, Row
from companion.games.rat_race.cards import (
    FEWEST_FATES,
    HIGHEST_RATING,
    LONGEST_ID,
    LONGEST_NAME,
    LONGEST_TEXT,
    MOST_CARDS,
    PILES,
    Card,
    Deck,
    Fate,
)
from companion.language.message import Message, say

ShippedLoader = Callable[[DeckFormat[Deck], str], Deck]


class RatRaceDecks(DeckFormat[Deck]):
    """A sheet with all three types of card is a whole deck. Any other adds to the shipped one."""

    deck_type = Deck
    columns = ("type", "id", "name", "text", "rating")
    optional_columns = ("name", "rating")
    card_types = PILES
    package = "companion.games.rat_race"
    shipped = ("day-job",)

    def __init__(self, load_shipped: ShippedLoader) -> None:
        self._load_shipped = load_shipped

    def shipped_deck(self) -> Deck:
        return self._load_shipped(self, self.shipped[0])

    def read(self, rows: Sequence[Row]) -> tuple[Deck | None, list[Problem]]:
        problems: list[Problem] = []
        card_rows = [CardRow(row, problems) for row in rows]
        cards = list(zip(card_rows, _read_cards(card_rows), strict=True))
        deck = Deck(
            tuple(card for row, card in cards if row.type == "job"),
            tuple(card for row, card in cards if row.type == "schema"),
            tuple(card for _, card in cards if isinstance(card, Fate)),
        )
        if not (deck.jobs and deck.schemas and deck.fates):
            deck = _added_to(self.shipped_deck(), deck)
        problems += (Problem(None, None, fault) for fault in _size_faults(deck))
        return (None if problems else deck), problems

    def write(self, deck: Deck) -> list[dict[str, str]]:
        return [
            {"type": pile, "id": card.id, "name": card.name, "text": card.text}
            | ({"rating": str(card.rating)} if isinstance(card, Fate) else {})
            for pile in PILES
            for card in deck.pile(pile)
        ]

    def summary(self, deck: Deck) -> Message:
        return say(
            "files.piles", piles=[say(f"files.count-{pile}", count=len(deck.pile(pile))) for pile in PILES]
        )


def _read_cards(rows: Sequence[CardRow]) -> Iterator[Card]:
    owners: dict[str, CardRow] = {}
    written = {row.id for row in rows}
    for row in rows:
        if row.type not in PILES:
            row.refuse("type", say("sheets.not-rat-race-type", cell=quote(row.cells["type"])))
        card_id = row.text("id", LONGEST_ID) or _spare_id(row, written)
        if (first := owners.setdefault(card_id, row)) is not row:
            row.refuse("id", say("sheets.optional-id-twice", row=str(first.number)))
        name, text = row.text("name", LONGEST_NAME), row.text("text", LONGEST_TEXT)
        if not (name or text):
            row.refuse("text", say("sheets.no-text"))
        if row.type == "fate":
            yield Fate(card_id, name, text, _rating(row))
        else:
            if row.type in PILES:
                row.leave_empty(["rating"])
            yield Card(card_id, name, text)


def _spare_id(row: CardRow, written: set[str]) -> str:
    card_id = f"row-{row.number}"
    while card_id in written:
        card_id += "b"
    return card_id


def _rating(row: CardRow) -> int:
    rating = whole_number(row.cells["rating"]) or 0
    if not 1 <= rating <= HIGHEST_RATING:
        row.refuse("rating", say("sheets.bad-rating", cell=quote(row.cells["rating"])))
    return rating


def _added_to(shipped: Deck, own: Deck) -> Deck:
    """A card with a shipped card's id takes its place. Four Fates are a set, and replace the shipped set."""
    ids = {card.id for pile in PILES for card in own.pile(pile)}
    fates = () if len(own.fates) >= FEWEST_FATES else shipped.fates
    return Deck(
        (*(card for card in shipped.jobs if card.id not in ids), *own.jobs),
        (*(card for card in shipped.schemas if card.id not in ids), *own.schemas),
        (*(card for card in fates if card.id not in ids), *own.fates),
    )


def _size_faults(deck: Deck) -> Iterator[Message]:
    for pile in PILES:
        if len(deck.pile(pile)) > MOST_CARDS:
            yield say("sheets.large-pile", most=say(f"files.count-{pile}", count=MOST_CARDS))
    if len(deck.fates) < FEWEST_FATES:
        yield say("sheets.few-fates", fewest=FEWEST_FATES)
