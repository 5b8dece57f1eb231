import pytest

from companion.errors import Forbidden, Malformed, Refusal
from companion.games.lights import AMBER, SEAT_COLORS
from companion.table.seats.seating import Asker, digest
from tests.support.processing import run_until, sit_and_begin


def seated(table):
    return [each["seat"] for each in table.view()["table"]["seats"]]


def ask_for(table, seat, claim=None, name=None, address="new phone"):
    return table.do(lambda table, now: table.joining.join(seat, name, Asker(address, claim), now))


def approve(table, seat, by):
    table.do(lambda table, _: table.joining.approve(seat, by))


def take(table, seat, name=None):
    """Moves the seat to a new phone, with its own buttons' consent."""
    claim = ask_for(table, seat, name=name).claim
    approve(table, seat, seat)
    table.tokens[seat] = ask_for(table, seat, claim).token
    return table.tokens[seat]


def test_a_press_sits_you_down_and_another_stands_you_up(table):
    table.press("seat2-free", "seat4-probe", "seat2-process")
    assert seated(table) == [4]
    assert set(table.lights("seat4")) == {SEAT_COLORS[4]}
    assert table.is_dark("seat2")


def test_one_idle_press_does_not_sign_a_phone_out(table):
    table.join(1)
    table.press("seat1-free")
    table.wait(6)
    table.press("seat1-free")
    assert seated(table) == [1]
    table.press("seat1-free")
    assert seated(table) == []


def test_holding_the_doubler_starts_a_game_with_the_last_settings_and_the_last_winner(table):
    sit_and_begin(table, seats=(1, 2, 3, 4), deck="starter", mini_races="extra-card", mad_tie="lowest-vp")
    run_until(table, lambda state: state.phase == "over")
    winners = [player["seat"] for player in table.game["players"] if player["outcome"] == "winner"]
    table.press("seat5-free", "seat6-free", "doubler")
    assert table.game["phase"] == "over"

    table.press("doubler", seconds=1.6)

    header = table.table.lifecycle.match.timeline.header
    assert (len(header.players), header.mad_tie, header.mini_races) == (6, "lowest-vp", None)
    assert header.overseer in winners


def test_too_few_players_are_told_how_many_it_takes(table):
    table.press("seat1-free")
    table.press("doubler", seconds=1.6)
    assert "takes 3 to 6 players" in table.notice


def test_a_stuck_button_is_named_and_the_others_work(table):
    table.loop.stuck("seat3-free")
    table.press("seat1-free")
    assert seated(table) == [1]
    assert "seat3-free" in table.view()["table"]["problems"]["stuck"]
    table.up("seat3-free")
    assert (seated(table), table.view()["table"]["problems"]) == ([1], {})


def test_a_seat_moves_to_a_new_phone_when_its_process_and_free_are_pressed_together(table):
    sit_and_begin(table)
    old = table.tokens[2]
    claim = ask_for(table, 2).claim
    assert ask_for(table, 2, claim).token is None
    assert AMBER in table.watch("seat2")[1]

    table.down("seat2-process")
    table.press("seat2-free")
    table.up("seat2-process")

    assert table.table.screens.audience(digest(old)) is None
    assert "moved to a new phone" in table.notice
    with pytest.raises(Refusal, match="already asking"):
        ask_for(table, 2, address="a quicker phone")
    table.tokens[2] = ask_for(table, 2).token
    assert table.view(2)["you"]["seat"] == 2


def test_only_a_player_can_approve_and_only_the_phone_that_asked_gets_the_seat(table):
    sit_and_begin(table)
    table.join(6)
    claim = ask_for(table, 2).claim
    with pytest.raises(Refusal, match="already asking"):
        ask_for(table, 2)
    for outsider in (None, 6):
        with pytest.raises(Forbidden):
            approve(table, 2, outsider)
    approve(table, 2, 3)
    with pytest.raises(Refusal):
        ask_for(table, 2, "a guess")
    assert ask_for(table, 2, claim).token


def test_a_claim_runs_out_and_meanwhile_the_seat_can_still_vote(table):
    sit_and_begin(table)
    run_until(table, lambda state: state.phase == "vote")
    claim = ask_for(table, 1).claim
    table.press("slot-a", "seat1-free")
    assert table.game["turn"] == 2
    table.wait(100)
    with pytest.raises(Refusal):
        ask_for(table, 1, claim)


