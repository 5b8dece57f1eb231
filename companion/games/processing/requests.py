"""What a move from a screen means. It may stand for other moves, or complete something begun at the table."""

from msgspec.structs import replace

from companion.games import labels
from companion.games.processing import belt, controls, corrections, hands, identifying, scanning, wrong_cards
from companion.games.processing import moves as m
from companion.games.processing.cards import Lot, looks_like
from companion.games.processing.notes import BARE, SEALED
from companion.games.processing.refusals import refuse
from companion.games.processing.state import State
from companion.games.protocol import Choice, Holder, Move, Reaction


def request(state: State, choice: Choice, move: Move) -> Reaction:
    asked = choice.question == "describe"
    match move:
        case m.Cancel():
            return Reaction(choice=Choice())
        case m.Choose():
            return controls.choose(state, choice, move)
        case m.CloseRound():
            return controls.close_round(state, choice)
        case m.UseTokens() if state.box.header.lots == "dealt":
            raise refuse("tokens-need-lots")
        case m.Adjust():
            _check_adjustment(state, move)
        case m.KeepDeck():
            return _keep_deck(state, choice)
        # Lots
        case m.DescribeLot(tag=str()) | m.Flip(tag=str()):
            raise refuse("tag-from-reader")
        case m.Answer():
            return Reaction(choice=replace(choice, by=move.player) if asked else None)
        case m.IdentifyLot(slot=None):
            return _identify_lot(state, choice, move.lot)
        case m.IdentifyLot(slot=slot) if slot:
            return Reaction(tuple(wrong_cards.not_this_card(state, slot, move.lot)))
        case m.DescribeLot():
            return _describe_lot(state, choice, move)
        case m.Flip() if state.phase == "flip":
            lot = belt.find_lot(state, move.card)
            if asked and not lot.blank and lot.id in identifying.due_lots(state):
                return _identify_lot(state, choice, lot)
            return scanning.meet_lot(state, choice, move.card, None)
        # Agendas
        case m.Hold() if move.card.startswith(SEALED):
            # Whether it exists is its holder's secret.
            raise refuse("not-an-agenda")
        case m.Hold():
            return Reaction((m.Hold(move.seat, identifying.like_agenda(state, move.card)),))
        case m.HoldUnknown():
            return _hold_unknown(state, move)
        case m.DescribeAgenda(new=True) if all(each.choice != move.agenda.id for each in state.undescribed):
            raise refuse("described-meanwhile")
        case m.DescribeAgenda() | m.DescribeOwn():
            return _describe_agenda(state, move)
        case m.Release():
            return Reaction((m.Release(move.seat, move.card),))
        case m.WasALot():
            return _was_a_lot(state, choice, move)
        case m.EmptyHand():
            return _empty_hand(state, move.seat)
    return Reaction((move,))


def _check_adjustment(state: State, move: m.Adjust) -> None:
    """Not a rule, as an adjustment must still stand after the scores under it have been undone."""
    player = hands.find_player(state, move.player)
    scored = next((each.scored for each in state.finals if each.seat == player.seat), player.vp)
    if (move.vp < 0 and scored + move.vp < 0) or (move.mad < 0 and player.mad + move.mad < 0):
        raise refuse("below-zero", name=player.name)


def _keep_deck(state: State, choice: Choice) -> Reaction:
    stray = choice.tag if choice.question == "stray" else None
    if not scanning.may_keep_deck(state, stray):
        raise refuse("foreign-label")
    parts = labels.split(stray or "")
    rest = replace(choice, tag=None, question=None) if stray else None
    return Reaction((m.Trust(parts[0] if parts else BARE, sure=True),), rest)


def _identify_lot(state: State, choice: Choice, lot: Lot) -> Reaction:
    scanning.check_lot_is_due(state)
    asked = choice.question == "describe"
    if choice.card and not asked:
        return _not_this_lot(state, choice, choice.card, lot)
    due = identifying.due_lots(state)
    tag, blank = (choice.tag, choice.card) if asked else (None, None)
    card, moves = identifying.place_lot(state, lot, tag, blank or identifying.spare_lot(state, due), due)
    return scanning.lay(state, card, tag, *moves)


def _not_this_lot(state: State, choice: Choice, card: str, lot: Lot) -> Reaction:
    """With real tokens, the lot that awaits its fate really shows this."""
    if looks_like(lot, state.box.lots[card]):
        return Reaction()
    real, first, last = wrong_cards.really_shows(state, card, choice.tag, lot)
    if real == card:
        return Reaction(tuple(first), choice)
    return scanning.lay(state, real, choice.tag, *first, *last)


def _describe_lot(state: State, choice: Choice, move: m.DescribeLot) -> Reaction:
    if choice.question == "describe" and choice.card == move.lot.id:
        if move.new:
            raise refuse("blank-taken")
        if choice.tag:
            return _identify_lot(state, choice, move.lot)
        return scanning.lay(state, move.lot.id, None, *identifying.new_lot(state, move.lot, None))
    if belt.find_lot(state, move.lot.id).blank:
        return Reaction(tuple(identifying.new_lot(state, move.lot, None, ahead=True)))
    if move.new:
        raise refuse("blank-taken")
    card, moves = wrong_cards.correct_lot(state, move.lot)
    return Reaction(tuple(moves), Choice(card=card) if choice.card == move.lot.id else None)


def _describe_agenda(state: State, move: m.DescribeAgenda | m.DescribeOwn) -> Reaction:
    corrections.check_describable(state, move)
    if isinstance(move, m.DescribeOwn) and move.agenda.id in state.shown_agendas:
        move = m.DescribeAgenda(move.agenda, move.known)
    return Reaction(tuple(identifying.place_agenda(state, move) or wrong_cards.correct_agenda(state, move)))


def _hold_unknown(state: State, move: m.HoldUnknown) -> Reaction:
    moves = scanning.meet_agenda(state, None, None, Holder(move.seat, "enter")).moves
    if move.agenda is None:
        return Reaction(moves)
    assert isinstance(moves[0], m.Seal)
    described = m.DescribeOwn(move.seat, replace(move.agenda, id=moves[0].card))
    return Reaction((*moves, identifying.file_new_agenda(state, moves[0].card), described))


def _was_a_lot(state: State, choice: Choice, move: m.WasALot) -> Reaction:
    hands.find_in_hand(state, move.seat, move.card)
    tags = identifying.tags_of(state, move.card)
    if not (tags and move.card.startswith(SEALED) and state.box.agendas[move.card].blank):
        raise refuse("not-a-lot")
    due = scanning.lot_is_due(state) and not choice.question
    asking = scanning.meet_lot(state, choice, None, tags[0]) if due else Reaction()
    return replace(asking, moves=(m.Release(move.seat, move.card),))


def _empty_hand(state: State, seat: int) -> Reaction:
    if state.box.header.agendas == "dealt":
        raise refuse("agendas-are-dealt")
    if state.phase == "over" or state.undescribed:
        raise refuse("not-a-line")
    return Reaction(tuple(m.Release(seat, card) for card in hands.find_player(state, seat).hand))
