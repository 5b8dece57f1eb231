"""The eleven ways to deal the agendas."""

from typing import Literal

from msgspec import Struct

from companion.games.processing.cards import FEWEST_LOTS, Agenda, Deck

Rules = Literal["intro", "full"]
MiniRaces = Literal["extra-card", "six-player"]
Pile = Literal["main", "sixes"]
Side = Literal["left", "right"]

LEFT: Side = "left"
RIGHT: Side = "right"
PLACES = {LEFT: 1, RIGHT: -1}  # Round the table, in turn order.


class Setup(Struct, frozen=True):
    rules: Rules
    players: int
    mini_races: MiniRaces | None
    main: int  # Cards each from the main pile.
    passes: tuple[Side, ...]  # The draft: one card goes each of these ways.
    sixes: int

    @property
    def hand(self) -> int:
        return self.main + self.sixes

    def each(self, pile: Pile) -> int:
        return self.main if pile == "main" else self.sixes

    def pile_of(self, agenda: Agenda) -> Pile | None:
        """None for a card that stays in the box."""
        if agenda.mark == 6:
            return "sixes" if self.sixes else None
        return None if agenda.mark == 5 and self.rules == "intro" else "main"


SETUPS = (
    Setup("intro", 3, None, 4, (), 0),
    Setup("intro", 4, None, 3, (), 0),
    Setup("intro", 5, None, 2, (), 1),
    Setup("intro", 6, None, 2, (), 1),
    Setup("full", 3, None, 4, (LEFT, RIGHT), 0),
    Setup("full", 4, None, 3, (LEFT, RIGHT), 0),
    Setup("full", 5, None, 3, (LEFT, RIGHT), 0),
    Setup("full", 6, None, 2, (LEFT,), 1),
    Setup("full", 4, "extra-card", 3, (LEFT, RIGHT), 1),
    Setup("full", 5, "extra-card", 3, (LEFT, RIGHT), 1),
    Setup("full", 5, "six-player", 2, (LEFT,), 1),
)
PILES: tuple[Pile, ...] = ("main", "sixes")


def find_setup(rules: object, players: int, mini_races: object) -> Setup | None:
    wanted = (rules, players, mini_races)
    return next((each for each in SETUPS if (each.rules, each.players, each.mini_races) == wanted), None)


def shortfall(deck: Deck, setup: Setup) -> dict[str, int]:
    """How many more "lots", "main" agendas and "sixes" the deck needs. A blank agenda may be either."""
    lacking = {"lots": FEWEST_LOTS - len(deck.lots)}
    blanks = sum(agenda.blank for agenda in deck.agendas)
    for pile in PILES:
        known = sum(not agenda.blank and setup.pile_of(agenda) == pile for agenda in deck.agendas)
        short = max(0, setup.each(pile) * setup.players - known)
        lacking[pile] = short - blanks
        blanks = max(0, blanks - short)
    return {what: count for what, count in lacking.items() if count > 0}