def test_a_seat_without_a_phone_needs_confirming_in_mid_game_even_with_no_cards(table):
    table.press("seat1-free", "seat2-free", "seat3-free")
    table.begin()
    table.scan("A01", holding=1)
    assert ask_for(table, 1).token is None
    assert ask_for(table, 2).token is None
    approve(table, 2, 2)
    assert table.notice == "A phone has joined Blue's seat."


def test_putting_a_game_away_is_no_way_to_see_a_hand(table):
    sit_and_begin(table)
    table.scan("A01", holding=2)
    table.do(lambda table, _: table.lifecycle.put_away())
    table.do(lambda table, _: table.joining.free(2))
    table.tokens[2] = ask_for(table, 2, name="Blue").token

    table.do(lambda table, _: table.lifecycle.resume(1))

    assert table.table.screens.audience(digest(table.tokens[2])) is None
    assert table.view(1)["you"]["room"] == 4
    assert ask_for(table, 2).token is None


@pytest.mark.parametrize("name", ["x" * 25, "Red\x00", "Red\u202e"])
def test_names_that_are_refused(table, name):
    with pytest.raises(Malformed):
        ask_for(table, 1, name=name)


def test_holding_undo_and_the_doubler_shuts_down_and_does_nothing_else(table):
    sit_and_begin(table)
    table.scan("L01")
    table.down("undo")
    table.press("doubler", seconds=3)
    table.up("undo")
    assert table.powered_off == 0
    table.down("undo")
    table.press("doubler", seconds=8)
    table.up("undo")
    assert (table.powered_off, len(table.game["belt"])) == (1, 1)


def test_joining_a_later_game_is_no_way_to_see_a_hand_in_an_earlier_one(table):
    table.press("seat1-free", "seat2-free", "seat3-free")
    table.begin()
    table.scan("A01", holding=2)
    table.begin(abandon=True)
    token = take(table, 2)
    table.do(lambda table, _: table.lifecycle.put_away())
    table.do(lambda table, _: table.lifecycle.resume(1))
    assert table.table.screens.audience(digest(token)) is None


def played_without_phones(table):
    table.press("seat1-free", "seat2-free", "seat3-free")
    table.begin(voting="tokens", rules="intro")
    table.scan("A12", holding=1)
    for first in (1, 4, 7):
        table.post({"do": "end-voting"})
        for seat in (1, 2, 3):
            table.scan(f"A0{first + seat - 1}", holding=seat)
    assert table.game["phase"] == "over"


def test_presses_just_after_the_end_do_not_make_it_final(table):
    played_without_phones(table)
    table.press("seat1-free")  # Skips the ceremony.
    table.press("seat1-free")
    assert seated(table) == [1, 2, 3]
    table.press("seat1-free")
    assert not table.view()["table"]["can_undo"]
    table.press("seat1-free")
    table.press("undo", seconds=1.6)
    assert table.game["phase"] == "pick"


def test_a_phone_that_joins_after_the_end_does_not_get_the_cards_that_were_left(table):
    played_without_phones(table)
    table.tokens[1] = ask_for(table, 1).token
    assert table.view(1)["you"]["hand"] == []
    with pytest.raises(Refusal, match="final"):
        table.post({"do": "undo", "confirm": True})


def test_a_bot_that_takes_a_seat_after_the_end_is_not_that_games_player(table):
    played_without_phones(table)
    table.seat_bots(1)
    assert not table.view()["table"]["can_undo"]


def test_whoever_takes_a_seat_after_the_end_makes_none_of_its_moves(table):
    played_without_phones(table)
    table.tokens[1] = ask_for(table, 1).token
    with pytest.raises(Refusal, match="not in this game"):
        table.post({"do": "release", "seat": 1, "card": "A12"}, 1)


def test_a_phone_that_joins_in_mid_game_does_not_rename_a_player_who_has_a_name(table):
    table.press("seat1-free", "seat3-free")
    table.call("POST", "/api/seats", {"seat": 2, "name": "Bo", "phone": False})
    table.begin()
    take(table, 2, "Someone else")
    assert table.view()["table"]["seats"][1]["name"] == "Bo"


def test_a_claim_that_is_denied_cannot_be_approved(table):
    sit_and_begin(table)
    ask_for(table, 2)
    table.do(lambda table, _: table.joining.deny(2))
    assert table.notice == "Blue's seat stays where it is."
    with pytest.raises(Refusal, match="No phone is asking"):
        approve(table, 2, 3)


