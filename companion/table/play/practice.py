"""For newcomers: the coach, and a practice round against bots."""

from companion.errors import Refusal
from companion.history.past import listing
from companion.language.message import say
from companion.panel import SEATS
from companion.storage.store import Store, set_setting
from companion.table.play.lifecycle import Lifecycle
from companion.table.play.match import Match
from companion.table.seats.joining import Welcome
from companion.table.seats.seating import Seating, Sitter, clean_name, new_secret, signed_in
from companion.table.words import SEAT_NAMES, bot_name

_GAMES_REMEMBERED = 100  # So that starting a game takes no longer as the history grows.


class Coach:
    """On until the table has finished this game once, unless someone switches it for the live game."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._decided: tuple[int, bool] | None = None

    def is_on(self, match: Match) -> bool:
        if self._decided is None or self._decided[0] != match.id:
            game_id, on = self._store.setting("coach", (None, False))
            self._decided = match.id, on if game_id == match.id else self._is_new_to(match)
        return self._decided[1]

    def switch(self, match: Match, on: bool) -> None:
        self._store.write(set_setting("coach", (match.id, on)))
        self._decided = match.id, on

    def _is_new_to(self, match: Match) -> bool:
        return match.game.is_practice(match.opening) or not any(
            row.game == match.game.name and row.result and listing(row).counts
            for row in self._store.games(limit=_GAMES_REMEMBERED)
        )


def start_practice(store: Store, lifecycle: Lifecycle, seating: Seating, name: str | None) -> Welcome:
    """Seats the newcomer and the fewest bots. Anyone else who is seated stays out of it."""
    game, settings = next((each, each.practice) for each in lifecycle.games.values() if each.practice)
    seats = [seat for seat in SEATS if seat not in seating.sitters][: game.player_counts[0]]
    if lifecycle.playing or len(seats) < game.player_counts[0]:
        raise Refusal("not-idle", say("practice.not-idle"))
    (own, *others), token, since = seats, new_secret(), store.next_game_id()
    name = seating.name_for(own, clean_name(name), SEAT_NAMES[own])
    sitters = {own: signed_in(Sitter(name, since), token)}
    for seat in others:
        called = seating.name_for(seat, None, bot_name(seat), name)
        sitters[seat] = Sitter(called, since, bot=True, vacant=True, one_game=True)
    lifecycle.start({**dict(settings), "game": game.name}, sitters)
    return Welcome(token=token)
