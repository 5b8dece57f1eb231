"""The header and moves of a Processing record."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from companion.games.processing.cards import Agenda, CardId, Deck, Fate, Lot
from companion.games.processing.notes import NO_NOTES, Notes
from companion.games.processing.setups import MiniRaces, Rules, Side
from companion.games.protocol import Header, Move, Seat

Source = Literal["scanned", "dealt"]
Voting = Literal["refereed", "tokens"]
Slot = Literal["A", "B", "C", "D", "E"]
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
    practice: bool = False  # One round, which no league counts.
    # In a game from format 1, each pass of the draft was made before the next was chosen.
    draft: Literal["together", "in-turn"] = "together"
    deck: Deck
    box: Literal["own", "printed", "none"] | None = None  # Which cards the host said that the table has.
    notes: Notes = NO_NOTES


class Flip(Move, frozen=True, tag="flip", omit_defaults=True):
    card: CardId
    tag: str | None = None  # What was scanned, if anything. Records leave it out.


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


class Release(Move, frozen=True, tag="release", omit_defaults=True):
    seat: Seat
    card: CardId
    keeps_face: bool = False  # In a game from format 1, a private description outlasted its hold.


class Seal(Move, frozen=True, tag="seal"):
    """Notes an agenda whose face is unknown: a blank of the deck, or else a new one."""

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
    known: bool = False  # It is a card that the deck has already, and not a second one like it.
    new: bool = False  # Refused if another screen has described it meanwhile.


class DescribeOwn(Move, frozen=True, tag="describe-own"):
    seat: Seat
    agenda: Agenda
    known: bool = False


class Swap(Move, frozen=True, tag="swap"):
    """The lot in this slot is really another."""

    slot: Slot
    card: CardId


class Resend(Move, frozen=True, tag="resend"):
    """A lot that was sent this round really met another fate."""

    card: CardId
    fate: Fate


# These rewrite it too, and only the companion makes them.


class AddLot(Move, frozen=True, tag="add-lot"):
    """Adds a blank, for a box that has more lots than its deck."""

    card: CardId


class Forget(Move, frozen=True, tag="forget", omit_defaults=True):
    """Takes back a new lot, as its description was a slip."""

    card: CardId
    real: CardId | None = None  # The lot that takes its place in every move.


class File(Move, frozen=True, tag="file"):
    """Says which card of the owner's deck this is."""

    card: CardId
    deck_id: CardId
    double: bool = False  # Another of this game's cards stands for that one too.


class Tag(Move, frozen=True, tag="tag"):
    card: CardId
    tag: str


class Untag(Move, frozen=True, tag="untag"):
    tag: str


class Trust(Move, frozen=True, tag="trust"):
    """Labels with this deck's part are read as this game's cards. If not `sure`, the table is being asked."""

    part: str
    sure: bool


class CatchUp(Move, frozen=True, tag="catch-up", omit_defaults=True):
    """What the owner's deck has learnt elsewhere, under this game's ids."""

    deck: Deck
    filed: dict[str, str]
    doubles: frozenset[str]
    forgets: tuple[str, ...] = ()  # Lots that were taken back, and must make way.
    keeps: tuple[str, ...] = ()  # New cards that an undo no longer takes out of the deck.


# These are requests, which stand for other moves or change only what is half entered at the table.


class IdentifyLot(Move, frozen=True, tag="identify-lot"):
    """The lot that was just turned up, or the one in `slot`, shows this. The companion finds the card."""

    lot: Lot
    slot: Slot | None = None


class Answer(Move, frozen=True, tag="answer"):
    """This player, or with 0 a shared screen, is answering the question about a lot. None gives it up."""

    player: Annotated[int, Meta(ge=0, le=6)] | None


class KeepDeck(Move, frozen=True, tag="keep-deck"):
    """The cards that the table was asked about really are this deck's."""


class HoldUnknown(Move, frozen=True, tag="hold-unknown"):
    """What scanning an unknown agenda does, for a table with no reader."""

    seat: Seat
    agenda: Agenda | None = None  # Its face, if its holder gives that at once.


class WasALot(Move, frozen=True, tag="was-a-lot"):
    """The unknown tag that became this sealed agenda is on a lot."""

    seat: Seat
    card: CardId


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
Filing = Seal | AddLot | Forget | File | Tag | Untag | Trust | CatchUp
Rewrite = Release | DescribeLot | DescribeAgenda | DescribeOwn | Swap | Resend | Filing
Request = IdentifyLot | Answer | KeepDeck | HoldUnknown | WasALot | EmptyHand | CloseRound | Choose | Cancel
AnyMove = Line | Rewrite | Request
Secret = Hold | HoldUnknown | WasALot | EmptyHand | Release | Draft | Pick | Unlock | DescribeOwn
