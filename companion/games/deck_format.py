"""How a game's cards are written in a sheet."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from companion.games.faces import Face
from companion.language.message import Text

DeckT = TypeVar("DeckT")


class Row(Struct, frozen=True):
    """One card. `number` is as a spreadsheet shows it; `cells` has every column, trimmed."""

    number: int
    cells: Mapping[str, str]


class Problem(Struct, frozen=True):
    """A fault in a sheet. `row` and `column` are None where it concerns the whole deck."""

    row: int | None
    column: str | None
    said: Text
    card: str | None = None


class Table(Struct, frozen=True):
    """Part of a report on a deck."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


class Origin(Struct, frozen=True):
    """Which of the owner's decks a game was started with."""

    name: str
    edition: int  # Rises when the deck is deleted, as a later deck of that name is another box.
    game: int


class Learnt(Struct, frozen=True):
    """All that a game has found out about its cards so far, as facts for `DeckFormat.learn`."""

    edition: int
    facts: Sequence[Any]


class Study(ABC):
    """What bots' games show about a deck. Each header is played equally often."""

    headers: Sequence[Any]

    @abstractmethod
    def add(self, state: Any) -> None:
        """Take in one finished game."""

    @abstractmethod
    def tables(self) -> Sequence[Table]: ...


class DeckFormat(ABC, Generic[DeckT]):
    deck_type: type[DeckT]
    columns: tuple[str, ...]
    optional_columns: tuple[str, ...] = ("tags",)  # A sheet may leave these out.
    card_types: tuple[str, ...]  # The values of the `type` column, which tell whose sheet it is.
    package: str  # Holds NAME.csv for each shipped deck.
    shipped: tuple[str, ...]  # The first is the default.

    @abstractmethod
    def read(self, rows: Sequence[Row]) -> tuple[DeckT | None, list[Problem]]:
        """The deck, or else every problem with it."""

    @abstractmethod
    def write(self, deck: DeckT) -> list[dict[str, str]]:
        """Rows that `read` turns back into the same deck."""

    @abstractmethod
    def summary(self, deck: DeckT) -> Text:
        """A few words, such as how many cards of each type it has."""

    def tags(self, deck: DeckT) -> Mapping[str, str]:
        """Reader code to card id."""
        return {}

    def record_form(self, deck: DeckT) -> DeckT:
        return deck

    def header_fields(self, origin: Origin) -> Mapping[str, object]:
        """What a new game's header holds about where its deck came from."""
        return {}

    def learn(self, owned: DeckT, facts: Sequence[Any], withdrawn: Sequence[Any] = ()) -> DeckT:
        """The owner's deck, with what a game has just found out, and without what it has just taken back."""
        return owned

    def catch_up(self, state: Any, deck: DeckT, edition: int, resumed: bool) -> Any:
        """The move that tells a game what the owner's deck has learnt elsewhere, or None."""
        return None

    def report(self, deck: DeckT) -> Sequence[Table]:
        """What `deck check` says beyond the summary."""
        return ()

    def study(self, deck: DeckT, players: int | None) -> Study | None:
        """None if the game cannot be simulated. `players` narrows it to one size of table."""
        return None

    def faces(self, name: str, deck: DeckT) -> Sequence[Face]:
        """Each card as it is printed, under this deck name. Empty if the cards have no design."""
        return ()
