"""Who a game counts for, where a seat changed hands while it was played."""

from collections.abc import Iterable, Sequence

from companion.games.protocol import Access
from companion.history.past import Entrant, Occupant
from companion.records.timeline import Timeline
from companion.table.screens.log import Handover
from companion.table.words import bot_name


def _handover(timeline: Timeline, seat: int, last: Occupant) -> Handover:
    made = [move for move in timeline.moves if timeline.game.access(move) is not Access.DEALER]
    own = sum(getattr(move, "seat", None) == seat for move in made)
    return Handover(seat, last.player, own, len(made), last.bot)


def entered(seat: int, last: Occupant, person: str | None) -> Entrant:
    """A seat that counts for this person, or else for a bot, which never goes by a person's name."""
    name = person or (last.name if last.bot and last.vacant else bot_name(seat))
    return Entrant(seat, name, bot=not person).with_last(last)


def handed_over(
    players: Sequence[Entrant], seat: int, last: Occupant, earlier: Sequence[Handover], timeline: Timeline
) -> tuple[list[Entrant], Handover]:
    """The players once `last` has taken the seat, and what the log must keep of that."""
    before = next(each for each in players if each.seat == seat)
    handover = _handover(timeline, seat, before.last)
    # Until the end, when it is known who made most moves, a seat counts for the person who is playing it.
    after = (
        Entrant(seat, last.player)
        if last.player
        else _credited(before.with_last(last), [*earlier, handover], timeline)
    )
    return [after if each is before else each for each in players], handover


def at_the_end(
    players: Sequence[Entrant], handovers: Sequence[Handover], timeline: Timeline
) -> list[Entrant]:
    changed = {each.seat for each in handovers}
    return [_credited(each, handovers, timeline) if each.seat in changed else each for each in players]


def _credited(entrant: Entrant, handovers: Sequence[Handover], timeline: Timeline) -> Entrant:
    """The person who made most of the seat's moves or, where moves belong to no seat, was there for most."""
    turns = [each for each in handovers if each.seat == entrant.seat]
    turns.append(_handover(timeline, entrant.seat, entrant.last))
    had_bot = any(each.bot for each in turns)
    made: dict[str, tuple[int, int]] = {}
    for person, own, played in _turns(turns):
        # Only sitting there must not earn what a bot played for.
        if person and (own if had_bot else played):
            before = made.pop(person, (0, 0))
            made[person] = before[0] + own, before[1] + played
    if not (made or had_bot):
        return entrant
    # In a tie, whoever played last.
    return entered(entrant.seat, entrant.last, max(reversed(made), key=made.__getitem__, default=None))


def _turns(handovers: Sequence[Handover]) -> Iterable[tuple[str | None, int, int]]:
    own = played = 0
    for each in handovers:
        # An undo can take a count back to before the last handover.
        yield each.person, max(each.own_moves - own, 0), max(each.all_moves - played, 0)
        own, played = each.own_moves, each.all_moves
