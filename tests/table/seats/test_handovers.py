"""Seats that change hands: claims, leaving, names and who a game counts for."""

import pytest

from companion.errors import Refusal
from companion.table.seats.seating import Asker
from tests.support.processing import post, run_until, sit_and_begin

DEALT = {"lots": "dealt", "agendas": "dealt", "rules": "intro"}


def ask(table, seat, **more):
    return table.call("POST", "/api/seats", {"seat": seat, **more})


def take(table, seat, name, by):
    claim = ask(table, seat, name=name).json["claim"]
    table.call("POST", f"/api/seats/{seat}/claim", seat=by)
    table.tokens[seat] = ask(table, seat, claim=claim).json["token"]


def code(answer):
    return answer.status_code, answer.json["error"]["code"]


def seats(table):
    return {each["seat"]: each for each in table.view()["table"]["seats"]}


def warnings(table):
    return [each for each in table.call("GET", "/api/log").json["entries"] if each.get("warning")]


def credited(table):
    return [each["name"] for each in table.call("GET", "/api/games").json["games"][0]["players"]]


def play(table, until):
    """Bots' moves are made for them, as their pauses would only slow this down."""
    while not until():
        match = table.table.lifecycle.match
        seat = (match.state.turn or match.state.undecided[0]).seat
        post(table, match.game.private(match.state, seat).moves[0])


def test_a_takeover_is_on_record_with_who_allowed_it(table):
    sit_and_begin(table, **DEALT)
    take(table, 2, None, by=3)
    assert [(each["by"], "moved to a new phone" in each["message"]) for each in warnings(table)] == [
        ("Yellow", True)
    ]


@pytest.mark.parametrize("refused", [False, True])
def test_a_lone_player_among_bots_gets_their_seat_back_in_30_seconds_unless_a_screen_says_no(table, refused):
    table.seat_bots(2, 3)
    sit_and_begin(table, seats=(1,), **DEALT)
    first = ask(table, 1).json
    assert (first["seconds"], seats(table)[1]["unattended"]) == (30, True)
    table.wait(29)
    assert ask(table, 1, claim=first["claim"]).status_code == 202
    if refused:
        table.call("DELETE", "/api/seats/1/claim")
    table.wait(1)
    assert ask(table, 1, claim=first["claim"]).status_code == (409 if refused else 200)
    assert ("stays where it is" if refused else "nobody said no") in warnings(table)[0]["message"]


@pytest.mark.parametrize(
    ("others", "buttons", "succeeds"),
    [("people", True, False), ("people", False, True), ("bots", True, True)],
)
def test_a_claim_succeeds_by_itself_only_where_nobody_could_allow_it(table, others, buttons, succeeds):
    def asked(claim=None):
        return table.do(
            lambda table, now: table.joining.join(1, None, Asker("new", claim), now, None, buttons)
        )

    (table.seat_bots if others == "bots" else table.join)(2, 3)
    sit_and_begin(table, seats=(1,), **DEALT)
    claim = asked().claim
    table.wait(60)
    assert bool(asked(claim).token) == succeeds


def test_a_player_leaves_and_the_bots_seat_needs_a_person_to_go_to(table):
    sit_and_begin(table, **DEALT)
    assert table.call("POST", "/api/seats/2/leave", {"bot": True}, seat=1).status_code == 403
    table.call("POST", "/api/seats/2/leave", {"bot": True}, seat=2)
    assert table.call("GET", "/api/view", seat=2).status_code == 401
    assert table.game["players"][1]["name"] == "Blue bot"
    assert code(table.call("PUT", "/api/seats/2/bot", {"on": False})) == (409, "needs-person")
    table.call("PUT", "/api/seats/2/bot", {"on": False, "name": "Dan"})
    assert seats(table)[2] == {"seat": 2, "name": "Dan"}


def test_a_seat_that_is_left_open_is_asked_about_and_is_free_after_the_game(table):
    table.join(1, 2)
    table.begin(game="scoreboard")
    assert code(table.call("POST", "/api/seats/2/leave", {"bot": True}, seat=2)) == (409, "no-bots")
    table.call("POST", "/api/seats/2/leave", {}, seat=2)
    assert "Blue has left" in table.view()["table"]["problems"]["left"]
    table.post({"do": "finish"})
    assert (list(seats(table)), credited(table)) == ([1], ["Red", "Blue"])


@pytest.mark.parametrize("says_goodbye", [True, False])
@pytest.mark.parametrize(("leaves_in_round", "counts_for"), [(1, "Dan"), (3, "Bo")])
def test_a_game_counts_for_whoever_made_most_of_the_seats_moves(
    table, says_goodbye, leaves_in_round, counts_for
):
    table.tokens[2] = ask(table, 2, name="Bo").json["token"]
    sit_and_begin(table, seats=(1, 3), **DEALT)
    run_until(table, lambda state: state.round == leaves_in_round and state.votes_cast >= 3)
    if says_goodbye:
        table.call("POST", "/api/seats/2/leave", {"bot": True}, seat=2)
    else:
        table.call("PUT", "/api/seats/2/bot", {"on": True})
    table.restart()
    take(table, 2, "Dan", by=1)
    play(table, until=lambda: table.game["phase"] == "over")
    assert credited(table) == ["Red", counts_for, "Yellow"]


