"""Agendas in hand: held, dealt, drafted and picked."""

from msgspec.structs import replace

from companion.games.processing import belt, scoring
from companion.games.processing.cards import Agenda
from companion.games.processing.moves import Deal, Draft, Hold, Pick, Unlock
from companion.games.processing.notes import SEALED
from companion.games.processing.refusals import refuse
from companion.games.processing.setups import PLACES, Pile
from companion.games.processing.state import State, Voter


def find_player(state: State, seat: int) -> Voter:
    player = state.player(seat)
    if player is None:
        raise refuse("not-playing", seat=seat)
    return player


def find_in_hand(state: State, seat: int, card: str) -> Voter:
    player = find_player(state, seat)
    if card in player.hand:
        return player
    # That a sealed card exists is its holder's secret, so any such id gets the same answer.
    if card not in state.box.agendas and not card.startswith(SEALED):
        raise refuse("not-an-agenda")
    raise refuse("already-scored" if card in player.scored else "not-in-hand")


def has_room(state: State, player: Voter, agenda: Agenda) -> bool:
    setup = state.box.setup
    if len(player.held) >= setup.hand:
        return False
    if agenda.blank:
        return True
    pile = setup.pile_of(agenda)
    held = [state.box.agendas[card] for card in player.held]
    alike = sum(not each.blank and setup.pile_of(each) == pile for each in held)
    return pile is not None and alike < setup.each(pile)


def hold(state: State, move: Hold) -> State:
    if state.phase == "over":
        raise refuse("game-over")
    if state.box.header.agendas == "dealt":
        raise refuse("agendas-are-dealt")
    return _take(state, move)


def deal_owed(state: State) -> tuple[int, Pile] | None:
    """Who is dealt the next agenda, and from which pile."""
    if state.phase != "draft":
        return None
    setup = state.box.setup
    shortest = min(state.players, key=lambda player: len(player.held))
    if len(shortest.held) < setup.main:
        return shortest.seat, "main"
    if state.passes_made == len(setup.passes) and len(shortest.held) < setup.hand:
        return shortest.seat, "sixes"
    return None


def deal(state: State, move: Deal) -> State:
    owed = deal_owed(state)
    if owed is None:
        raise refuse("no-deal-due")
    seat, pile = owed
    if move.seat != seat:
        raise refuse("not-your-turn", name=state.name(seat))
    agenda = state.box.agendas.get(move.card)
    if agenda and state.box.setup.pile_of(agenda) != pile:
        raise refuse("wrong-mark")
    return _end_draft_if_done(_take(state, move))


def draft(state: State, move: Draft) -> State:
    if state.phase != "draft" or deal_owed(state):
        raise refuse("no-draft-due", state)
    player, due = find_in_hand(state, move.seat, move.card), state.passes_due
    passing = {side: card for side, card in player.passing.items() if card != move.card}
    side = move.to or next((side for side in due if side not in passing), due[0])
    if side not in due:
        raise refuse("no-such-pass")
    state = replace(state, players=state.with_player(replace(player, passing={**passing, side: move.card})))
    if state.undecided:
        return state
    players = []
    for player in state.players:
        kept = [card for card in player.held if card not in player.passing.values()]
        coming = [state.after(player.seat, -PLACES[side]).passing[side] for side in due]
        players.append(replace(player, held=(*kept, *coming), passing={}))
    made = state.passes_made + len(due)
    return _end_draft_if_done(replace(state, players=tuple(players), passes_made=made, step=state.step + 1))


def pick(state: State, move: Pick) -> State:
    if state.phase != "pick":
        raise refuse("no-pick-due", state)
    player = find_in_hand(state, move.seat, move.card)
    doubted = player.choice if player.choice in player.late else player.doubted
    player = replace(player, choice=move.card, doubted=None if doubted == move.card else doubted)
    state = replace(state, players=state.with_player(player))
    if state.undecided:
        return state
    state = replace(state, step=state.step + 1)
    return state if state.undescribed else scoring.score_round(state)


def unlock(state: State, move: Unlock) -> State:
    if state.phase not in ("draft", "pick"):
        raise refuse("no-pick-due", state)
    player = replace(find_player(state, move.seat), choice=None, passing={})
    return replace(state, players=state.with_player(player))


def _take(state: State, move: Hold | Deal) -> State:
    player = find_player(state, move.seat)
    taken = any(move.card in each.held for each in state.players)
    # Its mark may be known only to its holder, so "no room for that mark" would give it away.
    if taken and move.card in state.box.header.notes.private:
        raise refuse("already-held")
    agenda = state.box.agendas.get(move.card)
    if agenda is None:
        raise refuse("not-an-agenda")
    if not has_room(state, player, agenda):
        raise refuse("hand-full" if len(player.held) >= state.box.setup.hand else "wrong-mark")
    if taken:
        raise refuse("already-held")
    late = (*player.late, move.card) if state.phase == "pick" else ()
    return replace(
        state, players=state.with_player(replace(player, held=(*player.held, move.card), late=late))
    )


def _end_draft_if_done(state: State) -> State:
    done = state.passes_made == len(state.box.setup.passes) and not deal_owed(state)
    return belt.settle(state) if done else state
