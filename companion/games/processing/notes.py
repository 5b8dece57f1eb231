"""What a live game knows of its cards beyond the deck in its header. Records leave it out."""

import re
from collections.abc import Mapping

from msgspec import Struct

from companion.games import labels
from companion.games.deck_format import Origin
from companion.games.processing.cards import Agenda, Deck
from companion.tags import normalise_tag

SEALED = "sealed-"  # Starts the id of an agenda that its holder entered as unknown.
STARTER, MY_BOX = "starter", "my-box"
BARE = ""  # In place of the deck's part, for an old label that holds only an id.

_PRINTED_ID = re.compile(r"[LA]\d\d")
_UNPRINTED_ID = re.compile(r"[LA]\d+-\d+")


class Notes(Struct, frozen=True, omit_defaults=True):
    """A card keeps its id all game, as moves name it. Keys are those ids, unless they are tags."""

    origin: Origin | None = None
    filed: Mapping[str, str] = {}  # Its id in the owner's deck, where that differs.
    doubles: frozenset[str] = frozenset()  # Agendas met as unknown that turned out to be cards of the deck.
    issued: int = 0  # How many such ids this game has made up.
    added: tuple[str, ...] = ()  # Lots that the deck had no blank for.
    tags: Mapping[str, str] = {}  # Those met in this game.
    described: tuple[str, ...] = ()  # The cards whose faces the table gave in this game.
    new: tuple[str, ...] = ()  # Those of them that were blank until they were turned up.
    repeated: frozenset[str] = frozenset()  # New lots that were taken back, and then given the same face.
    private: Mapping[str, tuple[Agenda, ...]] = {}  # Each face that its holder has given it, in order.
    offered: Mapping[str, Agenda] = {}  # By tag: what an unknown card's last holder said, under its filed id.
    trusted: Mapping[str, bool] = {}  # Whether labels with this deck's part are known to be for these cards.

    @property
    def edition(self) -> int:
        return self.origin.edition if self.origin else 0

    @property
    def deck_name(self) -> str | None:
        return self.origin.name if self.origin else None

    def deck_id(self, card: str) -> str:
        return self.filed.get(card, card)


NO_NOTES = Notes()  # Only this very value is left out when a header is written.


def codes(deck: Deck, notes: Notes) -> dict[str, str]:
    """Every reader code that stands for a card."""
    ids = [card.id for pile in (deck.lots, deck.agendas) for card in pile]
    own = {
        normalise_tag(card): card for card in ids if card not in notes.filed and not card.startswith(SEALED)
    }
    filed = {normalise_tag(deck_id): card for card, deck_id in notes.filed.items()}
    return {**filed, **own, **deck.tags, **notes.tags}


def unprinted_id(letter: str, game: int, number: int) -> str:
    return f"{letter}{game}-{number}"


def is_unprinted(deck_id: str) -> bool:
    return bool(_UNPRINTED_ID.fullmatch(deck_id))


def is_label(code: str) -> bool:
    """Whether it is one of ours, and not a chip or somebody else's code."""
    return bool(_PRINTED_ID.fullmatch(code) or labels.split(code))


def has_tag_like(code: str, deck_id: str, tags: list[str]) -> bool:
    """A card may bear one label and one chip, so a card that has a tag of this sort is some other card."""
    if is_label(code):
        return not is_unprinted(deck_id) or any(map(is_label, tags))
    return not all(map(is_label, tags))
