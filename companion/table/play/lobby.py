"""The settings that each game is offered with: those it last had, made to suit whoever is seated."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from companion.decks.library import Library
from companion.errors import Malformed, NotFound, Refusal
from companion.games.protocol import RECORD_FORMAT, AnyGame, Settings
from companion.language.message import Text, say
from companion.records import lines
from companion.storage.database import Statement
from companion.storage.store import Store, set_setting
from companion.table.play import titles
from companion.table.words import refuse


class Offer(Struct, frozen=True):
    """A game as the lobby offers it to those now seated."""

    name: str
    title: Text
    blurb: Text
    players: tuple[int, int]
    bots: bool
    settings: Settings
    options: object
    saved: list[Settings]  # What each title was last played with.


class Lobby:
    def __init__(
        self,
        store: Store,
        games: Mapping[str, AnyGame],
        library: Library,
        first_player: Callable[[Sequence[int]], int],
    ) -> None:
        self._store, self._games, self._library, self._first_player = store, games, library, first_player

    def last_game(self) -> str:
        name = self._store.setting("last_game")
        return name if name in self._games else next(iter(self._games))

    def offers(self, seats: Sequence[int]) -> list[Offer]:
        return [
            Offer(
                game.name,
                game.title,
                game.blurb,
                (game.player_counts[0], game.player_counts[-1]),
                game.has_bots,
                self.offered(game, seats),
                game.offer(seats),
                titles.saved(self._store, game, seats),
            )
            for game in self._games.values()
        ]

    def offered(self, game: AnyGame, seats: Sequence[int]) -> Settings:
        return self.suited(game, self._last_settings(game), seats)

    def suited(self, game: AnyGame, settings: Settings, seats: Sequence[int]) -> Settings:
        deck = {"deck": game.deck_format.shipped[0]} if game.deck_format else {}
        return game.default_settings(deck | settings, seats, self._first_player(seats))

    def remember(self, name: str, changes: Settings) -> None:
        """Changes the settings that this game is next offered and started with."""
        game = lines.find_game(self._games, name)
        settings = self._last_settings(game) | self.deck_spelt(changes)
        trial = {**self.suited(game, settings, [1]), "format": RECORD_FORMAT, "game": name, "players": []}
        if game.deck_format:
            trial["deck"] = self.deck(game, trial["deck"])
        lines.convert(trial, game.header_type, "settings")
        self._store.write(set_setting(f"settings:{name}", settings))

    def started(self, game: AnyGame, settings: Settings) -> list[Statement]:
        """What to write so that this game and these settings are offered next."""
        return [
            set_setting("last_game", game.name),
            set_setting(f"settings:{game.name}", settings),
            *titles.remember(self._store, game, settings),
        ]

    def deck_spelt(self, settings: Mapping[str, Any]) -> Settings:
        typed = settings.get("deck")
        return {**settings, "deck": self._library.spelling(typed)} if isinstance(typed, str) else {**settings}

    def deck(self, game: AnyGame, name: object) -> object:
        """The deck that a game's settings name."""
        if name is None:
            raise Refusal("no-deck", say("cards-setup.deck-gone"))
        if not isinstance(name, str):
            raise Malformed('"deck" is the name of a deck. Upload the deck first, and give its name.')
        try:
            owner, deck = self._library.get(name)
        except NotFound as missing:
            raise Refusal("no-deck", missing.said) from None
        if owner != game.name:
            raise refuse("wrong-deck", title=game.title)
        return deck

    def _last_settings(self, game: AnyGame) -> Settings:
        last: Settings = self._store.setting(f"settings:{game.name}", {})
        if "deck" in last and not self._library.has(last["deck"]):
            last["deck"] = None  # It has been deleted, and no other may be taken for it.
        return last
