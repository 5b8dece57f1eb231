"""What the table needs from a game. A small game implements only the abstract methods."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from companion.errors import Refusal
from companion.games.deck_format import DeckFormat, Learnt
from companion.games.format1 import Format1
from companion.games.lights import Beat, Flash, Scene
from companion.language.message import Message, Text, say
from companion.panel import SEATS, Button

RECORD_FORMAT = 2

Seat = Annotated[int, Meta(ge=SEATS[0], le=SEATS[-1])]
Settings = dict[str, Any]
Words = Text | Sequence[Text]  # A sentence, or several.


def sentences(*said: Words) -> list[Text]:
    return [each for part in said for each in ([part] if isinstance(part, str | Message) else part) if each]


class NeedsHolder(Refusal):
    """Refuses a scan that must be somebody's, when no seat holds a button for it."""


class Player(Struct, frozen=True):
    seat: Seat
    name: Annotated[str, Meta(max_length=100)]


class Seated(Struct, frozen=True):
    """Which of the players' seats have a bot, and which have a person with no phone."""

    bots: tuple[int, ...]
    phoneless: tuple[int, ...]


class Header(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A record's first line. A game adds its settings and, if it has cards, `deck`."""

    format: int
    game: str
    players: tuple[Player, ...]


class Move(Struct, frozen=True, tag_field="do", forbid_unknown_fields=True):
    """A record's later lines. A move with a `seat` field belongs to that seat."""


class Role(Enum):
    """What undo does with a move."""

    STEP = auto()  # One undo goes back to just before it.
    FOLLOWS = auto()  # Goes with the step before it.
    STAYS = auto()  # Is never undone.
    REWRITES = auto()  # Changes the record instead of joining it, and is never undone. See `revise`.


class Access(Enum):
    """Who may send a move."""

    OPEN = auto()  # Anyone at the table. Making it for another seat is announced.
    SECRET = auto()  # Only its own seat, and nobody else hears why it was refused.
    DEALER = auto()  # Only the companion.


class Progress(Struct, frozen=True):
    """Public facts about how far a game has got."""

    step: int  # Changes whenever the table starts waiting for something else.
    reveals: int = 0  # How often secrets have been shown. An undo that lowers it must be confirmed.
    over: bool = False


class Standing(Struct, frozen=True):
    seat: int
    score: int | None
    outcome: str | None
    won: bool = False


class Listing(Struct, frozen=True, omit_defaults=True):
    """How the history files a game. It is stored at the start."""

    title: str | None = None  # Each title has a league of its own.
    lowest_wins: bool = False
    counts: bool = True  # False keeps it out of every league.


class Public(Struct, frozen=True):
    """What everyone may see. `game` is the documented state; `details` is whatever else pages need."""

    game: Any
    details: Any


class Private(Struct, frozen=True):
    """What one seat sees besides. `you` has at least `seat`; `moves` are ready to post."""

    you: Any
    moves: Sequence[Move] = ()


class Gesture(Struct, frozen=True):
    """A button goes `down`, then gives `tap` if let go soon or `long` if not, and `repeat` while held.

    A press that has been answered gives no `tap` or `long`, and does not count as holding for a scan.
    """

    kind: Literal["down", "tap", "long", "repeat"]
    button: Button


class Holder(Struct, frozen=True):
    """Whose a scan is: the seat that holds a button down, or that asked for the reader on its phone."""

    seat: int
    wish: Literal["choose", "enter", "take-back"]  # To choose a card also enters it.


class Choice(Struct, frozen=True):
    """A move that is half entered at the table. It is not stored, and the next step clears it."""

    slot: str | None = None
    doubled: bool = False
    card: str | None = None
    tag: str | None = None  # A raw reader code, so never shown.
    question: str | None = None
    by: int | None = None  # The seat that is answering it.


class Reaction(Struct, frozen=True):
    """The answer to a press, scan or request. Its moves are made together or not at all."""

    moves: tuple[Move, ...] = ()
    choice: Choice | None = None
    refusal: Refusal | None = None  # For a refusal that also changes the choice; otherwise raise it.
    news: Words | None = None  # For the table, once the moves are made.


HeaderT = TypeVar("HeaderT", bound=Header)
StateT = TypeVar("StateT")


class Game(ABC, Generic[HeaderT, StateT]):
    name: str
    title: Text
    blurb: Text
    player_counts: range
    header_type: type[HeaderT]
    move_type: Any  # The union of its Move classes.
    deck_format: DeckFormat[Any] | None = None
    format1 = Format1()
    private_keys: tuple[str, ...] = ()  # Of the header. Only a live game has them, so a record may not.
    has_bots = False
    practice: Sequence[tuple[str, object]] = ()  # The settings of a short game for a newcomer and bots.
    last_outcome: str | None = None  # The league places it last, whatever the score.

    # Starting

    def default_settings(self, last: Settings, seats: Sequence[int], first: int) -> Settings:
        """Settings that suit `seats`, as near `last` as they can be. `first` is who should start."""
        return last

    def known_titles(self, seats: Sequence[int]) -> Mapping[str, Settings]:
        """The settings of titles that have not been played here yet, by their folded names."""
        return {}

    def offer(self, seats: Sequence[int]) -> object:
        """Whatever the lobby's form needs to know."""
        return None

    def check_start(self, state: StateT, seated: Seated) -> None:
        """Refuse a start that the rules allow but that could not be played here."""
        return

    def is_practice(self, header: HeaderT) -> bool:
        return False

    def listing(self, header: HeaderT) -> Listing:
        return Listing()

    def piles(self, header: HeaderT) -> Mapping[str, Sequence[str]]:
        """The piles to shuffle. Their order is stored with the game and handed to `deal`."""
        return {}

    @abstractmethod
    def begin(self, header: HeaderT) -> StateT: ...

    # Rules

    @abstractmethod
    def apply(self, state: StateT, move: Move) -> StateT:
        """The next state, or a Refusal."""

    @abstractmethod
    def progress(self, state: StateT) -> Progress: ...

    def result(self, state: StateT) -> Sequence[Standing]:
        """How a finished game came out. It is stored, so history does not depend on later rules."""
        return ()

    def deal(self, state: StateT, piles: Mapping[str, Sequence[str]]) -> Move | None:
        """The companion's own next move, if one is due."""
        return None

    def role(self, state: StateT, move: Move) -> Role:
        return Role.STEP

    def access(self, move: Move) -> Access:
        return Access.OPEN

    def is_redone_by_owner(self, move: Move) -> bool:
        """Whether a redo of this step needs the same access as making it did."""
        return False

    def revise(
        self, state: StateT, header: HeaderT, moves: Sequence[Move], move: Move
    ) -> tuple[HeaderT, Sequence[Move]]:
        """The record as a move whose role is REWRITES leaves it, or a Refusal."""
        return header, moves

    def export(self, header: HeaderT, moves: Sequence[Move]) -> tuple[HeaderT, Sequence[Move]]:
        """The record as it may be handed out once the game is over."""
        return header, moves

    # Views and words

    @abstractmethod
    def public(self, state: StateT, choice: Choice) -> Public: ...

    def private(self, state: StateT, seat: int) -> Private:
        return Private({"seat": seat})

    def holds_secret(self, state: StateT, seat: int) -> bool:
        return False

    def cards(self, state: StateT) -> object:
        """Public cards to choose from on a screen. Too many for every view, so pages ask for them."""
        return {}

    def recap(self, state: StateT) -> object:
        """The story of a finished game, for its page in the history. Only what was public."""
        return None

    def known_deck(self, state: StateT, final: bool) -> Learnt | None:
        """What everyone may know of the cards now. The owner's deck follows what this gains and loses.

        A game is `final` once it is over and can no longer be undone.
        """
        return None

    def step_words(self, state: StateT, step: Move) -> Words:
        """Name what an undo would take back, with no secret. `state` is from before the step."""
        return say("table.last-step")

    @abstractmethod
    def undo_words(self, before: StateT, after: StateT, step: Move) -> Words:
        """Tell the table what was taken back, and which cards to move."""

    def layout_words(self, state: StateT) -> Words:
        """What should be lying on the table, for when a game is resumed."""
        return ()

    def announce(self, state: StateT, move: Move) -> Words | None:
        """A sentence for everyone about a move that the game's own view would not explain."""
        return None

    def warning(self, state: StateT, move: Move, refusal: Refusal | None, name: str) -> Text | None:
        """What the log and the recap keep of a move, made or refused, by which `name` could be cheating."""
        return None

    # The table

    @abstractmethod
    def press(self, state: StateT, choice: Choice, gesture: Gesture) -> Reaction | None:
        """None means that the gesture means nothing."""

    def scan(self, state: StateT, choice: Choice, tag: str, holder: Holder | None) -> Reaction | None:
        return None

    def tags(self, state: StateT) -> Collection[str]:
        """Every reader code that stands for a card."""
        return ()

    def request(self, state: StateT, choice: Choice, move: Move) -> Reaction:
        """A move from a screen, which may complete something begun at the table."""
        return Reaction((move,))

    @abstractmethod
    def lights(self, public: Public) -> Scene: ...

    def flashes(self, before: Public, after: Public) -> Sequence[Flash]:
        return ()

    def ceremony(self, public: Public) -> Sequence[Beat]:
        """How to stage what has just been revealed. It begins when the first beat's name or seat is new."""
        return ()

    def ceremony_lights(self, public: Public, beat: Beat) -> Scene:
        return self.lights(public)

    def scores(self, state: StateT) -> object:
        """How the scores so far came about. Only what is public."""
        return None

    def needs_cards(self, state: StateT, seat: int) -> bool:
        """Whether a bot in this seat could not go on until someone scanned its cards."""
        return False

    def helps_bot(self, state: StateT, move: Move) -> bool:
        """Whether another player may make this move for a bot, which cannot handle real cards."""
        return False

    def bot(self, public: Public, private: Private, luck: int) -> Move | None:
        """A bot's move, or None if it has nothing to do. `luck` is a random number."""
        return None


AnyGame = Game[Any, Any]
