"""What scans, and moves from screens, mean."""

from itertools import count

from msgspec.structs import replace

from companion.games.processing import belt, controls, hands, tokens
from companion.games.processing import moves as m
from companion.games.processing.refusals import refuse
from companion.games.processing.state import SEALED, State
from companion.games.protocol import Choice, Holder, Move, Reaction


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
            return controls.choose(state, choice, move)
        case m.CloseRound():
            return controls.close_round(state, choice)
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
