import random
from collections import Counter

import pytest

from companion.errors import Refusal
from companion.games.processing import rules
from companion.games.processing.moves import Draft, Hold, Pick, Unlock
from companion.games.processing.setups import SETUPS
from companion.records.timeline import begin
from companion.table.play.match import shuffle, with_deals
from tests.support.processing import GAME, header, play, play_until


def refusal(state, move):
    with pytest.raises(Refusal) as refused:
        rules.apply(state, move)
    return refused.value


def dealt(players, **settings):
    opening = header(tuple(range(1, players + 1)), agendas="dealt", **settings)
    piles = shuffle(GAME, opening, random.Random(1))
    return with_deals(begin(GAME, opening), (), piles)[0], piles


@pytest.mark.parametrize(
    ("game", "players", "mini_races", "main", "sixes", "passes"),
    [
        ("intro", 3, None, 4, 0, []),
        ("intro", 4, None, 3, 0, []),
        ("intro", 5, None, 2, 1, []),
        ("intro", 6, None, 2, 1, []),
        ("full", 3, None, 4, 0, ["left", "right"]),
        ("full", 4, None, 3, 0, ["left", "right"]),
        ("full", 5, None, 3, 0, ["left", "right"]),
        ("full", 6, None, 2, 1, ["left"]),
        ("full", 4, "extra-card", 3, 1, ["left", "right"]),
        ("full", 5, "extra-card", 3, 1, ["left", "right"]),
        ("full", 5, "six-player", 2, 1, ["left"]),
    ],
)
def test_each_setup_deals_its_hands(game, players, mini_races, main, sixes, passes):
    timeline, piles = dealt(players, rules=game, mini_races=mini_races)
    assert list(timeline.state.passes_due) == passes
    if passes:
        assert {len(player.hand) for player in timeline.state.players} == {main}
        choices = [
            Draft(each.seat, card) for each in timeline.state.players for card in each.hand[: len(passes)]
        ]
        timeline, _ = with_deals(timeline, choices, piles)
        for side, choice in zip(passes, choices, strict=False):
            assert choice.card in timeline.state.player(2 if side == "left" else players).hand
    assert timeline.state.phase == "flip"
    for player in timeline.state.players:
        marks = Counter(timeline.state.box.agendas[card].mark for card in player.hand)
        assert (marks[None] + marks[5], marks[6]) == (main, sixes)
        assert game == "full" or not marks[5]


def test_there_are_no_other_setups():
    assert len(SETUPS) == 11
    with pytest.raises(Refusal, match="no such setup"):
        rules.begin(header((1, 2, 3, 4), rules="intro", mini_races="extra-card"))


def test_both_cards_are_chosen_from_ones_own_deal_and_none_moves_until_all_have_chosen():
    dealt_out = dealt(3)[0].state
    red, blue, yellow = (player.hand for player in dealt_out.players)
    state = play(dealt_out, Draft(1, red[0], "right"), Draft(1, red[3]), Draft(1, red[1], "left"))
    state = play(state, Draft(2, blue[0]), Draft(2, blue[0]), Draft(2, blue[1]), Draft(3, yellow[0]))
    assert [player.hand for player in state.players] == [red, blue, yellow]
    assert refusal(state, Draft(3, blue[0])).code == "not-in-hand"

    state = play(state, Draft(3, yellow[1]))

    assert state.phase == "flip"
    assert state.player(1).hand == (*red[2:], yellow[0], blue[1])
    assert state.player(2).hand == (*blue[2:], red[1], yellow[1])


def test_one_card_cannot_go_both_ways_and_six_players_pass_only_left():
    state = dealt(3)[0].state
    card = state.player(1).hand[0]
    assert play(state, Draft(1, card, "left"), Draft(1, card, "right")).player(1).passing == {"right": card}
    state = dealt(6)[0].state
    assert refusal(state, Draft(1, state.player(1).hand[0], "right")).code == "wrong-phase"


def test_unlocking_withdraws_a_choice_and_keeps_the_card():
    state = dealt(3)[0].state
    hand = state.player(1).hand
    assert play(state, Draft(1, hand[0]), Draft(1, hand[1]), Unlock(1)) == state
    state = play_until(state, "pick")
    assert play(state, Pick(1, state.player(1).hand[0]), Unlock(1)) == state


def test_a_game_from_format_1_passes_left_and_then_right():
    state = dealt(3, draft="in-turn")[0].state
    for receiver in (2, 3):
        chosen = [player.hand[0] for player in state.players]
        waiting = play(state, Draft(1, state.players[0].hand[1]), Draft(1, chosen[0]), Draft(2, chosen[1]))
        assert [player.hand for player in waiting.players] == [player.hand for player in state.players]
        state = play(waiting, Draft(3, chosen[2]))
        assert chosen[0] in state.player(receiver).hand


@pytest.mark.parametrize(
    ("settings", "held", "card", "code"),
    [
        ({}, [], "L01", "unknown-card"),
        ({}, [], "A16", "wrong-hand"),
        ({"rules": "intro"}, [], "A13", "wrong-hand"),
        ({}, ["A01", "A02", "A03", "A04"], "A12", "wrong-hand"),
        ({"seats": (1, 2, 3, 4, 5, 6)}, ["A01", "A02"], "A03", "wrong-hand"),
        ({"seats": (1, 2, 3, 4, 5, 6)}, ["A16"], "A17", "wrong-hand"),
        ({}, ["A01"], "A01", "already-held"),
        ({}, [], "A12", "already-held"),
    ],
)
def test_holds_that_are_refused(settings, held, card, code):
    state = play(rules.begin(header(**settings)), Hold(2, "A12"), *(Hold(1, each) for each in held))
    refused = refusal(state, Hold(1, card))
    assert refused.code == code
    assert "Seat 2" not in refused.message


def test_a_pick_can_be_changed_until_the_last_is_in_and_is_then_discarded():
    state = play(rules.begin(header()), *(Hold(seat, f"A0{seat}") for seat in (1, 2, 3)), Hold(1, "A04"))
    assert refusal(state, Pick(1, "A01")).code == "wrong-phase"
    state = play_until(state, "pick", holding=False)
    assert refusal(state, Pick(1, "A02")).code == "not-in-hand"

    state = play(state, Pick(1, "A01"), Pick(2, "A02"), Pick(1, "A04"), Pick(3, "A03"))

    assert [gain.card for gain in state.reveals[0].gains] == ["A04", "A02", "A03"]
    assert refusal(play_until(state, "pick", holding=False), Pick(1, "A04")).code == "not-in-hand"
    assert refusal(state, Hold(2, "A04")).code == "already-held"
