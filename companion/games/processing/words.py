"""What Processing says to players, apart from refusals."""

from collections.abc import Mapping

from msgspec.structs import replace

from companion.games.phrases import count, listed
from companion.games.processing import moves as m
from companion.games.processing.cards import Agenda, Card, Fate, Lot
from companion.games.processing.state import ROUNDS, Reveal, State, Tally
from companion.games.protocol import Choice, Move
from companion.panel import SLOTS

TITLE = "Processing"
BLURB = "Vote on the fate of cows and hipsters, and please your secret alien masters."

_DONE: dict[Fate, str] = {"process": "processed", "probe": "probed", "free": "freed"}
_LACKS = {"lots": "lot", "main": "main agenda", "sixes": "6-marked agenda"}


def lacking(shortfall: Mapping[str, int]) -> str:
    return listed([count(number, _LACKS[what]) for what, number in shortfall.items()])


def named(card: Card) -> Card:
    """A card can be described without typing its name, and is then called by what it shows."""
    return card if card.blank or card.name.strip() else replace(card, name=_what_it_shows(card))


def _what_it_shows(card: Lot | Agenda) -> str:
    if isinstance(card, Lot):
        icons = [(card.hipsters, "hipster"), (card.cows, "cow")]
        return f"Lot of {listed([count(number, kind) for number, kind in icons if number])}"
    wishes = [f"{score.fate} {score.kind}" for score in card.scores if score.vp]
    return listed(wishes).capitalize() or "Never pleased"


def waiting(state: State) -> str:
    names = [player.name for player in state.undecided]
    undecided = "everyone" if len(names) == len(state.players) else listed(names)
    if state.phase == "over":
        winners = [state.name(final.seat) for final in state.finals if final.outcome == "winner"]
        return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}."
    if state.phase == "draft":
        return f"Waiting for {undecided} to choose what to pass."
    if state.phase == "flip":
        return "Flip a lot and scan it."
    if undescribed := state.undescribed:
        return f"Show your agendas, and describe {undescribed[0].name}'s."
    if state.phase == "pick":
        return f"Waiting for {undecided} to pick an agenda."
    voter = state.turn
    return f"It is {voter.name}'s turn to vote." if voter else "Vote with your tokens."


def headline(state: State, choice: Choice) -> str:
    if choice.question == "describe":
        return "A new lot. Describe it on any screen."
    if choice.question == "doublers":
        return "Who still has a doubler?"
    if choice.card:
        return f"Where does {state.box.lots[choice.card].name} go?"
    return waiting(state)


def advice(state: State, choice: Choice, slot: str | None) -> str:
    """One line that teaches what is happening now. `slot` is where a flipped lot would go."""
    if choice.question == "describe" or state.undescribed:
        return "Tap what the card shows. You will not be asked about it again."
    if choice.question == "doublers":
        return "An unused doubler is worth 2 VP. Press your own button to change your answer, then hold ×2."
    if choice.card:
        return "Press that fate's button at any seat."
    match state.phase:
        case "draft":
            return "Keep agendas that want the same things, and pass on the odd one out."
        case "flip" if len(state.belt) == len(SLOTS):
            front = state.belt[0]
            goes = _destination(front.votes.leader)
            return f"The belt is full, so {state.box.lots[front.card].name} leaves slot {slot}: it {goes}."
        case "flip" if not state.face_down:
            return f"The face-down lots are gone, so take the oldest face-up one. Lay it in slot {slot}."
        case "flip" if state.shuffles and not state.set_aside:
            return f"The deck is now the lots from earlier rounds, shuffled. Lay the next in slot {slot}."
        case "flip":
            return f"Lay it in slot {slot}."
        case "vote" if state.by_tokens:
            return "When a lot meets its fate, scan it and press that fate. Hold ×2 to close the round."
        case "vote":
            return "Choose a lot, then a fate. A full lot goes to the fate with most votes."
        case "pick" if state.round < ROUNDS:
            return "Your pick scores this round's lots and is then gone, so save one for later if it suits."
        case "pick":
            return "Your pick scores this round's lots. Whoever ends with most Mad CAO cannot win."
    return "Tap Play again, or hold ×2."


def briefing(state: State) -> list[str]:
    """How to deal the real agendas."""
    setup = state.box.setup
    if setup.rules == "intro":
        aside = "Put the 5s back in the box" + (
            ", and keep the 6s apart." if setup.sixes else ", and the 6s."
        )
    else:
        aside = (
            "Keep the agendas marked 6 apart." if setup.sixes else "Put the agendas marked 6 back in the box."
        )
    steps = [aside, f"Shuffle the rest, and deal {setup.main} each."]
    if setup.passes:
        steps.append(
            "All at once, pass one card left" + (" and one right." if len(setup.passes) > 1 else ".")
        )
    if setup.sixes:
        steps.append("Deal one 6 each.")
    return [*steps, "Cards left over stay unseen."]