def test_names_must_differ_and_be_visible(table):
    ask(table, 1, name="O'Neil")
    assert (
        code(ask(table, 2, name="o’neil"))
        == code(ask(table, 2, name="O'NEIL", phone=False))
        == (409, "name-taken")
    )
    assert ask(table, 2, name="\u200b\u3164").status_code == 400
    ask(table, 3, name="Blue")
    table.press("seat2-free")
    assert [each["name"] for each in seats(table).values()] == ["O'Neil", "Blue 2", "Blue"]


def test_a_pin_locks_a_phones_own_seat_until_it_is_taken_off(table):
    table.join(1, 2)
    token = table.tokens[1]
    assert table.call("PUT", "/api/seats/1/pin", {"pin": "4821"}, seat=2).status_code == 403
    table.call("PUT", "/api/seats/1/pin", {"pin": "4821"}, seat=1)
    assert table.call("GET", "/api/view", secret=token).status_code == 401
    assert table.call("GET", "/api/view", secret=f"{token}-watching").json["you"] is None
    assert table.call("PUT", "/api/seats/1/pin", {"pin": None}, secret=f"{token}-watching").status_code == 403
    table.call("PUT", "/api/seats/1/pin", {"pin": None}, secret=f"{token}.4821")
    assert table.view(1)["you"]["seat"] == 1
    assert table.call("GET", "/api/view", secret=f"{token}-watching").status_code == 401


def test_a_refused_rematch_changes_nothing_and_a_resume_names_whom_it_would_displace(table):
    sit_and_begin(table, **DEALT)
    table.call("DELETE", "/api/games/live")
    table.call("DELETE", "/api/seats/2")
    table.call("DELETE", "/api/seats/3")
    ask(table, 2, name="Ann")
    table.begin(game="scoreboard")
    before = table.view_bytes()
    with pytest.raises(Refusal, match="takes 3 to 6"):
        table.do(lambda table, _: table.lifecycle.rematch(1, abandon=True))
    assert table.view_bytes() == before
    ask(table, 5, name="Eve")
    assert table.table.lifecycle.displaced(1) == ["Ann", "Eve"]


@pytest.mark.parametrize(
    ("method", "change", "body"),
    [("PUT", "bot", {"on": True}), ("POST", "leave", {"bot": True}), ("PUT", "pin", {"pin": "4821"})],
)
def test_a_claim_outlasts_a_change_to_its_seat_and_is_good_only_once(table, method, change, body):
    sit_and_begin(table, **DEALT)
    claim = ask(table, 2).json["claim"]
    assert table.call(method, f"/api/seats/2/{change}", body, seat=2).status_code == 200
    assert ask(table, 2, claim=claim).status_code == 202
    table.call("POST", "/api/seats/2/claim", seat=1)
    assert ask(table, 2, claim=claim).status_code == 200
    assert code(ask(table, 2, claim=claim)) == (409, "no-claim")


def begin_with(table, *names, **settings):
    """None is a bot."""
    for seat, name in enumerate(names, 1):
        table.tokens[seat] = ask(table, seat, name=name, bot=not name).json.get("token")
    table.begin(**(settings or DEALT))


def leave(table, seat, bot=True):
    assert table.call("POST", f"/api/seats/{seat}/leave", {"bot": bot}, seat=seat).status_code == 200


def stand_in(table, seat, on=True, **more):
    assert table.call("PUT", f"/api/seats/{seat}/bot", {"on": on, **more}).status_code == 200


@pytest.mark.parametrize("gone", ["to a bot", "to nobody", "for a while", "to another seat"])
def test_a_resumed_game_has_its_seats_as_they_were_when_it_was_put_away(table, gone):
    begin_with(table, "Ann", None, "Cy")
    play(table, until=lambda: table.game["round"] == 2)
    if gone == "for a while":
        stand_in(table, 3)
    else:
        leave(table, 3, bot=gone != "to nobody")
    if gone == "to another seat":
        take(table, 2, "Cy", by=1)
    before = seats(table)
    before[3].pop("phone", None)
    table.call("DELETE", "/api/games/live")
    table.call("DELETE", "/api/seats/3")
    table.restart()
    table.call("POST", "/api/games/1/resume")
    assert seats(table) == before


