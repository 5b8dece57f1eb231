"""Starting, resuming and putting away games."""

import random
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.decks.library import DeckUpdate, Library
from companion.errors import CompanionError, Malformed, NotFound, Refusal
from companion.games.protocol import RECORD_FORMAT, AnyGame, Player, Seated, Settings
from companion.history.past import Entrant, entrants, find
from companion.language.message import say
from companion.records import lines
from companion.records.journal import Reading
from companion.records.timeline import begin
from companion.storage import store as stored
from companion.storage.database import Statement
from companion.storage.store import Store
from companion.table.play.match import Match, shuffle, with_deals
from companion.table.screens.notices import Notices
from companion.table.seats.seating import Seating, Sitter
from companion.table.words import news, refuse


class Offer(Struct, frozen=True):
    """A game as the lobby offers it to those now seated."""

    name: str
    title: str
    blurb: str
    players: tuple[int, int]
    bots: bool
    settings: Settings
    options: object


class Lifecycle:
    """Holds the live game, which stays on show after it is over until another takes its place."""

    def __init__(
        self,
        store: Store,
        games: Mapping[str, AnyGame],
        seating: Seating,
        notices: Notices,
        rng: random.Random,
    ) -> None:
        self.games = games
        self.library = Library(store, games)
        self.match: Match | None = None
        self._store, self._seating, self._notices, self._rng = store, seating, notices, rng
        if game_id := store.setting("live_game"):
            try:
                self._show_resumed(Match.load(store, games, game_id))
            except CompanionError as error:
                notices.post("instruction", news("unreadable", reason=error.message))

    @property
    def playing(self) -> bool:
        return self.match is not None and not self.match.progress.over

    @property
    def players_are_seated(self) -> bool:
        return self.match is not None and all(
            self.match_of(each.seat) for each in self.match.timeline.header.players
        )

    def live(self) -> Match:
        if self.match is None:
            raise refuse("no-game")
        return self.match

    def match_of(self, seat: int) -> Match | None:
        """The live game, if whoever sits there now is one of its players."""
        sitter = self._seating.sitters.get(seat)
        return self.match if self.match and sitter and sitter.game_id == self.match.id else None

    def last_game(self) -> str:
        name = self._store.setting("last_game")
        return name if name in self.games else next(iter(self.games))

    def offers(self) -> list[Offer]:
        seats = list(self._seating.sitters)
        return [
            Offer(
                game.name,
                game.title,
                game.blurb,
                (game.player_counts[0], game.player_counts[-1]),
                game.has_bots,
                self._settings(game, self._last_settings(game)),
                game.offer(seats),
            )
            for game in self.games.values()
        ]

    def start_again(self, name: str | None = None, settings: Settings | None = None) -> int:
        """Starts the last game, or this one, with its settings made to suit those now seated."""
        game = lines.find_game(self.games, name or self.last_game())
        last = self._last_settings(game) if settings is None else settings
        return self.start({**self._settings(game, last), "game": game.name})

    def start(self, request: Mapping[str, Any]) -> int:
        game = lines.find_game(self.games, request.get("game", next(iter(self.games))))
        chosen = {key: value for key, value in request.items() if key not in ("game", "abandon")}
        settings = self._settings(game, {}) | chosen
        sitters = self._seating.sitters
        players = [Player(seat, sitter.name) for seat, sitter in sitters.items()]
        fields = {**settings, "format": RECORD_FORMAT, "game": game.name, "players": players}
        deck_name = settings.get("deck")
        learnt = self._last_deck_updates()
        if game.deck_format:
            deck = self._deck(game, deck_name)
            fields["deck"] = next((each.deck for each in learnt if each.name == deck_name), deck)
        if self.playing and request.get("abandon") is not True:
            raise refuse("in-progress")

        opening = begin(*lines.read_header(self.games, fields))
        bots = tuple(seat for seat, sitter in sitters.items() if sitter.bot)
        if bots and not game.has_bots:
            raise refuse("no-bots", title=game.title)
        phoneless = tuple(seat for seat, sitter in sitters.items() if not (sitter.bot or sitter.key))
        game.check_start(opening.state, Seated(bots, phoneless))

        piles = shuffle(game, opening.header, self._rng)
        match = Match(self._store.next_game_id(), Reading(opening, set(), 0, 0), piles, deck_name)
        entered = [Entrant(seat, each.name, each.bot and not each.key) for seat, each in sitters.items()]
        seated = {seat: replace(sitter, game_id=match.id) for seat, sitter in sitters.items()}
        statements = [
            *(each.statement for each in learnt),
            stored.set_setting("live_game", match.id),
            *stored.add_game(match.id, game.name, entered, deck_name, opening.header, piles),
            *self._seating.statements(seated),
            stored.set_setting("last_game", game.name),
            stored.set_setting(f"settings:{game.name}", settings),
        ]
        self._store.recycle_log()
        match.commit(self._store, *with_deals(opening, (), piles), None, statements)
        self._seating.accept(seated)
        self.match = match
        self._notices.clear()
        return match.id

    def put_away(self) -> None:
        self._leave_game(stored.set_setting("live_game", None))
        if self.playing:
            self._notices.post("news", news("abandoned"))
        self.match = None

    def resume(self, game_id: int) -> None:
        """A phone keeps its seat only if it was in that game, as the seat's secrets come with it."""
        if self.playing:
            raise refuse("in-progress")
        match = Match.load(self._store, self.games, game_id)
        if match.progress.over:
            raise refuse("already-over")
        seated: dict[int, Sitter | None] = {}
        for player in entrants(find(self._store, game_id)):
            sitter = self._seating.sitters.get(player.seat)
            if (
                sitter
                and sitter.name == player.name
                and (sitter.since <= game_id or sitter.game_id == game_id)
            ):
                seated[player.seat] = replace(sitter, game_id=game_id)
            else:
                seated[player.seat] = Sitter(player.name, since=game_id, bot=player.bot, game_id=game_id)
        self._leave_game(stored.set_setting("live_game", game_id), *self._seating.statements(seated))
        self._seating.accept(seated)
        self._show_resumed(match)

    def export(self, game_id: int) -> bytes | None:
        """The record, if this is the game on the table: the only one that has to be made final first."""
        match = self.match
        if match is None or match.id != game_id:
            return None
        if not match.progress.over:
            raise Refusal("not-over", say("records.not-over"))
        if not match.exported:
            self._leave_game(stored.mark_exported(game_id))
            match.exported = True
        return lines.write(match.timeline)

    def delete(self, game_id: int) -> None:
        find(self._store, game_id)
        if self.match and self.match.id == game_id:
            if self.playing:
                raise refuse("in-progress")
            self.put_away()
        self._store.write(*stored.delete_game(game_id))
        self._store.scrub()

    def credit(self, seat: int, name: str) -> None:
        """From now the game has this person in the seat, and counts as theirs."""
        match = self.live()
        opening = match.opening
        players = tuple(Player(seat, name) if each.seat == seat else each for each in opening.players)
        listed = entrants(find(self._store, match.id))
        listed = [Entrant(seat, name) if each.seat == seat else each for each in listed]
        self._store.write(*stored.set_players(match.id, listed, replace(opening, players=players)))
        self.match = Match.load(self._store, self.games, match.id)
        self.match.choice, self.match.questions = match.choice, match.questions

    def _last_deck_updates(self) -> Sequence[DeckUpdate]:
        """Cards that a finished game never showed. An undo would make them secret again, so they wait."""
        match = self.match
        if match is None or self.playing or match.exported:
            return []
        known = partial(match.game.known_deck, match.state)
        return self.library.learning(match.deck_name, known(final=False), known(final=True))

    def _leave_game(self, *statements: Statement) -> None:
        """Writes a change after which the game on the table can no longer be undone."""
        self._store.write(*(each.statement for each in self._last_deck_updates()), *statements)

    def _show_resumed(self, match: Match) -> None:
        self.match = match
        if match.cut_short or not match.progress.over:
            layout = match.game.layout_words(match.state)
            self._notices.post(
                "instruction", news("cut-short" if match.cut_short else "resumed", layout=layout)
            )

    def _last_settings(self, game: AnyGame) -> Settings:
        last: Settings = self._store.setting(f"settings:{game.name}", {})
        if "deck" in last and not self.library.has(last["deck"]):
            del last["deck"]
        return last

    def _settings(self, game: AnyGame, last: Settings) -> Settings:
        seats = list(self._seating.sitters)
        results = self.match.game.result(self.match.state) if self.match and not self.playing else ()
        winners = [standing.seat for standing in results if standing.won and self.match_of(standing.seat)]
        first = self._rng.choice(winners or seats or [1])
        deck = {"deck": game.deck_format.shipped[0]} if game.deck_format else {}
        return game.default_settings(deck | last, seats, first)

    def _deck(self, game: AnyGame, name: object) -> object:
        if not isinstance(name, str):
            raise Malformed('"deck" is the name of a deck. Upload the deck first, and give its name.')
        try:
            owner, deck = self.library.get(name)
        except NotFound as missing:
            raise Refusal("no-deck", missing.message) from None
        if owner != game.name:
            raise refuse("wrong-deck", title=game.title)
        return deck
