"""Who a game counts for, where a seat changed hands while it was played."""

from collections.abc import Iterable, Sequence

from companion.games.protocol import Access
from companion.history.past import Entrant
from companion.records.timeline import Timeline
from companion.table.screens.log import Handover


def handover(timeline: Timeline, seat: int, person: str | None) -> Handover:
    made = [move for move in timeline.moves if timeline.game.access(move) is not Access.DEALER]
    return Handover(seat, person, sum(getattr(move, "seat", None) == seat for move in made), len(made))


def credited(entrant: Entrant, handovers: Sequence[Handover]) -> Entrant:
    """The person who made most of the seat's moves or, where moves belong to no seat, was there for most.

    The last handover is the end of the game.
    """
    made: dict[str, tuple[int, int]] = {}
    for person, own, played in _turns(handovers):
        if person and played:
            before = made.pop(person, (0, 0))
            made[person] = before[0] + own, before[1] + played
    # In a tie, whoever played last.
    return Entrant(entrant.seat, max(reversed(made), key=made.__getitem__)) if made else entrant


def _turns(handovers: Sequence[Handover]) -> Iterable[tuple[str | None, int, int]]:
    own = played = 0
    for each in handovers:
        # An undo can take a count back to before the last handover.
        yield each.person, max(each.own_moves - own, 0), max(each.all_moves - played, 0)
        own, played = each.own_moves, each.all_moves
