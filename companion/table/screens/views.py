"""The parts of a view that belong to the table, whatever is being played."""

from collections.abc import Sequence

from msgspec import Struct

from companion.games.lights import Beat
from companion.games.protocol import Move
from companion.language.message import Text
from companion.table.screens.notices import Notice


class SeatView(Struct, frozen=True, omit_defaults=True):
    seat: int
    name: str
    phone: bool = False
    bot: bool = False
    claimed: bool = False  # A new phone is asking for it.
    unattended: bool = False  # Nobody is there to allow that, so it succeeds unless it is refused.
    vacant: bool = False
    loan: str | None = None  # Set while the seat is behind a PIN, and new each time that it moves.


class TableView(Struct, frozen=True, kw_only=True):
    game: str | None
    game_id: int | None
    playing: bool
    seats: list[SeatView]
    takes_bots: bool
    can_undo: bool
    can_redo: bool
    scanning: int | None
    can_scan: bool  # Whether a card reader is working.
    buzzers: Sequence[int]  # The seats that have a Buzz! buzzer.
    notice: Notice | None
    instruction: Notice | None
    log: tuple[int, int]  # How many entries it has, and how many of them are warnings.
    problems: dict[str, str]  # In English.
    faults: list[Text]  # The same, for pages.
    beat: Beat | None
    coach: bool
    practice: bool


class Shared(Struct, frozen=True):
    """The same for every caller, so encoded once."""

    prompt: str | None
    game: object
    details: object
    table: TableView


class Own(Struct, frozen=True):
    you: object = None
    moves: Sequence[Move] = ()
    aside: str | None = None  # Why this seat's card was refused, in English.
    aside_said: Text | None = None
