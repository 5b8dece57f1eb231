"""Steps through a staged reveal, so that screens, lights and sound all tell it at one pace.

The game has already moved on. A ceremony only delays the telling, and never a move.
"""

import math
from collections.abc import Sequence

from companion.games.lights import Beat


class Ceremony:
    def __init__(self) -> None:
        self.deadline = math.inf
        self._at: int | None = None
        self._began = False  # Whether the beat at `_at` has been shown.
        self._run: object = None
        self._seen: tuple[object, object] = None, None  # The run when last seen, and what it had to stage.

    @property
    def running(self) -> bool:
        return self._at is not None

    def beat(self, beats: Sequence[Beat], run: object, now: float) -> Beat | None:
        """What to show now. `run` changes with the game and each undo, so only play starts a ceremony."""
        subject = (beats[0].name, beats[0].seat) if beats else None
        if beats and run == self._seen[0] and subject != self._seen[1]:
            self._at, self._began, self._run = 0, False, run
        self._seen = run, subject
        if self._at is None or self._at >= len(beats) or run != self._run:
            self.skip()
            return None
        if not self._began:
            self._began, self.deadline = True, now + beats[self._at].seconds
        return beats[self._at]

    def expire(self, _: float) -> None:
        assert self._at is not None
        self._at, self._began, self.deadline = self._at + 1, False, math.inf

    def skip(self) -> bool:
        """Whether there was anything to skip."""
        was_running = self.running
        self._at, self.deadline = None, math.inf
        return was_running
