"""The scorepad's moves. They name a `player`, not a `seat`, since anyone may keep anyone's score."""

from typing import Annotated, Literal

from msgspec import Meta

from companion.games.protocol import Move, Seat
from companion.games.scoreboard.header import Points

Track = Literal["vp", "mad"]
Ordinal = Annotated[int, Meta(ge=1)]


class Score(Move, frozen=True, tag="score", omit_defaults=True):
    """Adds to a running total, or to the round or category that the player has reached."""

    player: Seat
    track: Track
    by: Points
    repeated: bool = False  # By a held button, so one undo takes back the whole hold.


class Enter(Move, frozen=True, tag="enter"):
    """Writes a cell, over whatever was there."""

    player: Seat
    row: Ordinal
    points: Points


class Confirm(Move, frozen=True, tag="confirm"):
    """Enters a cell as the buttons have left it."""

    player: Seat


class Switch(Move, frozen=True, tag="switch"):
    """Points a seat's buttons at the other track."""

    player: Seat


class EndRound(Move, frozen=True, tag="end-round"):
    round: Ordinal  # Named, so that two people who both press it end one round.


class Reveal(Move, frozen=True, tag="reveal"):
    row: Ordinal


class BreakTie(Move, frozen=True, tag="break-tie"):
    player: Seat


class Finish(Move, frozen=True, tag="finish"):
    pass


AnyMove = Score | Enter | Confirm | Switch | EndRound | Reveal | BreakTie | Finish
