"""The story of a finished game. It is told from the reveals, so it holds no card that stayed in a hand."""

from msgspec import Struct

from companion.games.processing import news, views
from companion.games.processing.cards import Fate, Lot
from companion.games.processing.state import Final, Reveal, State
from companion.language.message import Message


class Round(Struct, frozen=True):
    reveal: views.RevealView
    lots: list[tuple[Lot, Fate | None]]  # In the order in which they were tallied.


class Recap(Struct, frozen=True):
    rounds: list[Round]
    finals: tuple[Final, ...]
    mad: dict[int, int]  # Each seat's, at the end.
    adjustments: list[Message]
    on_belt: list[Lot]
    tied: list[Lot]  # And never flipped again.


def recap(state: State) -> Recap:
    lots = state.box.lots
    return Recap(
        rounds=[_round(state, reveal) for reveal in state.reveals],
        finals=state.finals,
        mad={player.seat: player.mad for player in state.players},
        adjustments=[news.adjustment(state, each) for each in state.adjustments],
        on_belt=[lots[each.card] for each in state.belt],
        tied=[lots[card] for card in state.face_up],
    )


def _round(state: State, reveal: Reveal) -> Round:
    lots = [(state.box.lots[each.card], each.fate) for each in reveal.tallied]
    return Round(views.reveal_view(state, reveal), lots)
