import pytest
from msgspec.structs import replace

from companion.errors import Refusal
from companion.games.processing import belt, rules
from companion.games.processing.moves import Flip, Missing, Vote
from companion.games.processing.state import ByFate
from tests.support.processing import deck, header, lot, play, play_until


def flips(*numbers):
    return [Flip(f"L{number:02}") for number in numbers]


def opened(*cards, **settings):
    return play(rules.begin(header(cards=deck(*cards), **settings)), *flips(1, 2, 3, 4))


def lap(card, *fates):
    return [Vote(seat, card, fate) for seat, fate in enumerate(fates, 1)]


def on_belt(state):
    return [f"{lot.slot}:{lot.card}" for lot in state.belt]


def code(state, move):
    with pytest.raises(Refusal) as refused:
        rules.apply(state, move)
    return refused.value.code


def test_the_first_voter_sees_four_lots():
    state = play(rules.begin(header(overseer=2)), *flips(1, 2, 3))
    assert state.phase == "flip"
    state = play(state, *flips(4))
    assert (state.phase, state.turn.seat) == ("vote", 2)


def test_turns_go_by_rising_seat_and_skip_empty_seats():
    state = opened(seats=(2, 5, 6), overseer=5)
    state = play(state, Vote(5, "L01", "free"), Vote(6, "L01", "free"))
    assert state.turn.seat == 2


def test_a_full_lot_goes_to_the_fate_with_most_votes_printed_ones_included():
    state = play(opened(lot(2, spaces=4, printed=["free"])), *lap("L02", "probe", "process", "free"))
    assert [(each.card, each.fate) for each in state.tallied] == [("L02", "free")]


def test_a_tied_lot_goes_face_up_and_its_slot_is_the_next_to_be_filled():
    state = play(opened(lot(2, spaces=3)), *lap("L02", "probe", "process", "free"), *flips(5))
    assert (state.face_up, state.tallied) == (("L02",), ())
    assert on_belt(state) == ["A:L01", "C:L03", "D:L04", "B:L05"]


def test_a_sixth_lot_pushes_the_front_one_off_and_takes_its_slot():
    state = play(
        opened(), *lap("L01", "free", "free", "probe"), *flips(5), *lap("L02", "free", "free", "free")
    )
    state = play(state, *flips(6))
    assert on_belt(state) == ["B:L02", "C:L03", "D:L04", "E:L05", "A:L06"]
    assert [(each.card, each.fate) for each in state.tallied] == [("L01", "free")]


def test_a_short_belt_is_refilled_before_the_overseers_own_flip():
    state = opened(lot(1, spaces=1), lot(2, spaces=2))
    state = play(state, Vote(1, "L01", "free"), Vote(2, "L02", "free"), Vote(3, "L02", "free"), *flips(5))
    assert state.phase == "flip"
    assert play(state, *flips(6)).phase == "vote"


def test_a_doubled_vote_is_one_token_and_two_votes():
    state = play(opened(), Vote(1, "L01", "probe", doubled=True))
    assert (state.belt[0].votes, state.belt[0].open) == (ByFate(probe=2), 4)
    assert (state.players[0].tokens, state.players[0].doubler) == (ByFate(3, 2, 3), False)


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        (Flip("nonsense"), "wrong-phase"),
        (Vote(2, "nonsense", "free"), "not-your-turn"),
        (Vote(6, "L01", "free"), "not-your-turn"),
        (Vote(1, "A01", "free"), "unknown-card"),
        (Vote(1, "L09", "free", doubled=True), "not-on-belt"),
        (Vote(1, "L02", "free", doubled=True), "no-room"),
    ],
)
def test_the_first_refusal_that_applies_is_given(move, expected):
    assert code(opened(lot(2, spaces=1)), move) == expected


def test_the_intro_game_has_no_doubler():
    assert code(opened(lot(2, spaces=1), rules="intro"), Vote(1, "L02", "free", doubled=True)) == "no-doubler"


def test_a_fourth_token_of_one_fate_is_refused():
    state = opened()
    for number in (5, 6, 7):
        state = play(state, *lap(f"L0{number - 1}", "free", "probe", "probe"), *flips(number))
    assert code(state, Vote(1, "L07", "free", doubled=True)) == "no-token"


def after_two_ties(source="scanned"):
    cards = deck(lot(1, spaces=2, printed=["free"]), lot(2, spaces=2, printed=["free"]), lots=6)
    state = play(rules.begin(header(cards=cards, lots=source)), *flips(1, 2, 3, 4))
    return play(state, Vote(1, "L02", "probe"), Vote(2, "L01", "probe"))


def test_face_up_lots_wait_for_the_face_down_ones():
    state = after_two_ties()
    assert code(state, Flip("L02")) == "not-in-deck"
    assert code(state, Flip("L03")) == "not-in-deck"


@pytest.mark.parametrize(("source", "possible"), [("scanned", ("L02", "L01")), ("dealt", ("L02",))])
def test_real_face_up_lots_come_back_in_any_order_and_dealt_ones_oldest_first(source, possible):
    state = play(after_two_ties(source), *flips(5))
    state = play(state, Vote(3, "L03", "free"), *flips(6), *lap("L04", "free", "free", "free"))
    assert belt.next_lots(state) == possible


def test_a_missing_lot_no_longer_holds_up_the_face_up_ones():
    state = play(after_two_ties(), Missing("L05"), Missing("L06"), Flip("L01"))
    assert on_belt(state) == ["C:L03", "D:L04", "A:L01"]


def tiny_deck(**settings):
    return rules.begin(
        header(cards=deck(*(lot(number, spaces=1) for number in range(1, 7)), lots=6), **settings)
    )


def test_voting_ends_when_the_belt_is_empty_and_nothing_can_be_flipped():
    state = play_until(tiny_deck(), "pick")
    assert (state.votes_cast, state.belt, len(state.tallied)) == (6, (), 6)


@pytest.mark.parametrize(("rule", "scored"), [("reshuffle", [6, 6, 6]), ("play-on", [6, 0, 0])])
def test_the_empty_deck_house_rule(rule, scored):
    state = play_until(tiny_deck(empty_deck=rule), "over")
    assert [len(reveal.tallied) for reveal in state.reveals] == scored


def test_a_round_ends_with_three_lots_which_keep_their_votes():
    state = play_until(rules.begin(header()), "pick")
    assert (len(state.belt), state.votes_cast) == (3, 18)
    next_round = play_until(state, "flip")
    assert next_round.belt == state.belt
    assert {player.tokens for player in next_round.players} == {ByFate(3, 3, 3)}


def test_no_lot_is_flipped_after_the_games_last_vote():
    cards = deck(*(lot(number, spaces=1) for number in range(1, 61)), lots=60)
    first_round = play_until(rules.begin(header(cards=cards)), "pick")
    assert (len(first_round.belt), len(play_until(first_round, "over").belt)) == (3, 2)


def test_the_set_aside_lots_are_not_reshuffled_while_a_face_up_one_is_left():
    state = replace(opened(), face_down=frozenset(), face_up=("L05",), set_aside=frozenset({"L06"}))
    state = play(state, *lap("L01", "free", "free", "free"))
    assert list(belt.next_lots(state)) == ["L05"]