def _destination(fate: Fate | None) -> str:
    return f"is {_DONE[fate]}" if fate else "is tied, and goes under the deck, face up"


def tally(state: State, tally: Tally) -> str:
    where = f" ({tally.slot})" if tally.slot else ""
    return f"{state.box.lots[tally.card].name}{where} {_destination(tally.fate)}."


def new_overseer(state: State, reveal: Reveal) -> str:
    if reveal.decided_by is None:
        return ""
    name = state.name(reveal.overseer)
    vp = next(gain.vp for gain in reveal.gains if gain.seat == reveal.overseer)
    return {
        "vp": f"{name} gained most, {vp} VP, and is the Overseer.",
        "mad": f"Of those who gained {vp} VP, {name} has most Mad CAO, and is the Overseer.",
        "seat": f"Tied on {vp} VP and on Mad CAO, {name} comes first from the last Overseer's left, "
        "and is the Overseer.",
    }[reveal.decided_by]


def adjustment(state: State, move: m.Adjust) -> str:
    changes = [f"{points:+} {unit}" for points, unit in ((move.vp, "VP"), (move.mad, "Mad CAO")) if points]
    return f"{state.name(move.player)} gets {listed(changes)}: {move.reason}"


def private_corrections(state: State) -> list[str]:
    """Once a card is shown, everyone hears if its holder had changed what the deck says of it."""
    changed = {cover.id for cover in state.box.header.covers if not cover.blank}
    return [
        f"{player.name} corrected {state.box.agendas[card].name} in private. Check it against the card."
        for player in state.players
        for card in player.scored[-1:]
        if card in changed
    ]


def layout(state: State) -> str:
    if state.box.header.lots == "dealt":
        return ""
    lots = state.box.lots
    piles = {"On the belt": [f"{lots[lot.card].name} in {lot.slot}" for lot in state.belt]}
    for fate, done in _DONE.items():
        piles[done.capitalize()] = [lots[each.card].name for each in state.tallied if each.fate == fate]
    piles["Face up under the deck"] = [lots[card].name for card in state.face_up]
    return " ".join(f"{where}: {listed(cards)}." for where, cards in piles.items() if cards)


def announcement(state: State, move: Move) -> str | None:
    """`state` is from before the move."""
    lots = state.box.lots
    match move:
        case m.Adjust():
            return adjustment(state, move)
        case m.Missing():
            return f"{lots[move.card].name or 'A lot'} is missing, and the game goes on without it."
        case m.Swap():
            return f"Corrected: slot {move.slot} holds {lots[move.card].name}."
        case m.DescribeLot() if not lots[move.lot.id].blank:
            scored = any(tally.card == move.lot.id for reveal in state.reveals for tally in reveal.tallied)
            again = ", and its round scored again" if scored else ""
            return f"The card {lots[move.lot.id].name} has been corrected{again}."
        case m.DescribeAgenda() if not state.box.agendas[move.agenda.id].blank:
            return f"The card {state.box.agendas[move.agenda.id].name} has been corrected, and scored again."
        case m.UseTokens():
            placed = [
                f"{lot.slot} has {_votes(lot.votes.process, lot.votes.probe, lot.votes.free)}"
                for lot in state.belt
            ]
            layout = f" With printed votes, {'; '.join(placed)}." if placed else ""
            return f"From here the table votes with real tokens.{layout}"
    return None


def _votes(*counts: int) -> str:
    return (
        listed([f"{number} {fate}" for number, fate in zip(counts, _DONE, strict=True) if number]) or "none"
    )


def undone(before: State, after: State, step: Move) -> str:
    lots = after.box.lots
    match step:
        case m.Vote():
            sentences = [f"{after.name(step.seat)}'s {step.fate} vote on {lots[step.lot].name} is undone."]
        case m.Flip():
            sentences = [f"Put {lots[step.card].name} back on top of the deck."]
        case m.Send():
            sentences = [f"{lots[step.card].name} is no longer {_DONE[step.fate]}."]
        case m.Missing():
            sentences = [f"{lots[step.card].name or 'The lot'} is no longer missing."]
        case m.Pick():
            sentences = ["The picks are open again."]
        case m.EndVoting():
            sentences = ["The round's voting is open again."]
        case _:
            sentences = ["The companion counts the votes again."]
    if after.box.header.lots == "scanned" and not isinstance(step, m.UseTokens):
        there = {(lot.card, lot.slot) for lot in before.belt}
        gone = [lot for lot in after.belt if (lot.card, lot.slot) not in there]
        sentences += [f"Put {lots[lot.card].name} back in slot {lot.slot}." for lot in gone]
    elif isinstance(step, m.Vote) and {lot.card for lot in before.belt} - {lot.card for lot in after.belt}:
        sentences.append("The lot that was dealt next has been seen, and is still the next to come.")
    if len(before.reveals) > len(after.reveals) or before.undescribed:
        sentences.append("The reveal is undone too: take back your agendas, which everyone has now seen.")
    return " ".join(sentences)
