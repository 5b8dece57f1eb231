"""The header and moves of a Processing record."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from companion.games.processing.cards import Agenda, CardId, Deck, Fate, Lot
from companion.games.processing.setups import MiniRaces, Rules, Side
from companion.games.protocol import Header, Move, Seat

Source = Literal["scanned", "dealt"]
Voting = Literal["refereed", "tokens"]
Points = Annotated[int, Meta(ge=-999, le=999)]


class ProcessingHeader(Header, frozen=True, kw_only=True, omit_defaults=True):
    rules: Rules
    overseer: Seat
    mini_races: MiniRaces | None = None
    empty_deck: Literal["reshuffle", "play-on"] = "reshuffle"
    mad_tie: Literal["all", "lowest-vp"] = "all"
    lots: Source = "scanned"
    agendas: Source = "scanned"
    voting: Voting = "refereed"
    # In a game from format 1, each pass of the draft was made before the next was chosen.
    draft: Literal["together", "in-turn"] = "together"
    deck: Deck
    # For each agenda that its holder described in private: what everyone else still takes it to be.
    covers: tuple[Agenda, ...] = ()


class Flip(Move, frozen=True, tag="flip"):
    card: CardId


class Vote(Move, frozen=True, tag="vote"):
    seat: Seat
    lot: CardId
    fate: Fate
    doubled: bool = False


class Hold(Move, frozen=True, tag="hold"):
    seat: Seat
    card: CardId


class Pick(Move, frozen=True, tag="pick"):
    seat: Seat
    card: CardId


class Deal(Move, frozen=True, tag="deal"):
    seat: Seat
    card: CardId


class Draft(Move, frozen=True, tag="draft", omit_defaults=True):
    """A card that this seat passes on. Without `to`, it goes the first way that has no card yet."""

    seat: Seat
    card: CardId
    to: Side | None = None


class Unlock(Move, frozen=True, tag="unlock"):
    """Withdraws this seat's pick, or its choices in the draft. The cards stay in its hand."""

    seat: Seat


# With real tokens


class UseTokens(Move, frozen=True, tag="use-tokens"):
    pass


class Send(Move, frozen=True, tag="send"):
    card: CardId
    fate: Fate


class EndVoting(Move, frozen=True, tag="end-voting"):
    pass


class Doubler(Move, frozen=True, tag="doubler"):
    player: Seat
    kept: bool


# Mending


class Missing(Move, frozen=True, tag="missing"):
    card: CardId


class Adjust(Move, frozen=True, tag="adjust"):
    player: Seat
    reason: Annotated[str, Meta(pattern=r"\S", max_length=120)]
    vp: Points = 0
    mad: Points = 0


# These rewrite the record, and are never lines of it.


class Release(Move, frozen=True, tag="release"):
    seat: Seat
    card: CardId


class Seal(Move, frozen=True, tag="seal"):
    """Adds a blank agenda to the deck, for a card that it did not know."""

    seat: Seat
    card: CardId
    tag: str | None = None


class DescribeLot(Move, frozen=True, tag="describe-lot"):
    lot: Lot
    tag: str | None = None
    new: bool = False  # Refused if another screen has taken this blank meanwhile.


class DescribeAgenda(Move, frozen=True, tag="describe-agenda"):
    """Describes, or corrects, an agenda that everyone has seen."""

    agenda: Agenda


class DescribeOwn(Move, frozen=True, tag="describe-own"):
    seat: Seat
    agenda: Agenda


class Swap(Move, frozen=True, tag="swap"):
    """The lot in this slot is really another."""

    slot: Literal["A", "B", "C", "D", "E"]
    card: CardId


# These are requests, which stand for other moves or change only what is half entered at the table.


class HoldUnknown(Move, frozen=True, tag="hold-unknown"):
    """What scanning an unknown agenda does, for a table with no reader."""

    seat: Seat


class EmptyHand(Move, frozen=True, tag="empty-hand"):
    """Takes back every card in a hand, so that nobody need know which they are."""

    seat: Seat


class CloseRound(Move, frozen=True, tag="close-round"):
    """Ends the voting, but first asks about doublers if the game is about to end."""


class Choose(Move, frozen=True, tag="choose"):
    """What the voter is about to vote on, as the slot and doubler buttons set it. A part left out stays."""

    slot: Annotated[str, Meta(pattern=r"\A[A-E]\Z")] | UnsetType | None = UNSET
    doubled: bool | UnsetType = UNSET


class Cancel(Move, frozen=True, tag="cancel"):
    pass


Line = (
    Flip
    | Vote
    | Hold
    | Pick
    | Deal
    | Draft
    | Unlock
    | UseTokens
    | Send
    | EndVoting
    | Doubler
    | Missing
    | Adjust
)
Rewrite = Release | Seal | DescribeLot | DescribeAgenda | DescribeOwn | Swap
AnyMove = Line | Rewrite | HoldUnknown | EmptyHand | CloseRound | Choose | Cancel
