"""What presses and scans mean."""

from itertools import count

from msgspec import UNSET
from msgspec.structs import replace

from companion.games.processing import belt, hands, tokens
from companion.games.processing import moves as m
from companion.games.processing.cards import FATES, Fate
from companion.games.processing.refusals import refuse
from companion.games.processing.state import ROUNDS, SEALED, State
from companion.games.protocol import Choice, Gesture, Holder, Move, Reaction

_FATE_OF_KEY: dict[str, Fate] = {fate: fate for fate in FATES}


def press(state: State, choice: Choice, gesture: Gesture) -> Reaction | None:
    seat, key = gesture.button.seat, gesture.button.key
    if state.by_tokens and (gesture.kind, key) == ("long", "doubler"):
        return _close_round(state, choice)
    if seat is None:
        return _step(state, choice, key) if gesture.kind == "down" and not state.by_tokens else None
    if gesture.kind == "down":
        if key in _FATE_OF_KEY:
            return _commit(state, choice, seat, _FATE_OF_KEY[key])
        return _step(state, choice, key) if _can_step(state, seat, key) else None
    if gesture.kind == "tap":
        # Only now is it clear that the button was not being held for a scan, or as half of Undo.
        if key not in _FATE_OF_KEY and state.turn and state.turn.seat == seat:
            return _step(state, choice, key)
        raise refuse(*_why_press_is_idle(state, seat), name=state.turn.name if state.turn else "")
    return None


def _can_step(state: State, seat: int, key: str) -> bool:
    voter = state.turn
    return voter is not None and voter.seat == seat and (key == "next" or voter.doubler)


def _step(state: State, choice: Choice, key: str) -> Reaction:
    if key == "doubler":
        return choose(state, choice, m.Choose(doubled=not choice.doubled))
    if key == "next":
        # In the order in which screens draw the belt.
        slots = [lot.slot for lot in state.belt]
        key = slots[(slots.index(choice.slot) + 1) % len(slots) if choice.slot in slots else 0]
    return choose(state, choice, m.Choose(slot=key))


def choose(state: State, choice: Choice, wanted: m.Choose) -> Reaction:
    """Buttons and screens share the voter's one choice, so a vote begun on either can end on the other."""
    voter = state.turn
    if voter is None:
        raise refuse("no-vote-due", state)
    if wanted.doubled is not UNSET:
        if wanted.doubled and not voter.doubler:
            raise refuse("no-doubler", name=voter.name)
        choice = replace(choice, doubled=wanted.doubled)
    if wanted.slot is UNSET:
        return Reaction(choice=choice)
    if wanted.slot and state.in_slot(wanted.slot) is None:
        return Reaction(choice=replace(choice, slot=None), refusal=refuse("empty-slot", slot=wanted.slot))
    return Reaction(choice=replace(choice, slot=wanted.slot))


def _commit(state: State, choice: Choice, seat: int, fate: Fate) -> Reaction | None:
    if choice.question == "doublers":
        return Reaction((m.Doubler(seat, kept=not hands.find_player(state, seat).doubler),))
    if choice.card and not choice.question:
        return Reaction((m.Send(choice.card, fate),))
    lot = state.in_slot(choice.slot) if choice.slot else None
    if lot and state.turn and state.turn.seat == seat:
        return Reaction((m.Vote(seat, lot.card, fate, choice.doubled),))
    return None


def _why_press_is_idle(state: State, seat: int) -> tuple[str, State]:
    if state.phase != "vote":
        return "no-vote-due", state
    if state.turn is None:
        return "no-lot-scanned", state
    return "no-slot" if state.turn.seat == seat else "not-your-turn", state


def _close_round(state: State, choice: Choice) -> Reaction:
    ending = state.phase == "vote" and state.round == ROUNDS and state.box.header.rules == "full"
    if ending and state.by_tokens and choice.question != "doublers":
        return Reaction(choice=Choice(question="doublers"))
    return Reaction((m.EndVoting(),))


