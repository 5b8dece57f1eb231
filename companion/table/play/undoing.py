"""How far an undo or a redo goes, and what it would cost."""

import zlib
from collections.abc import Callable, Iterator, Sequence

import msgspec
from msgspec import Struct

from companion.errors import Refusal
from companion.games.protocol import Access, Move, Role
from companion.language.catalogue import words
from companion.language.message import Text, say
from companion.records.timeline import Line, Redo, Timeline, Undo, advance

IsBot = Callable[[int], bool]


class Plan(Struct, frozen=True):
    """What one press of Undo would do."""

    actions: tuple[Undo, ...]
    step: Line  # The earliest move that it takes back.
    wipes: frozenset[int]  # The people whose secret choices go with it.
    crosses_reveal: bool


class Preview(Struct, frozen=True):
    """A plan as a player is told it beforehand."""

    prompt: str  # To post the undo with. It goes stale as soon as that would do anything but what was said.
    message: str
    said: Sequence[Text]
    confirm: bool  # Whether the move needs `confirm`.
    own_choice: bool  # Whether it wipes the caller's own choice, which they could change instead.


def preview(target: object, said: Sequence[Text], confirm: bool = False, own_choice: bool = False) -> Preview:
    """`target` is all that a player agrees to. It must be public."""
    prompt = f"undo.{zlib.crc32(msgspec.json.encode(target)):x}"
    return Preview(prompt, " ".join(map(words, said)), said, confirm, own_choice)


def plan(timeline: Timeline, is_bot: IsBot) -> Plan:
    """Goes back past bots' steps, which they would only make again, to where a person has a move."""
    if timeline.last_step is None:
        raise Refusal("nothing-to-undo", say("records.nothing-to-undo"))
    game = timeline.game
    people = [each.seat for each in timeline.header.players if not is_bot(each.seat)]

    def suits_a_person(step: Line, after: Timeline) -> bool:
        return not _is_bots(timeline, step.move, is_bot) or any(
            game.private(after.state, seat).moves for seat in people
        )

    if step := timeline.first_revealed:
        action = Undo(reveal=True)
        after = advance(timeline, action)
    else:
        action = Undo()
        further = (each for each in _undos(timeline) if suits_a_person(*each)) if people else iter(())
        step, after = next(further, None) or next(_undos(timeline))
    dropped = after.undone[len(timeline.undone) :]
    # The step itself is named, and how it was made may be a secret.
    secret = [move for _, *followers in dropped for move in followers if game.access(move) is Access.SECRET]
    return Plan(
        (action,) * len(dropped),
        step,
        frozenset(people).intersection(getattr(move, "seat", 0) for move in secret),
        game.progress(after.state).reveals < game.progress(timeline.state).reveals,
    )


def redos(timeline: Timeline, is_bot: IsBot) -> tuple[Redo, ...]:
    """Puts back the next step, and the bots' steps that were undone with it."""
    count = 1
    while count < len(timeline.undone) and _is_bots(timeline, timeline.undone[-count - 1][0], is_bot):
        count += 1
    return (Redo(),) * count


def _is_bots(timeline: Timeline, move: Move, is_bot: IsBot) -> bool:
    return timeline.game.role(timeline.state, move) is Role.STEP and is_bot(getattr(move, "seat", 0))


def _undos(timeline: Timeline) -> Iterator[tuple[Line, Timeline]]:
    """Each step in turn, newest first, with the timeline that undoing it leaves."""
    while step := timeline.last_step:
        timeline = advance(timeline, Undo())
        yield step, timeline
