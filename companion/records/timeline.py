"""The moves that stand, and how an action changes them. Live play, resume and replay all use this."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.errors import Refusal
from companion.games.protocol import Access, AnyGame, Header, Move, Role
from companion.language.message import say


class Undo(Move, frozen=True, tag="undo", omit_defaults=True):
    confirm: bool = False
    reveal: bool = False  # Takes back only a reveal, and the choices that led to it. The table sets it.


class Redo(Move, frozen=True, tag="redo"):
    pass


class Line(Struct, frozen=True):
    """A move that stands. Lines are linked, so that adding one costs the same however long the game."""

    move: Move
    before: Any  # The state that it was made in.
    previous: "Line | None"


class Timeline(Struct, frozen=True):
    game: AnyGame
    header: Header
    state: Any
    last: Line | None = None
    undone: tuple[tuple[Move, ...], ...] = ()  # What each redo would put back, the next one last.
    rewinds: int = 0

    def backwards(self) -> Iterator[Line]:
        line = self.last
        while line:
            yield line
            line = line.previous

    @property
    def moves(self) -> list[Move]:
        return [line.move for line in self.backwards()][::-1]

    @property
    def last_step(self) -> Line | None:
        """The earliest move that a plain undo would take back."""
        steps = (line for line in self.backwards() if self.game.role(line.before, line.move) is Role.STEP)
        return next(steps, None)

    @property
    def first_revealed(self) -> Line | None:
        """The first of the secret choices since the last step, if they have been revealed."""
        game, step = self.game, self.last_step
        choices = [
            line
            for line in takewhile(lambda line: line is not step, self.backwards())
            if game.role(line.before, line.move) is Role.FOLLOWS and game.access(line.move) is Access.SECRET
        ]
        revealed = choices and game.progress(choices[-1].before).reveals < game.progress(self.state).reveals
        return choices[-1] if revealed else None


def begin(game: AnyGame, header: Header) -> Timeline:
    return Timeline(game, header, game.begin(header))


def advance(timeline: Timeline, action: Move) -> Timeline:
    """The timeline after a move, an undo or a redo. Raises Refusal."""
    if isinstance(action, Undo):
        return _undo(timeline, timeline.first_revealed if action.reveal else timeline.last_step)
    if isinstance(action, Redo):
        return _redo(timeline)
    game = timeline.game
    role = game.role(timeline.state, action)
    if role is Role.REWRITES:
        header, moves = game.revise(timeline.state, timeline.header, timeline.moves, action)
        # Everyone can see whether there is something to redo, so a secret change must leave that be.
        undone = () if game.access(action) is Access.OPEN else timeline.undone
        return _extend(replace(begin(game, header), undone=undone, rewinds=timeline.rewinds), moves)
    if timeline.undone and role is not Role.STAYS:
        timeline = replace(timeline, undone=())
    return _extend(timeline, [action])


def _extend(timeline: Timeline, moves: Iterable[Move]) -> Timeline:
    state, last = timeline.state, timeline.last
    for move in moves:
        state, last = timeline.game.apply(state, move), Line(move, state, last)
    return replace(timeline, state=state, last=last)


def _undo(timeline: Timeline, step: Line | None) -> Timeline:
    if step is None:
        raise Refusal("nothing-to-undo", say("records.nothing-to-undo"))
    since = []
    for line in timeline.backwards():
        since.append(line)
        if line is step:
            break
    earlier = replace(timeline, state=step.before, last=step.previous)
    taken = []
    for line in reversed(since):
        if timeline.game.role(line.before, line.move) is not Role.STAYS:
            taken.append(line.move)
            continue
        try:
            earlier = _extend(earlier, [line.move])
        except Refusal:
            # It rested on what has just been undone.
            taken.append(line.move)
    return replace(earlier, undone=(*timeline.undone, tuple(taken)), rewinds=timeline.rewinds + 1)


def _redo(timeline: Timeline) -> Timeline:
    if not timeline.undone:
        raise Refusal("nothing-to-redo", say("records.nothing-to-redo"))
    step, *followers = timeline.undone[-1]
    later = _extend(timeline, [step])
    for move in followers:
        # Such as the pick of a card that has since been taken back.
        with suppress(Refusal):
            later = _extend(later, [move])
    return replace(later, undone=timeline.undone[:-1], rewinds=timeline.rewinds + 1)
