"""What may be shown. Each view is built up from public facts, never cut down from the state."""

from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from companion.games.processing import belt, card_views, narration, news
from companion.games.processing.cards import FATES, Fate, Lot
from companion.games.processing.moves import Source
from companion.games.processing.setups import Rules
from companion.games.processing.state import (
    SHORTEST_BELT,
    VOTES_EACH,
    BeltLot,
    ByFate,
    Final,
    Icons,
    Outcome,
    Phase,
    Reveal,
    State,
)
from companion.games.processing.titles import title
from companion.games.protocol import Choice, Public
from companion.language.message import Message, Text


class PlayerView(Struct, frozen=True):
    seat: int
    name: str
    vp: int
    mad: int
    tokens: ByFate
    doubler: bool
    outcome: Outcome | None


class GameView(Struct, frozen=True):
    """The documented state, which `companion replay --json` prints too."""

    round: int
    phase: Phase
    overseer: int
    turn: int | None
    belt: tuple[BeltLot, ...]
    tallied: dict[Fate, list[str]]
    face_up: tuple[str, ...]
    players: list[PlayerView]


class TallyView(Struct, frozen=True):
    step: int
    slot: str | None
    fate: Fate | None
    text: Message
    hipsters: int
    cows: int


class VoteView(Struct, frozen=True):
    seat: int
    slot: str
    fate: Fate
    doubled: bool


class GainView(Struct, frozen=True):
    seat: int
    agenda: Text
    vp: int
    mad: int
    # Kind, fate, icons, VP and Mad CAO: short, as there are many.
    terms: list[tuple[str, Fate, int, int, int]]


class RevealView(Struct, frozen=True):
    round: int
    gains: list[GainView]
    overseer: int
    why: Message | None
    hipsters: ByFate  # The round's tally.
    cows: ByFate


class Describe(Struct, frozen=True):
    """A card that the table is asked about. `seat` is None for a lot."""

    card: str
    seat: int | None


class Details(Struct, frozen=True, kw_only=True, omit_defaults=True):
    headline: Message
    advice: Message
    awaited: list[int]
    step: int
    rules: Rules
    lots_from: Source
    agendas_from: Source
    by_tokens: bool
    lap: int  # Which of their six votes players are on.
    deck_left: int
    lots: dict[str, Lot]  # Those on the belt.
    round_end_slots: list[str]  # Whose lots would be tallied if the round ended now.
    hipsters: ByFate  # This round's tally, in icons.
    cows: ByFate
    tallies: list[TallyView]  # Since the last vote.
    last_vote: VoteView | None = None
    next_slot: str | None = None
    chosen_slot: str | None = None
    chosen_double: bool = False
    chosen_lot: Lot | None = None
    asking_doublers: bool = False
    describe: Describe | None = None
    cards: card_views.Cards
    briefing: list[Message] = []
    reveal: RevealView | None = None
    finals: tuple[Final, ...] = ()
    adjustments: list[Message] = []


def public(state: State, choice: Choice) -> Public:
    return Public(_game(state), _details(state, choice))


def _game(state: State) -> GameView:
    outcomes = {final.seat: final.outcome for final in state.finals}
    voter = state.turn
    return GameView(
        round=state.round,
        phase=state.phase,
        overseer=state.overseer,
        turn=voter.seat if voter else None,
        belt=state.belt,
        tallied={fate: [tally.card for tally in state.tallied if tally.fate == fate] for fate in FATES},
        face_up=state.face_up,
        players=[
            PlayerView(
                each.seat, each.name, each.vp, each.mad, each.tokens, each.doubler, outcomes.get(each.seat)
            )
            for each in state.players
        ],
    )


def _details(state: State, choice: Choice) -> Details:
    header, lots = state.box.header, state.box.lots
    next_slot = belt.next_slot(state) if state.phase == "flip" else None
    round_is_new = not (state.votes_cast or state.tallied or state.phase == "pick")
    opening = round_is_new and state.round == 1 and header.agendas == "scanned"
    revealing = state.reveals and (state.phase == "over" or round_is_new)
    return Details(
        headline=narration.headline(state, choice),
        advice=narration.advice(state, choice, next_slot),
        awaited=_awaited(state),
        step=state.step,
        rules=header.rules,
        lots_from=header.lots,
        agendas_from=header.agendas,
        by_tokens=state.by_tokens,
        lap=min(state.votes_cast // len(state.players) + 1, VOTES_EACH),
        deck_left=len(state.face_down),
        lots={lot.card: lots[lot.card] for lot in state.belt},
        round_end_slots=[lot.slot for lot in state.belt[:-SHORTEST_BELT]],
        hipsters=state.icons.hipsters,
        cows=state.icons.cows,
        tallies=[
            TallyView(
                each.step,
                each.slot,
                each.fate,
                narration.tally(state, each),
                lots[each.card].hipsters,
                lots[each.card].cows,
            )
            for each in state.latest_tallies
        ],
        last_vote=VoteView(*state.last_vote) if state.last_vote else None,
        next_slot=next_slot,
        chosen_slot=choice.slot,
        chosen_double=choice.doubled,
        chosen_lot=lots[choice.card] if choice.card and not choice.question else None,
        asking_doublers=choice.question == "doublers",
        describe=_describe(state, choice),
        cards=card_views.public(state, choice),
        briefing=news.briefing(state) if opening else [],
        reveal=reveal_view(state, state.reveals[-1]) if revealing else None,
        finals=state.finals,
        adjustments=[news.adjustment(state, each) for each in state.adjustments[-3:]],
    )


def _awaited(state: State) -> list[int]:
    if state.phase in ("draft", "pick"):
        return [each.seat for each in state.undescribed or state.undecided]
    voter = state.turn
    return [voter.seat] if voter else []


def _describe(state: State, choice: Choice) -> Describe | None:
    if choice.question == "describe" and choice.card:
        return Describe(choice.card, None)
    return next((Describe(each.choice, each.seat) for each in state.undescribed if each.choice), None)


def _icons(state: State, reveal: Reveal) -> tuple[ByFate, ByFate]:
    icons = reduce(State.with_tally, reveal.tallied, replace(state, icons=Icons())).icons
    return icons.hipsters, icons.cows


def reveal_view(state: State, reveal: Reveal) -> RevealView:
    gains = [
        GainView(
            gain.seat,
            title(state.box.agendas[gain.card]),
            gain.vp,
            gain.mad,
            [(term.kind, term.fate, term.count, term.vp, term.mad) for term in gain.terms],
        )
        for gain in reveal.gains
    ]
    return RevealView(
        reveal.round, gains, reveal.overseer, narration.new_overseer(state, reveal), *_icons(state, reveal)
    )
