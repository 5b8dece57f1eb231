"""Which setups a deck can serve and, from bots' games, how long it lasts and how fair it is."""

from collections import Counter
from collections.abc import Sequence

from companion.errors import Refusal
from companion.games.deck_format import Study, Table
from companion.games.processing.cards import Deck
from companion.games.processing.moves import ProcessingHeader
from companion.games.processing.setups import SETUPS, Setup, shortfall
from companion.games.processing.state import State
from companion.games.protocol import RECORD_FORMAT, Player

USUAL_PLAYERS = 4
FAIR_SPREAD = 0.2
_SETUP_COLUMNS = ("Rules", "Players", "Mini races")


def supported_setups(deck: Deck) -> Table:
    rows = [(*_cells(setup), _verdict(deck, setup)) for setup in SETUPS]
    return Table("Setups", (*_SETUP_COLUMNS, "Playable"), rows)


class DeckStudy(Study):
    def __init__(self, deck: Deck, players: int | None) -> None:
        if any(lot.blank for lot in deck.lots) or any(agenda.blank for agenda in deck.agendas):
            raise Refusal("blank-cards", "Bots cannot play blank cards. Describe or remove them first.")
        setups = [each for each in SETUPS if players in (None, each.players) and not shortfall(deck, each)]
        if not setups:
            who = f" for {players} players" if players else ""
            raise Refusal("short-deck", f"This deck serves no setup{who}. Add the cards that it lacks.")
        self.headers = [_header(deck, setup) for setup in setups]
        self._deck = deck
        # More players tally more lots, so agendas are compared at one size of table.
        self._players = min((each.players for each in setups), key=lambda each: abs(each - USUAL_PLAYERS))
        self._games: Counter[Setup] = Counter()
        self._reshuffled: Counter[Setup] = Counter()
        self._ran_dry: Counter[Setup] = Counter()
        self._scored: Counter[str] = Counter()
        self._vp: Counter[str] = Counter()
        self._mad: Counter[str] = Counter()

    def add(self, state: State) -> None:
        setup = state.box.setup
        self._games[setup] += 1
        self._reshuffled[setup] += bool(state.shuffles)
        self._ran_dry[setup] += state.ran_dry
        if setup.players == self._players:
            for gain in (gain for reveal in state.reveals for gain in reveal.gains):
                self._scored[gain.card] += 1
                self._vp[gain.card] += gain.vp
                self._mad[gain.card] += gain.mad

    def spreads(self) -> dict[str, float]:
        """How far each scored agenda's mean VP is from the mean of the others' means: 0.1 is 10% above."""
        means = {card: self._vp[card] / times for card, times in self._scored.items()}
        total = sum(means.values())
        return {
            card: mean * (len(means) - 1) / (total - mean) - 1 for card, mean in means.items() if total > mean
        }

    def tables(self) -> Sequence[Table]:
        return self._lasting(), self._fairness()

    def _lasting(self) -> Table:
        rows = [
            (
                *_cells(setup),
                str(games),
                *(f"{each[setup] / games:.1%}" for each in (self._reshuffled, self._ran_dry)),
            )
            for setup, games in self._games.items()
        ]
        note = (
            "Reshuffled: the deck ran out, and lots from earlier rounds came back. "
            "Ran dry: a flip was due and there was no lot even then."
        )
        return Table("Running out of lots", (*_SETUP_COLUMNS, "Games", "Reshuffled", "Ran dry"), rows, note)

    def _fairness(self) -> Table:
        spreads = self.spreads()
        rows = []
        for agenda in self._deck.agendas:
            times = self._scored[agenda.id]
            means = (f"{points[agenda.id] / times:.1f}" if times else "" for points in (self._vp, self._mad))
            spread = f"{spreads[agenda.id]:+.0%}" if agenda.id in spreads else ""
            rows.append((agenda.id, agenda.name, str(times), *means, spread))
        unfair = [card for card in sorted(spreads) if abs(spreads[card]) > FAIR_SPREAD]
        note = f"More than {FAIR_SPREAD:.0%} from the rest: {', '.join(unfair) or 'none'}."
        columns = ("Id", "Agenda", "Scored", "Mean VP", "Mean Mad", "From the rest")
        return Table(f"Agendas, with {self._players} players", columns, rows, note)


def _cells(setup: Setup) -> tuple[str, ...]:
    return setup.rules, str(setup.players), setup.mini_races or ""


def _verdict(deck: Deck, setup: Setup) -> str:
    main = "unmarked" if setup.rules == "intro" else "unmarked or marked 5"
    wanted = {"lots": ("lot", ""), "main": ("agenda", f" {main}"), "sixes": ("agenda", " marked 6")}
    needs = [
        f"{number} more {wanted[what][0]}{'' if number == 1 else 's'}{wanted[what][1]}"
        for what, number in shortfall(deck, setup).items()
    ]
    return f"no: needs {', '.join(needs)}" if needs else "yes"


def _header(deck: Deck, setup: Setup) -> ProcessingHeader:
    return ProcessingHeader(
        format=RECORD_FORMAT,
        game="processing",
        players=tuple(Player(seat, f"Seat {seat}") for seat in range(1, setup.players + 1)),
        rules=setup.rules,
        mini_races=setup.mini_races,
        overseer=1,
        lots="dealt",
        agendas="dealt",
        deck=deck,
    )
