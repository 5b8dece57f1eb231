"""Starting, resuming and putting away games."""

import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from companion.decks.library import DeckUpdate, Library
from companion.errors import CompanionError, Refusal
from companion.games.protocol import RECORD_FORMAT, AnyGame, Header, Player, Seated, sentences
from companion.history.past import Entrant, entrants, find
from companion.history.past import settings as settings_of
from companion.language.message import say
from companion.records import lines
from companion.records.journal import Reading
from companion.records.timeline import Timeline, begin
from companion.storage import store as stored
from companion.storage.database import Statement
from companion.storage.store import Store
from companion.table.play import titles
from companion.table.play.lobby import Lobby
from companion.table.play.match import Match, shuffle, with_deals
from companion.table.screens.log import Handover
from companion.table.screens.notices import Notices
from companion.table.seats import credit, lineup
from companion.table.seats.seating import Seating, Sitter
from companion.table.words import news, refuse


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
        self.lobby = Lobby(store, games, self.library, self._first_player)
        self.match: Match | None = None
        self._store, self._seating, self._notices, self._rng = store, seating, notices, rng
        if game_id := store.setting("live_game"):
            try:
                self._show_resumed(Match.load(store, games, game_id))
            except CompanionError as error:
                notices.post("instruction", news("unreadable", reason=error.said))

    @property
    def playing(self) -> bool:
        return self.match is not None and not self.match.progress.over

    @property
    def players_are_seated(self) -> bool:
        """But for those whose seats were freed by the game's end."""
        return self.match is not None and self._missing() == self.leavers().keys()

    def live(self) -> Match:
        if self.match is None:
            raise refuse("no-game")
        return self.match

    def match_of(self, seat: int) -> Match | None:
        """The live game, if whoever sits there now is one of its players."""
        sitter = self._seating.sitters.get(seat)
        return self.match if self.match and sitter and sitter.game_id == self.match.id else None

    def start_again(self) -> int:
        """Starts the last game, with its settings made to suit those now seated."""
        game = self.games[self.lobby.last_game()]
        return self.start({**self.lobby.offered(game, list(self._seating.sitters)), "game": game.name})

    def rematch(self, game_id: int, abandon: bool = False) -> int:
        """For whoever is seated. At an empty table, that game's players sit down again."""
        row, since = find(self._store, game_id), self._store.next_game_id()
        game = lines.find_game(self.games, row.game)
        sitters = self._present() or lineup.playing_again(entrants(row), since)
        settings = self.lobby.suited(game, settings_of(self._store, row), list(sitters))
        return self._start(game, {**settings, "abandon": abandon}, sitters)

    def start(self, request: Mapping[str, Any], sitters: Mapping[int, Sitter] | None = None) -> int:
        """For whoever is seated, or else for `sitters`, who sit down only if the game starts."""
        sitters = sitters or self._present()
        game = lines.find_game(self.games, request.get("game", next(iter(self.games))))
        recalled = titles.recall(self._store, game, list(sitters), request)
        return self._start(game, {**recalled, **self.lobby.deck_spelt(request)}, sitters)

    def _start(self, game: AnyGame, request: Mapping[str, Any], sitters: Mapping[int, Sitter]) -> int:
        chosen = {
            key: value for key, value in request.items() if key not in (*Header.__struct_fields__, "abandon")
        }
        settings = self.lobby.suited(game, {}, list(sitters)) | chosen
        players = [Player(seat, sitter.name) for seat, sitter in sitters.items()]
        fields = {**settings, "format": RECORD_FORMAT, "game": game.name, "players": players}
        deck_name = settings.get("deck")
        learnt = self._last_deck_updates()
        if game.deck_format:
            deck = self.lobby.deck(game, deck_name)
            fields["deck"] = next((each.deck for each in learnt if each.name == deck_name), deck)
            origin = self.library.origin(settings["deck"], self._store.next_game_id())
            fields |= game.deck_format.header_fields(origin)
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
        entered = [
            credit.entered(seat, each.occupant, each.occupant.player) for seat, each in sitters.items()
        ]
        seated = {seat: replace(sitter, game_id=match.id) for seat, sitter in sitters.items()}
        statements = [
            *(each.statement for each in learnt),
            stored.set_setting("live_game", match.id),
            *stored.add_game(
                match.id, game.name, entered, deck_name, opening.header, piles, game.listing(opening.header)
            ),
            *self._seating.statements(seated),
        ]
        if not game.is_practice(opening.header):
            statements += self.lobby.started(game, settings)
        self._store.recycle_log()
        match.commit(self._store, *with_deals(opening, (), piles), None, statements)
        self._seating.accept(seated)
        self._show(match)
        return match.id

    def put_away(self) -> None:
        self._leave_game(stored.set_setting("live_game", None))
        unfinished = self.playing
        self._show(None)
        if unfinished:
            self._notices.post("news", news("abandoned"))

    def resume(self, game_id: int, abandon: bool = False) -> None:
        if self.playing and not abandon:
            raise refuse("in-progress")
        match = Match.load(self._store, self.games, game_id)
        if match.progress.over:
            raise refuse("already-over")
        seated = self._seats_on_resuming(match)
        self._leave_game(stored.set_setting("live_game", game_id), *self._seating.statements(seated))
        self._seating.accept(seated)
        self._show_resumed(match)
        self.catch_up(resumed=True)

    def catch_up(self, resumed: bool = False) -> None:
        """Tells the live game of any cards that its deck has learnt elsewhere."""
        match = self.match
        if (
            match
            and not match.exported
            and (move := self.library.catch_up(match.deck_name, match.game.name, match.state, resumed))
        ):
            # A card that would change the game's past is left for the table to describe.
            with suppress(Refusal):
                match.commit(self._store, *with_deals(match.timeline, [move], match.piles), None)

    def displaced(self, game_id: int) -> list[str]:
        """The people whom resuming that game would sign out, unseat or leave out."""
        after = self._seats_on_resuming(Match.load(self._store, self.games, game_id))
        return lineup.displaced(self._seating.sitters, after)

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

    def reseat(self, seat: int, sitter: Sitter) -> Handover | None:
        """From now the game in progress has this sitter in the seat. Gives what the log must keep of that."""
        match, last = self.live(), sitter.occupant
        players = tuple(
            Player(seat, sitter.name) if each.seat == seat else each for each in match.opening.players
        )
        entered, handover = credit.handed_over(
            self._entrants(match), seat, last, self._handovers(), match.timeline
        )
        renamed = stored.set_players(match.id, entered, replace(match.opening, players=players))
        self._seating.put(seat, sitter, *renamed)
        if players != match.opening.players:
            self.match = Match.load(self._store, self.games, match.id)
            self.match.choice, self.match.questions = match.choice, match.questions
        self.live().scanning = None if match.scanning == seat else match.scanning
        # A player who only gives their name at last has been playing all along.
        return None if handover.person and last.player else handover

    def credits(self, timeline: Timeline) -> list[Statement]:
        """If the live game ends with this timeline, what makes each seat count for whoever played it."""
        match = self.live()
        if not match.game.progress(timeline.state).over:
            return []
        if not (handovers := self._handovers()):
            return []
        entered = credit.at_the_end(self._entrants(match), handovers, timeline)
        return stored.set_players(match.id, entered, match.opening)

    def leavers(self) -> dict[int, Sitter]:
        """The seats that the live game's end has freed, and that nobody has taken since."""
        empty = self._missing() - self._seating.sitters.keys()
        if not (empty and self.match and (row := self._store.game(self.match.id))):
            return {}
        return lineup.leavers(self.match, (each for each in entrants(row) if each.seat in empty))

    def settle_leavers(self) -> None:
        """The seat of a player who left is kept only while their game goes on, as it does after an undo."""
        for seat in self._seating.sitters.keys() - self._present().keys():
            if not (self.playing and self.match_of(seat)):
                self._seating.put(seat, None)
        if self.playing:
            for seat, each in self.leavers().items():
                self._seating.put(seat, replace(each, name=self._seating.name_for(seat, None, each.name)))

    def _missing(self) -> set[int]:
        players = self.match.timeline.header.players if self.match else ()
        return {each.seat for each in players if not self.match_of(each.seat)}

    def _entrants(self, match: Match) -> list[Entrant]:
        return entrants(find(self._store, match.id))

    def _handovers(self) -> list[Handover]:
        return [each.handover for each in self._notices.log.entries if each.handover]

    def _present(self) -> dict[int, Sitter]:
        return {seat: each for seat, each in self._seating.sitters.items() if each.stays}

    def _seats_on_resuming(self, match: Match) -> dict[int, Sitter | None]:
        return lineup.on_resuming(match, self._entrants(match), self._seating.sitters)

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

    def _show(self, match: Match | None) -> None:
        self.match = match
        self._notices.clear()
        self._notices.log.open(match.id if match else None)
        self.settle_leavers()

    def _show_resumed(self, match: Match) -> None:
        self._show(match)
        if match.cut_short or not match.progress.over:
            told = news("cut-short" if match.cut_short else "resumed")
            self._notices.post("instruction", sentences(told, match.game.layout_words(match.state)))

    def _first_player(self, seats: Sequence[int]) -> int:
        """A winner of the game that has just ended, or else anyone."""
        results = self.match.game.result(self.match.state) if self.match and not self.playing else ()
        winners = [standing.seat for standing in results if standing.won and self.match_of(standing.seat)]
        return self._rng.choice([seat for seat in winners if seat in seats] or seats or [1])
