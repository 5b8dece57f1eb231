"""The header and moves of a Rat Race record."""

from typing import Literal

from companion.games.protocol import Header, Move, Seat
from companion.games.rat_race.cards import CardId, Deck, Pile

LONGEST_SUGGESTION = 1000
LONGEST_JOB = 60

SchemaSource = Literal["dealt", "audience"]
Applauded = Literal["worker", "alien"]


class RatRaceHeader(Header, frozen=True, kw_only=True, omit_defaults=True):
    liaison: Seat
    order: tuple[Seat, Seat, Seat] | None = None  # The first Worker, Alien and Audience. Others are guests.
    schemas: SchemaSource = "dealt"
    deck: Deck


class SeatMove(Move, frozen=True):
    seat: Seat


class Draw(SeatMove, frozen=True, tag="draw"):
    """Asks for the top card, which a `Deal` then names."""

    pile: Pile


class Deal(Move, frozen=True, tag="deal"):
    card: CardId


class Choose(SeatMove, frozen=True, tag="choose"):
    """The Audience takes a Schema from the deck."""

    card: CardId


class Invent(SeatMove, frozen=True, tag="invent"):
    """The Audience makes a Schema up. With no text, it is said aloud."""

    text: str = ""


class Defend(SeatMove, frozen=True, tag="defend"):
    spend: bool


class Applaud(SeatMove, frozen=True, tag="applaud"):
    to: Applauded


class Suggest(SeatMove, frozen=True, tag="suggest"):
    """Seals a Suggestion. With no text, it is on paper."""

    text: str = ""


class SuggestOnPaper(SeatMove, frozen=True, tag="suggest-on-paper"):
    """Its author drops the text that an undo handed back, and seals a Suggestion on paper instead."""


class Keep(SeatMove, frozen=True, tag="keep"):
    """The author's own copy of a typed Suggestion. Undo leaves it, so unsealing hands the text back."""

    text: str


class Show(SeatMove, frozen=True, tag="show"):
    """Shows this seat's Suggestion to everyone."""


class NameJob(SeatMove, frozen=True, tag="name-job"):
    """The job that a Worker really held, for the screens."""

    text: str


class Cheer(Move, frozen=True, tag="cheer"):
    """A guest's applause. It has no `seat`, as a guest may have sat down after the start."""

    guest: Seat


AnyMove = (
    Draw
    | Deal
    | Choose
    | Invent
    | Defend
    | Applaud
    | Suggest
    | SuggestOnPaper
    | Keep
    | Show
    | NameJob
    | Cheer
)
