"""What the table is told of corrections, undos and the cards that should be lying on it."""

from typing import Literal

from companion.errors import Refusal
from companion.games.processing import moves as m
from companion.games.processing.cards import FATES, Lot
from companion.games.processing.state import BeltLot, State
from companion.games.processing.titles import title
from companion.games.protocol import Move
from companion.language.message import Message, Text, say


def briefing(state: State) -> list[Message]:
    """How to deal the real agendas."""
    setup = state.box.setup
    sixes = "with" if setup.sixes else "without"
    steps = [say(f"cards.sort-{setup.rules}-{sixes}-sixes"), say("cards.deal", count=setup.main)]
    if setup.passes:
        steps.append(say("cards.pass-both" if len(setup.passes) > 1 else "cards.pass-one"))
    if setup.sixes:
        steps.append(say("cards.deal-sixes"))
    return [*steps, say("cards.left-over")]


def adjustment(state: State, move: m.Adjust) -> Message:
    points = {"vp": move.vp, "mad": move.mad}
    changes = [say(f"processing-news.change-{unit}", points=f"{by:+}") for unit, by in points.items() if by]
    return say("processing-news.adjusted", name=state.name(move.player), changes=changes, reason=move.reason)


def layout(state: State) -> list[Text]:
    if state.box.header.lots == "dealt":
        return []
    piles: dict[str, list[Text]] = {
        "belt": [
            say("processing-news.in-slot", lot=_lot(state, lot.card), slot=lot.slot) for lot in state.belt
        ],
        **{fate: [_lot(state, each.card) for each in state.tallied if each.fate == fate] for fate in FATES},
        "face-up": [_lot(state, card) for card in state.face_up],
    }
    return [say(f"processing-news.pile-{pile}", lots=lots) for pile, lots in piles.items() if lots]


def announcement(state: State, move: Move) -> list[Text]:
    """`state` is from before the move."""
    match move:
        case m.Adjust():
            return [adjustment(state, move)]
        case m.Missing():
            return [say("processing-news.missing", lot=_lot(state, move.card))]
        case m.Swap():
            # A lot that was described along with the swap has no face yet.
            if state.box.lots.get(move.card, Lot(move.card)).blank:
                return [say("processing-news.swapped-for-new", slot=move.slot)]
            return [say("processing-news.swapped", slot=move.slot, lot=_lot(state, move.card))]
        case m.Resend():
            return [say(f"processing-news.resent-{move.fate}", lot=_lot(state, move.card))]
        case m.DescribeLot() if move.lot.id in state.taken_back:
            return []
        case m.DescribeLot() if not state.box.lots.get(move.lot.id, Lot(move.lot.id)).blank:
            scored = any(tally.card == move.lot.id for reveal in state.reveals for tally in reveal.tallied)
            key = "processing-news.lot-rescored" if scored else "processing-news.corrected"
            return [say(key, card=_lot(state, move.lot.id))]
        case m.DescribeAgenda() if not state.box.agendas[move.agenda.id].blank:
            return [say("processing-news.agenda-rescored", card=title(state.box.agendas[move.agenda.id]))]
        case m.UseTokens():
            return [say("processing-news.by-tokens"), *map(_votes_on, state.belt)]
    return []


def _votes_on(lot: BeltLot) -> Message:
    votes = [
        say(f"processing-news.votes-{fate}", count=lot.votes.of(fate)) for fate in FATES if lot.votes.of(fate)
    ]
    return say(
        "processing-news.has-votes" if votes else "processing-news.has-none", slot=lot.slot, votes=votes
    )


def warning(move: Move, refusal: Refusal | None, name: Text) -> Message | None:
    """Entering agendas one after another, to see which are refused, would find out the other hands."""
    if refusal:
        return say("processing-news.already-held", name=name) if refusal.code == "already-held" else None
    return say("processing-news.released", name=name) if isinstance(move, m.Release) else None


def step(state: State, move: Move) -> Message:
    """What an undo would take back."""
    return _named(state, move, "step")


def undone(before: State, after: State, move: Move) -> list[Text]:
    said: list[Text] = [_named(after, move, "undone")]
    if after.box.header.lots == "scanned" and not isinstance(move, m.UseTokens):
        there = {(lot.card, lot.slot) for lot in before.belt}
        gone = [lot for lot in after.belt if (lot.card, lot.slot) not in there]
        said += [
            say("processing-news.back-in-slot", lot=_lot(after, lot.card), slot=lot.slot) for lot in gone
        ]
    elif isinstance(move, m.Vote) and {lot.card for lot in before.belt} - {lot.card for lot in after.belt}:
        said.append(say("processing-news.next-lot-seen"))
    return said


def _named(state: State, move: Move, when: Literal["step", "undone"]) -> Message:
    match move:
        case m.Vote():
            name, lot = state.name(move.seat), _lot(state, move.lot)
            return say(f"processing-news.{when}-vote-{move.fate}", name=name, lot=lot)
        case m.Flip():
            return say(f"processing-news.{when}-flip", lot=_lot(state, move.card))
        case m.Send() if when == "undone":
            return say(f"processing-news.undone-send-{move.fate}", lot=_lot(state, move.card))
        case m.Send():
            return say("processing-news.step-send", lot=_lot(state, move.card))
        case m.Missing():
            return say(f"processing-news.{when}-missing", lot=_lot(state, move.card))
        case m.EndVoting():
            return say(f"processing-news.{when}-end-voting")
        case m.UseTokens():
            return say(f"processing-news.{when}-use-tokens")
    return say(f"processing-news.{when}-reveal")


def _lot(state: State, card: str) -> Text:
    return title(state.box.lots[card])
