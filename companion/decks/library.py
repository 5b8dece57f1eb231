"""The owner's decks. A stored deck hides the shipped deck of the same name."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from companion.decks.names import check_name, deck_name
from companion.decks.sheets import shipped_deck
from companion.errors import NotFound, Refusal
from companion.games import labels
from companion.games.deck_format import DeckFormat, Learnt, Origin
from companion.games.protocol import AnyGame, Move
from companion.language.message import Text, say
from companion.storage import store as stored
from companion.storage.database import Statement
from companion.storage.store import Store, StoredDeck

MOST_DECKS = 200


class Listing(Struct, frozen=True):
    name: str
    game: str
    summary: Text
    stored: bool
    shipped: bool
    label_part: str  # What its labels hold, to say which deck they are from.


class DeckUpdate(Struct, frozen=True):
    name: str
    game: str
    deck: object
    summary: object

    @property
    def statement(self) -> Statement:
        return stored.set_deck(self.name, self.game, self.deck, self.summary)


class Library:
    def __init__(self, store: Store, games: Mapping[str, AnyGame]) -> None:
        self._store = store
        self.formats: dict[str, DeckFormat[Any]] = {
            name: game.deck_format for name, game in games.items() if game.deck_format
        }
        self._shipped = {deck: game for game, each in self.formats.items() for deck in each.shipped}

    def get(self, name: str) -> tuple[str, Any]:
        """The deck's game, and the deck."""
        if (row := self._store.deck(name)) and row[0] in self.formats:
            game, cards = row
            return game, msgspec.json.decode(cards, type=self.formats[game].deck_type)
        return self.as_shipped(name)

    def as_shipped(self, name: str) -> tuple[str, Any]:
        if name in self._shipped:
            return self._shipped[name], shipped_deck(self.formats[self._shipped[name]], name)
        raise NotFound(say("library.no-such-deck"))

    def spelling(self, typed: str) -> str:
        """The name that is meant. An exact match wins, as format 1 stored names just as they were typed."""
        name = deck_name(typed)
        return typed if name != typed and self.has(typed) else name

    def has(self, name: str) -> bool:
        return name in self._shipped or name in self._own()

    def list(self) -> list[Listing]:
        """No stored deck is decoded, as a move may be waiting."""
        own, listings = self._own(), []
        for name in dict.fromkeys([*self._shipped, *own]):
            if name in own:
                game, summary = own[name].game, msgspec.json.decode(own[name].summary)
            else:
                game, deck = self.as_shipped(name)
                summary = self.formats[game].summary(deck)
            listings.append(
                Listing(name, game, summary, name in own, name in self._shipped, labels.deck_part(name))
            )
        return listings

    def put(self, name: str, game: str, deck: object) -> None:
        check_name(name)
        own = {each.name: each for each in self._store.decks()}
        if name not in own and len(own) >= MOST_DECKS:
            raise Refusal("too-many-decks", say("library.too-many", most=MOST_DECKS))
        if (own[name].game if name in own else self._shipped.get(name, game)) != game:
            raise Refusal("name-taken", say("library.other-games-name"))
        self._store.write(stored.set_deck(name, game, deck, self.formats[game].summary(deck)))

    def add(self, name: str, game: str, deck: object) -> None:
        if self.has(name):
            raise Refusal("name-taken", say("library.name-taken"))
        self.put(name, game, deck)

    def swap(self, name: str, before: object, after: object) -> bool:
        """Stores `after` only if the deck is still `before`, and says whether it was."""
        game, current = self.get(name)
        if current != before:
            return False
        if after != before:
            self.put(name, game, after)
        return True

    def delete(self, name: str) -> None:
        """A shipped deck goes back to how it came."""
        self.get(name)
        edition = stored.set_setting(f"edition:{name}", self._edition(name) + 1)
        self._store.write(stored.delete_deck(name), edition)

    def origin(self, name: str, game_id: int) -> Origin:
        return Origin(name, self._edition(name), game_id)

    def learning(self, name: str | None, before: Learnt | None, after: Learnt | None) -> Sequence[DeckUpdate]:
        """The deck with whatever a game has just learnt or taken back, if anything. Not yet stored."""
        if name is None or before is None or after is None or before == after:
            return []
        was, now = set(before.facts), set(after.facts)
        facts = [fact for fact in after.facts if fact not in was]
        withdrawn = [fact for fact in before.facts if fact not in now]
        if was == now or not self.has(name) or after.edition != self._edition(name):
            return []
        game, owned = self.get(name)
        learnt = self.formats[game].learn(owned, facts, withdrawn)
        return [] if learnt == owned else [DeckUpdate(name, game, learnt, self.formats[game].summary(learnt))]

    def catch_up(self, name: str | None, game: str, state: object, resumed: bool) -> Move | None:
        """The move that tells a game what its deck has learnt elsewhere, if that is anything."""
        if name is None or not self.has(name):
            return None
        owner, deck = self.get(name)
        move: Move | None = (
            self.formats[game].catch_up(state, deck, self._edition(name), resumed) if owner == game else None
        )
        return move

    def _edition(self, name: str) -> int:
        edition: int = self._store.setting(f"edition:{name}", 0)
        return edition

    def _own(self) -> dict[str, StoredDeck]:
        """The deck of a game that is no longer registered is kept, and not offered."""
        return {each.name: each for each in self._store.decks() if each.game in self.formats}
