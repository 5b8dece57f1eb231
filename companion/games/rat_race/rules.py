"""A state and a move give the next state, or a refusal."""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.games.card_rows import tidy_text
from companion.games.protocol import Move
from companion.games.rat_race import moves as m
from companion.games.rat_race.cards import FEWEST_FATES, LONGEST_TEXT, PILES, Card, Fate, Pile
from companion.games.rat_race.refusals import refuse
from companion.games.rat_race.state import INVENTED, REVIEWS, Phase, Review, Scene, State


def begin(header: m.RatRaceHeader) -> State:
    seats = sorted(player.seat for player in header.players)
    if header.liaison not in seats:
        raise refuse("liaison-not-playing", seat=header.liaison)
    seats.remove(header.liaison)
    if header.order and len(set(header.order) & set(seats)) < REVIEWS:
        raise refuse("wrong-order")
    deck = header.deck
    if not (deck.jobs and deck.schemas and len(deck.fates) >= FEWEST_FATES):
        raise refuse("short-deck")
    ids = [card.id for pile in PILES for card in deck.pile(pile)]
    if len(set(ids)) < len(ids):
        raise refuse("repeated-id")
    a, b, c = header.order or seats[:REVIEWS]
    return State(header, (Review(a, b, c), Review(b, c, a), Review(c, a, b)))


def apply(state: State, move: Move) -> State:
    if isinstance(move, m.Deal):
        return _deal(state, move.card)
    if state.owed:
        raise refuse("deal-due")
    match move:
        case m.Draw():
            return replace(_take_turn(state, move, move.pile), owed=move.pile)
        case m.Choose() | m.Invent():
            return _set_schema(state, move)
        case m.Defend():
            return _defend(_take_turn(state, move, "defend"), move.spend)
        case m.Applaud():
            return _applaud(state, move)
        case m.Suggest():
            return _in_review(_take_turn(state, move, "suggest"), suggestion=_suggestion(move.text))
        case m.SuggestOnPaper():
            return _in_review(_take_turn(state, move, "suggest"), suggestion="")
        case m.NameJob():
            return _name_job(state, move)
        case m.Cheer():
            if move.guest in state.ending_order:
                raise refuse("not-a-guest", name=state.name(move.guest))
            return replace(state, cheers=state.cheers + 1, cheered_by=move.guest)
        case m.Keep():
            return replace(state, copies={**state.copies, move.seat: _suggestion(move.text)})
    assert isinstance(move, m.Show)
    return _show(state, move.seat)


def legal_moves(state: State, seat: int) -> Iterator[m.SeatMove]:
    """The move that carries the game on comes first."""
    if seat == state.turn:
        yield from _turns(state, seat)
    review = state.review
    if review and seat == review.audience and not review.applause:
        yield from (m.Applaud(seat, to) for to in _applaudable(state))
    own = state.review_by(seat)
    if own and state.fate(own.worker) and not own.shown:
        yield m.Show(seat)


def _turns(state: State, seat: int) -> Iterator[m.SeatMove]:
    phase = state.phase
    if phase == "defend":
        yield from (m.Defend(seat, spend) for spend in (True, False) if state.tokens(seat) or not spend)
    elif phase == "suggest":
        yield m.Suggest(seat)
    elif phase != "over":
        yield m.Draw(seat, phase)
    if phase == "schema" and state.audience_picks_schemas:
        yield m.Invent(seat)
        yield from (m.Choose(seat, card) for card in state.left("schema"))


def _applaudable(state: State) -> tuple[m.Applauded, ...]:
    scene = state.scene
    if scene is None or scene.schema is None:
        return ()
    return ("alien",) if scene.spent is None else ("worker", "alien")


def _take_turn(state: State, move: m.SeatMove, phase: Phase) -> State:
    turn = state.turn
    if state.phase != phase or turn is None:
        raise refuse("not-due", state)
    if move.seat != turn:
        raise refuse("not-your-turn", state, name=state.name(turn))
    return replace(state, step=state.step + 1)


def _changed(state: State, review: Review, **changes: object) -> State:
    changed = replace(review, **changes)
    return replace(state, reviews=tuple(changed if each is review else each for each in state.reviews))


def _in_review(state: State, **changes: object) -> State:
    assert state.review is not None
    return _changed(state, state.review, **changes)


def _in_scene(state: State, **changes: object) -> State:
    assert state.review is not None
    *earlier, scene = state.review.scenes
    return _in_review(state, scenes=(*earlier, replace(scene, **changes)))


def _take_card(state: State, pile: Pile, card_id: str) -> Card:
    if card := state.left(pile).get(card_id):
        return card
    known = any(card.id == card_id for card in state.header.deck.pile(pile))
    raise refuse("already-played" if known else f"unknown-{pile}")


def _deal(state: State, card_id: str) -> State:
    pile = state.owed
    if pile is None:
        raise refuse("no-deal-due")
    card, state = _take_card(state, pile, card_id), replace(state, owed=None)
    if isinstance(card, Fate):
        return replace(state, fates=(*state.fates, card), last_shown=None)
    if pile == "schema":
        return _in_scene(state, schema=card)
    assert state.review is not None
    return _in_review(state, scenes=(*state.review.scenes, Scene(card)))


def _set_schema(state: State, move: m.Choose | m.Invent) -> State:
    if not state.audience_picks_schemas:
        raise refuse("schemas-are-dealt", state)
    state = _take_turn(state, move, "schema")
    if isinstance(move, m.Choose):
        return _in_scene(state, schema=_take_card(state, "schema", move.card))
    return _in_scene(state, schema=Card(INVENTED, "", _checked(move.text, "long-schema", LONGEST_TEXT)))


def _name_job(state: State, move: m.NameJob) -> State:
    review = state.review_of(move.seat)
    if review is None:
        raise refuse("not-a-worker")
    if state.phase == "over":
        raise refuse("not-due", state)
    return _changed(state, review, real_job=_checked(" ".join(move.text.split()), "long-job", m.LONGEST_JOB))


def _defend(state: State, spend: bool) -> State:
    if spend and not state.tokens(state.liaison):
        raise refuse("liaison-is-broke", name=state.name(state.liaison))
    return _in_scene(state, spent=spend)


def _applaud(state: State, move: m.Applaud) -> State:
    review = state.review
    if review is None:
        raise refuse("not-due", state)
    if move.seat != review.audience:
        raise refuse("not-your-turn", state, name=state.name(review.audience))
    if review.applause:
        raise refuse("already-applauded", name=state.name(move.seat))
    if move.to not in _applaudable(state):
        raise refuse(f"too-soon-for-{move.to}", name=state.name(state.liaison))
    return _in_review(state, applause=move.to)


def _show(state: State, seat: int) -> State:
    review = state.review_by(seat)
    if review is None:
        raise refuse("no-suggestion", state)
    if not state.fate(review.worker):
        raise refuse("still-sealed", name=state.name(review.worker))
    if review.shown:
        raise refuse("already-shown", state)
    return replace(_changed(state, review, shown=True), last_shown=seat)


def _suggestion(text: str) -> str:
    return _checked(text, "long-suggestion", m.LONGEST_SUGGESTION)


def _checked(text: str, refusal: str, longest: int) -> str:
    text = tidy_text(text)
    if len(text) > longest:
        raise refuse(refusal, longest=longest)
    return text
