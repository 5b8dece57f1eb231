"""When bots move: slowly enough to be followed, unless they are told to hurry."""

import math
import random

from companion.games.protocol import Reaction
from companion.table.input.controls import Controls
from companion.table.lights.ceremony import Ceremony
from companion.table.play.lifecycle import Lifecycle
from companion.table.play.moves import Moves
from companion.table.seats.seating import Seating

THINKING_SECONDS = 0.9
AFTER_UNDO_SECONDS = 4.0  # Time enough to undo again.


class Bots:
    def __init__(
        self,
        seating: Seating,
        lifecycle: Lifecycle,
        moves: Moves,
        controls: Controls,
        ceremony: Ceremony,
        rng: random.Random,
    ) -> None:
        self._seating, self._lifecycle, self._moves, self._rng = seating, lifecycle, moves, rng
        self._controls, self._ceremony = controls, ceremony
        self.deadline = math.inf
        self._hurrying = False
        self._seen: tuple[int, int, int] | None = None
        self._idle_on: object = None  # The game and seats with which no bot had anything to do.

    def hurry(self, now: float) -> None:
        """Skip the pauses until the next reveal."""
        self._ceremony.skip()
        self.notice_changes(now)
        if self._seen:
            self._hurrying, self.deadline = True, now

    def notice_changes(self, now: float) -> None:
        match = self._lifecycle.match
        if not (match and self._lifecycle.playing and self._seats()) or self._ceremony.running:
            self.deadline, self._hurrying, self._seen = math.inf, False, None
            return
        progress = match.progress
        seen, self._seen = self._seen, (match.id, match.timeline.rewinds, progress.step)
        if seen and seen[0] == match.id and seen[1] != self._seen[1]:
            self._hurrying = False
            self.deadline = now + AFTER_UNDO_SECONDS
        elif seen != self._seen or (self.deadline == math.inf and self._idle_on != self._situation()):
            self.deadline = now + (0 if self._hurrying else THINKING_SECONDS)

    def move(self, now: float) -> None:
        """Each bot moves, until one changes what the table is waiting for."""
        self.deadline, self._idle_on = math.inf, self._situation()
        match = self._lifecycle.live()
        prompt = match.prompt
        for seat in self._seats():
            public, private = (
                match.game.public(match.state, match.choice),
                match.game.private(match.state, seat),
            )
            if move := match.game.bot(public, private, self._rng.getrandbits(32)):
                self._moves.react(Reaction((move,)))
            if match.prompt != prompt:
                return

    def _situation(self) -> object:
        return self._lifecycle.live().entries, self._seats()

    def empty_handed(self) -> list[int]:
        """The bots that the game waits for, and that cannot move until their real cards are scanned."""
        match = self._lifecycle.match
        return [seat for seat in self._seats() if match and match.game.needs_cards(match.state, seat)]

    def _seats(self) -> list[int]:
        """A bot waits while a neighbour holds its button, as more of its cards may be coming."""
        bots = [seat for seat in self._seating.sitters if self._seating.is_bot(seat)]
        return [
            seat for seat in bots if self._lifecycle.match_of(seat) and seat not in self._controls.holding
        ]
