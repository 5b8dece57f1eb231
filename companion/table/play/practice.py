"""For newcomers: the coach, and a practice round against bots."""

from msgspec.structs import replace

from companion.errors import Refusal
from companion.history.past import listing
from companion.language.message import say
from companion.panel import SEATS
from companion.storage.store import Store, set_setting
from companion.table.play.lifecycle import Lifecycle
from companion.table.play.match import Match
from companion.table.seats.joining import Joining, Welcome
from companion.table.seats.seating import Asker, Seating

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


def start_practice(
    lifecycle: Lifecycle, seating: Seating, joining: Joining, name: str | None, now: float
) -> Welcome:
    """Seats the newcomer and the fewest bots. Anyone else who is seated stays out of it."""
    game, settings = next((each, each.practice) for each in lifecycle.games.values() if each.practice)
    seats = [seat for seat in SEATS if seat not in seating.sitters][: game.player_counts[0]]
    if lifecycle.playing or len(seats) < game.player_counts[0]:
        raise Refusal("not-idle", say("practice.not-idle"))
    welcome = joining.join(seats[0], name, Asker(), now)
    for seat in seats[1:]:
        joining.sit(seat, bot=True)
    lifecycle.start({**dict(settings), "game": game.name}, seats)
    for seat in seats[1:]:
        seating.put(seat, replace(seating.sitters[seat], one_game=True))
    return welcome