def test_what_became_of_a_seat_since_is_not_brought_into_a_resumed_game(table):
    begin_with(table, "Ann", None, "Cy")
    before = seats(table)
    table.call("DELETE", "/api/games/live")
    stand_in(table, 1)
    stand_in(table, 2, on=False, name="Dan")
    assert table.table.lifecycle.displaced(1) == ["Dan"]
    table.call("POST", "/api/games/1/resume")
    assert seats(table) == before
    table.begin(**DEALT, abandon=True)
    leave(table, 3, bot=False)
    table.call("POST", "/api/games/1/resume", {"abandon": True})
    assert seats(table)[3] == {"seat": 3, "name": "Cy"}


def test_a_rematch_at_an_empty_table_seats_nobody_twice(table):
    begin_with(table, "Ann", None, "Cy", lots="dealt")
    run_until(table, lambda state: state.votes_cast >= 3)
    leave(table, 3)
    take(table, 2, "Cy", by=1)
    table.call("DELETE", "/api/games/live")
    for seat in (1, 2, 3):
        table.call("DELETE", f"/api/seats/{seat}")
    table.call("POST", "/api/games/1/rematch")
    assert [each["name"] for each in seats(table).values()] == ["Ann", "Cy", "Yellow bot"]


def entrants(table):
    players = table.call("GET", "/api/games").json["games"][0]["players"]
    return [(each["name"], each.get("bot", False)) for each in players]


@pytest.mark.parametrize("others_move", [False, True])
def test_a_seat_that_only_a_bot_played_counts_for_a_bot(table, others_move):
    begin_with(table, "Ann", None, None, **DEALT, overseer=1)
    take(table, 3, "Zed", by=1)
    if others_move:
        post(table, table.table.lifecycle.match.game.private(table.table.lifecycle.match.state, 1).moves[0])
    leave(table, 3)
    take(table, 2, "Zed", by=1)
    expected = [("Ann", False), ("Zed", False), ("Yellow bot", True)]
    assert entrants(table) == expected
    play(table, until=lambda: table.game["phase"] == "over")
    assert entrants(table) == expected


def test_sitting_in_a_bots_seat_after_its_last_move_earns_nothing(table):
    begin_with(table, "Ann", "Bo", None)
    play(table, until=lambda: (table.game["round"], table.game["phase"]) == (3, "pick"))
    table.wait(5)
    take(table, 3, "Zed", by=1)
    play(table, until=lambda: table.game["phase"] == "over")
    assert entrants(table)[2] == ("Yellow bot", True)


@pytest.mark.parametrize("phone", [True, False])
def test_a_game_that_a_stand_in_plays_from_the_start_is_a_bots_but_the_seat_is_not(table, phone):
    table.tokens[3] = ask(table, 3, name="Cy", phone=phone).json.get("token")
    stand_in(table, 3)
    begin_with(table, "Ann", "Bo")
    before = seats(table)
    table.begin(**DEALT, abandon=True)
    play(table, until=lambda: table.game["phase"] == "over")
    assert entrants(table)[2] == ("Yellow bot", True)
    assert "Cy" not in table.call("GET", "/api/leagues").text
    table.call("POST", "/api/games/1/resume")
    assert seats(table) == before
    assert not phone or table.view(3)["you"]["hand"]


def test_a_bot_that_is_given_a_leavers_seat_later_does_not_keep_their_name(table):
    begin_with(table, "Ann", "Bo", "Cy")
    leave(table, 3, bot=False)
    stand_in(table, 3)
    table.begin(**DEALT, abandon=True)
    assert (seats(table)[3]["name"], entrants(table)[2]) == ("Yellow bot", ("Yellow bot", True))


def finish_without_cy(table):
    begin_with(table, "Ann", "Bo", "Cy", game="scoreboard")
    table.post({"do": "score", "player": 1, "track": "vp", "by": 3})
    leave(table, 3, bot=False)
    before = seats(table)
    table.post({"do": "finish"})
    return before


def test_an_ending_can_be_undone_though_a_player_had_left(table):
    before = finish_without_cy(table)
    table.restart()
    assert table.view()["table"]["can_undo"]
    table.post({"do": "undo", "confirm": True})
    assert seats(table) == before
    table.post({"do": "redo"})
    assert (list(seats(table)), credited(table)) == ([1, 2], ["Ann", "Bo", "Cy"])
    table.call("POST", "/api/games/again")
    assert [each["name"] for each in table.game["players"]] == ["Ann", "Bo"]


def test_a_leavers_seat_comes_back_under_a_name_that_is_free(table):
    finish_without_cy(table)
    ask(table, 4, name="Cy")
    table.post({"do": "undo", "confirm": True})
    assert [each["name"] for each in seats(table).values()] == ["Ann", "Bo", "Cy 2", "Cy"]


def test_a_newcomer_in_a_leavers_seat_makes_the_ending_final(table):
    finish_without_cy(table)
    assert ask(table, 3, name="Dan").status_code == 200
    assert code(table.call("POST", "/api/moves", {"move": {"do": "undo"}})) == (409, "seats-changed")
