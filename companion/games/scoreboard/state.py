"""The pad as it stands. A side is a column: one player, or a team that shares its cells."""

from typing import Literal

from msgspec import Struct

from companion.errors import Refusal
from companion.games.scoreboard.header import PadHeader
from companion.games.scoreboard.moves import Track
from companion.games.scoreboard.rows import Row, Rows
from companion.language.message import say


class Pad(Struct, frozen=True, kw_only=True):
    header: PadHeader
    sides: tuple[tuple[int, ...], ...]
    rows: Rows
    totals: tuple[int, ...]  # For each side, without what is still secret.
    opening: tuple[int, ...]  # The totals when this round began.
    second: tuple[int, ...]
    on_second: frozenset[int] = frozenset()  # The seats whose buttons point at the second track.
    stepping: int | None = None  # The side whose steps are still being added to the last entry.
    round: int = 1
    dealer: int | None = None
    revealed: int = 0
    phase: Literal["play", "tie", "over"] = "play"
    winners: tuple[int, ...] = ()

    @property
    def blank_row(self) -> Row:
        return Row((None,) * len(self.sides))

    @property
    def has_secrets(self) -> bool:
        return self.is_secret(self.rows.count - 1)

    def is_secret(self, row: int) -> bool:
        return self.header.secret and self.header.shape == "categories" and row >= self.revealed

    def side_of(self, seat: int) -> int:
        for side, seats in enumerate(self.sides):
            if seat in seats:
                return side
        raise Refusal("not-playing", say("pad-refusals.not-playing", seat=seat))

    def names(self, side: int) -> list[str]:
        return [each.name for each in self.header.players if each.seat in self.sides[side]]

    def track_of(self, seat: int) -> Track:
        return "mad" if seat in self.on_second else "vp"

    def open_row(self, side: int) -> int | None:
        """The round or category that a side's buttons write in."""
        if self.header.shape != "categories":
            return self.round - 1 if self.header.shape == "rounds" else None
        return next((row for row in range(self.rows.count) if side not in self.rows[row].entered), None)

    def merit(self, score: int) -> int:
        """More is better."""
        return -score if self.header.wins == "lowest" else score

    @property
    def best(self) -> tuple[int, ...]:
        """The sides that nobody is ahead of."""
        top = max(self.totals, key=self.merit)
        return tuple(side for side, total in enumerate(self.totals) if total == top)

    @property
    def leaders(self) -> tuple[int, ...]:
        """Nobody leads while everybody is level."""
        best = self.best
        return self.winners or (best if len(best) < len(self.sides) or self.phase == "tie" else ())