def test_a_phone_that_was_in_an_earlier_game_gets_its_hand_back_when_that_is_resumed(table):
    sit_and_begin(table)
    table.scan("A01", holding=2)
    table.begin(abandon=True)
    with pytest.raises(Refusal, match="in progress"):
        table.do(lambda table, _: table.lifecycle.resume(1))
    table.do(lambda table, _: table.lifecycle.put_away())
    table.do(lambda table, _: table.lifecycle.resume(1))
    assert [each["card"] for each in table.view(2)["you"]["hand"]] == ["A01"]


def test_the_last_step_of_a_finished_game_can_be_undone_while_its_players_sit(table):
    played_without_phones(table)
    assert table.view()["table"]["can_undo"]


def test_a_phone_that_takes_a_bots_seat_between_games_does_not_take_its_name_and_is_no_news(table):
    table.seat_bots(2)
    table.join(2)
    assert (table.view()["table"]["seats"][0]["name"], table.notice) == ("Blue", "")


def test_putting_a_game_away_is_announced_until_the_next_starts(table):
    sit_and_begin(table)
    table.do(lambda table, _: table.lifecycle.put_away())
    assert "put away" in table.notice
    table.begin()
    assert table.notice == ""


def test_a_winner_who_has_left_is_not_offered_as_the_next_overseer(table):
    sit_and_begin(table, seats=(1, 2, 3, 4), deck="starter")
    run_until(table, lambda state: state.phase == "over")
    winners = [player["seat"] for player in table.game["players"] if player["outcome"] == "winner"]
    for seat in winners:
        table.do(lambda table, _, seat=seat: table.joining.free(seat))
    assert table.call("GET", "/api/lobby").json["games"][0]["settings"]["overseer"] in seated(table)


def test_an_empty_table_is_offered_every_game(table):
    assert table.call("GET", "/api/lobby").status_code == 200


@pytest.mark.parametrize(("typed", "name"), [("Dan", "Dan"), (None, "Yellow")])
def test_a_latecomer_takes_a_bots_seat_under_their_own_name(table, typed, name):
    table.seat_bots(3)
    sit_and_begin(table, seats=(1, 2), lots="dealt", agendas="dealt", rules="intro")
    before = table.view()
    claim = ask_for(table, 3, name=typed).claim
    approve(table, 3, 1)
    table.tokens[3] = ask_for(table, 3, claim).token

    assert (table.view()["prompt"], table.game["belt"]) == (before["prompt"], before["game"]["belt"])
    table.restart()
    assert table.game["players"][2]["name"] == table.view()["table"]["seats"][2]["name"] == name
    assert table.call("GET", "/api/games").json["games"][0]["players"][2] == {"seat": 3, "name": name}


def test_a_seat_that_a_bot_kept_from_the_start_counts_for_whoever_it_is_handed_back_to(table):
    table.call("POST", "/api/seats", {"seat": 3, "name": "Cat", "phone": False})
    table.call("PUT", "/api/seats/3/bot", {"on": True})
    sit_and_begin(table, seats=(1, 2))
    table.call("PUT", "/api/seats/3/bot", {"on": False})
    assert table.call("GET", "/api/games").json["games"][0]["players"][2] == {"seat": 3, "name": "Cat"}


def test_a_phone_that_took_over_in_a_game_keeps_its_seat_when_that_game_is_resumed(table):
    sit_and_begin(table, lots="dealt", agendas="dealt")
    claim = ask_for(table, 2).claim
    approve(table, 2, 1)
    table.tokens[2] = ask_for(table, 2, claim).token
    hand = table.view(2)["you"]["hand"]
    table.begin(game="scoreboard", abandon=True)
    table.call("DELETE", "/api/games/live")
    table.call("POST", "/api/games/1/resume")
    assert table.view(2)["you"]["hand"] == hand != []


def test_a_seat_that_goes_by_its_colour_takes_the_name_on_a_phone_that_joins_in_mid_game(table):
    table.press("seat3-free")
    sit_and_begin(table, seats=(1, 2))
    take(table, 3, "Dan")
    assert (table.game["players"][2]["name"], table.notice) == ("Dan", "Dan now plays in place of Yellow.")
