"""A game's players as sitters: who sits down for a rematch or on resuming, and whose seats its end frees."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from companion.history.past import Entrant
from companion.names import fold_name
from companion.table.play.match import Match
from companion.table.seats.seating import Sitter


def playing_again(players: Iterable[Entrant], since: int) -> dict[int, Sitter]:
    def sitter(player: Entrant) -> Sitter:
        bot = player.last.bot and player.last.vacant
        return Sitter(player.last.name, since, bot=bot, vacant=bot)

    return {each.seat: sitter(each) for each in players}


def leavers(match: Match, players: Iterable[Entrant]) -> dict[int, Sitter]:
    """Those of the players who do not stay for the next game."""
    were = {each.seat: _returning(each, match) for each in players}
    return {seat: each for seat, each in were.items() if not each.stays}


def on_resuming(
    match: Match, players: list[Entrant], sitters: Mapping[int, Sitter]
) -> dict[int, Sitter | None]:
    """A phone keeps its seat only if it was in that game, as the seat's secrets come with it."""
    names = {fold_name(each.last.name) for each in players}
    # A player who has since sat down elsewhere gets up, so that they can ask for their old seat.
    seated: dict[int, Sitter | None] = {
        seat: None for seat, each in sitters.items() if fold_name(each.name) in names
    }
    for player in players:
        sitter, last = sitters.get(player.seat), player.last
        if not sitter or not (
            sitter.game_id == match.id
            or ((sitter.name, sitter.vacant) == (last.name, last.vacant) and sitter.since <= match.id)
        ):
            sitter = _returning(player, match)
        elif not (sitter.vacant or last.vacant):
            sitter = replace(sitter, bot=last.bot)
        seated[player.seat] = replace(sitter, game_id=match.id)
    return seated


def displaced(before: Mapping[int, Sitter], after: Mapping[int, Sitter | None]) -> list[str]:
    """The people whom the change would sign out, unseat or leave out."""
    return [
        each.name
        for seat, each in before.items()
        if not each.vacant
        and not ((kept := after.get(seat)) and (kept.name, kept.key) == (each.name, each.key))
    ]


def _returning(player: Entrant, match: Match) -> Sitter:
    last = player.last
    one_game = last.vacant and match.game.is_practice(match.opening)
    return Sitter(last.name, match.id, bot=last.bot, game_id=match.id, vacant=last.vacant, one_game=one_game)