def scan(state: State, choice: Choice, tag: str, holder: Holder | None) -> Reaction | None:
    card = state.box.ids.get(tag)
    if card in state.box.lots:
        assert card is not None
        return None if any(lot.card == card for lot in state.belt) else _meet_lot(state, choice, card)
    # Someone who borrowed the reader, and has scanned their whole hand, may forget to give it back.
    if holder and (
        card
        or holder.wish != "enter"
        or len(hands.find_player(state, holder.seat).held) < state.box.setup.hand
    ):
        return _scan_agenda(state, card, tag, holder)
    if card:
        raise refuse("whose-agenda")
    if state.phase == "pick" and any(agenda.blank for agenda in state.box.header.deck.agendas):
        raise refuse("whose-agenda")
    tagged = set(state.box.header.deck.tags.values())
    for lot in state.box.header.deck.lots:
        if lot.blank and lot.id in state.face_down and lot.id not in tagged:
            return _meet_lot(state, choice, lot.id, tag)
    raise refuse("unknown-tag")


def _meet_lot(state: State, choice: Choice, card: str, tag: str | None = None) -> Reaction:
    # Or the first card's description would be filed under the second card's tag.
    if choice.question == "describe" and (choice.card, choice.tag) != (card, tag):
        raise refuse("describe-lot-first")
    if state.by_tokens:
        tokens.check_sendable(state, card)
    elif state.box.header.lots == "dealt":
        raise refuse("lots-are-dealt")
    lot = state.box.lots.get(card)
    if lot and lot.blank and (state.by_tokens or (state.phase == "flip" and card in belt.next_lots(state))):
        return Reaction(choice=Choice(card=card, tag=tag, question="describe"))
    return Reaction(choice=Choice(card=card)) if state.by_tokens else Reaction((m.Flip(card),))


def _scan_agenda(state: State, card: str | None, tag: str | None, holder: Holder) -> Reaction:
    player = hands.find_player(state, holder.seat)
    if holder.wish == "take-back":
        if card is None:
            raise refuse("not-in-hand")
        return Reaction((m.Release(player.seat, card),))
    moves: list[Move] = []
    if card is None:
        if not any(
            agenda.blank and not agenda.id.startswith(SEALED) for agenda in state.box.agendas.values()
        ):
            raise refuse("not-an-agenda")
        # The id tells nothing of what other seats have scanned.
        ids = (f"{SEALED}{player.seat}-{number}" for number in count(1))
        card = next(each for each in ids if each not in state.box.agendas)
        moves.append(m.Seal(player.seat, card, tag))
    if card not in player.held:
        moves.append(m.Hold(player.seat, card))
    if state.phase == "pick" and holder.wish == "choose":
        moves.append(m.Pick(player.seat, card))
    return Reaction(tuple(moves))


def _empty_hand(state: State, seat: int) -> Reaction:
    if state.box.header.agendas == "dealt":
        raise refuse("agendas-are-dealt")
    if state.phase == "over" or state.undescribed:
        raise refuse("not-a-line")
    return Reaction(tuple(m.Release(seat, card) for card in hands.find_player(state, seat).hand))


def request(state: State, choice: Choice, move: Move) -> Reaction:
    match move:
        case m.Cancel():
            return Reaction(choice=Choice())
        case m.Choose():
            return choose(state, choice, move)
        case m.CloseRound():
            return _close_round(state, choice)
        case m.HoldUnknown():
            return _scan_agenda(state, None, None, Holder(move.seat, "enter"))
        case m.Hold() if move.card.startswith(SEALED):
            # Whether it exists is its holder's secret.
            raise refuse("not-an-agenda")
        case m.EmptyHand():
            return _empty_hand(state, move.seat)
        case m.UseTokens() if state.box.header.lots == "dealt":
            raise refuse("tokens-need-lots")
        case m.Adjust():
            # Not a rule, as an adjustment must still stand after the scores under it have been undone.
            player = hands.find_player(state, move.player)
            scored = next((each.scored for each in state.finals if each.seat == player.seat), player.vp)
            if (move.vp < 0 and scored + move.vp < 0) or (move.mad < 0 and player.mad + move.mad < 0):
                raise refuse("below-zero", name=player.name)
        case m.DescribeLot(tag=str()):
            raise refuse("tag-from-reader")
        case m.DescribeLot(new=True) if (
            choice.card == move.lot.id or not belt.find_lot(state, move.lot.id).blank
        ):
            raise refuse("blank-taken")
        case m.DescribeLot() if choice.question == "describe" and choice.card == move.lot.id:
            described = replace(move, tag=choice.tag)
            if state.by_tokens:
                return Reaction((described,), Choice(card=move.lot.id))
            return Reaction((described, m.Flip(move.lot.id)))
        case m.Flip() if state.phase == "flip":
            return _meet_lot(state, choice, move.card)
    return Reaction((move,))
