"""The reveal after each round, and the ending."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.games.processing import belt
from companion.games.processing.cards import Agenda
from companion.games.processing.state import (
    DOUBLER_VP,
    FRESH_TOKENS,
    Final,
    Gain,
    Icons,
    Outcome,
    Reveal,
    State,
    Term,
    Tiebreak,
    Voter,
)


def gain(seat: int, agenda: Agenda, icons: Icons) -> Gain:
    terms = []
    for score in agenda.scores:
        count = getattr(icons, score.kind).of(score.fate)
        terms.append(Term(score.kind, score.fate, count, count * score.vp, count * score.mad))
    return Gain(
        seat, agenda.id, tuple(terms), sum(term.vp for term in terms), sum(term.mad for term in terms)
    )


def score_round(state: State) -> State:
    gains, players = [], []
    for player in state.players:
        assert player.choice is not None
        won = gain(player.seat, state.box.agendas[player.choice], state.icons)
        gains.append(won)
        scored = (*player.scored, player.choice)
        players.append(
            replace(
                player, vp=player.vp + won.vp, mad=player.mad + won.mad, scored=scored, choice=None, late=()
            )
        )
    state = replace(state, players=tuple(players))
    overseer, decided_by = (state.overseer, None) if state.is_last_round else _next_overseer(state, gains)
    reveal = Reveal(state.round, state.tallied, tuple(gains), overseer, decided_by)
    state = replace(
        state,
        step=state.step + 1,
        overseer=overseer,
        reveals=(*state.reveals, reveal),
        last_vote=None,
        latest_tallies=(),
    )
    return _end_game(state) if state.is_last_round else _begin_next_round(state)


def _next_overseer(state: State, gains: Sequence[Gain]) -> tuple[int, Tiebreak]:
    most_vp = max(each.vp for each in gains)
    best = {each.seat for each in gains if each.vp == most_vp}
    from_the_left = [state.after(state.overseer, places + 1) for places in range(len(state.players))]
    tied = [player for player in from_the_left if player.seat in best]
    if len(tied) == 1:
        return tied[0].seat, "vp"
    most_mad = max(player.mad for player in tied)
    tied = [player for player in tied if player.mad == most_mad]
    return tied[0].seat, "mad" if len(tied) == 1 else "seat"


def _begin_next_round(state: State) -> State:
    state = replace(
        state,
        round=state.round + 1,
        votes_cast=0,
        overseer_flip_owed=True,
        players=tuple(replace(player, tokens=FRESH_TOKENS) for player in state.players),
        set_aside=state.set_aside | {tally.card for tally in state.tallied},
        tallied=(),
        icons=Icons(),
    )
    return belt.settle(state)


def _doubler_bonus(player: Voter) -> int:
    return DOUBLER_VP if player.doubler else 0


def _processed(state: State) -> set[int]:
    most_mad = max(player.mad for player in state.players)
    maddest = {each.seat: each.vp + _doubler_bonus(each) for each in state.players if each.mad == most_mad}
    if len(maddest) == len(state.players):
        return set()
    if state.box.header.mad_tie == "all":
        return set(maddest)
    return {seat for seat, vp in maddest.items() if vp == min(maddest.values())}


def _end_game(state: State) -> State:
    processed = _processed(state)
    full = state.box.header.rules == "full"
    passive = {each.seat: each.mad if full and each.seat not in processed else 0 for each in state.players}
    totals = {each.seat: each.vp + _doubler_bonus(each) + passive[each.seat] for each in state.players}
    ranked = sorted({vp for seat, vp in totals.items() if seat not in processed}, reverse=True)
    podium: tuple[Outcome, ...] = ("winner", "probed")
    places = dict(zip(ranked, podium, strict=False))

    def final(player: Voter) -> Final:
        total = totals[player.seat]
        outcome = "processed" if player.seat in processed else places.get(total, "meat")
        return Final(player.seat, player.vp, _doubler_bonus(player), passive[player.seat], total, outcome)

    return replace(
        state,
        phase="over",
        finals=tuple(map(final, state.players)),
        players=tuple(replace(player, vp=totals[player.seat]) for player in state.players),
    )
