"""Buttons, lights, undo and resuming."""

import pytest

from companion.errors import Refusal
from companion.games.lights import BLACK, GOLD, KEY_COLORS, RED, WHITE
from companion.language.catalogue import words
from tests.games.rat_race.playing import SEATS, details, play_until, player, start, step, undo

HOLD = 1.6
CEREMONY = 8
OUTCOME_COLORS = {"fate": {RED, BLACK}, "mild": {WHITE}, "maximum": {KEY_COLORS["free"], GOLD}}


def gold(table, slot):
    return table.lights(f"slot-{slot}")[1:].count(GOLD)


def lit_keys(table, seat):
    lights = table.lights(f"seat{seat}")
    return [key for key, color in zip(KEY_COLORS, lights[1::3], strict=True) if color != BLACK]


def test_a_whole_game_takes_forty_presses_and_no_phone(table):
    start(table, phones=())
    presses = []
    for worker, alien, audience, spends, applause in [
        (2, 3, 4, ["free", "free", "free"], "free"),
        (3, 4, 2, ["process", "free", "process"], "probe"),
        (4, 2, 3, ["process", "process", "free"], "free"),
    ]:
        for spend in spends:
            presses += [f"seat{worker}-free", f"seat{alien}-free", f"seat1-{spend}"]
        presses += [f"seat{audience}-{applause}", f"seat{alien}-probe"]
    holds = [f"seat{seat}-probe" for seat in (1, 3, 1, 4, 1, 2, 1)]

    table.press(*presses)
    assert [gold(table, slot) for slot in "abcde"] == [4, 1, 2, 2, 2]
    table.press(*holds, seconds=HOLD)
    table.wait(CEREMONY)

    assert len(presses + holds) == 40
    assert table.game["phase"] == "over"
    assert [each["security"] for each in table.game["players"]] == [2, 4, 1, 2]
    assert [ending["suggestion"] for ending in details(table)["endings"]] == ["", "", "", None]
    for seat in SEATS:
        assert table.watch(f"seat{seat}", 2)[1] == OUTCOME_COLORS[player(table, seat)["outcome"]]


def test_the_buttons_that_do_something_are_lit_and_named(table):
    start(table)
    assert [lit_keys(table, seat) for seat in SEATS] == [[], ["free"], [], []]
    play_until(table, "defend")

    assert [lit_keys(table, seat) for seat in SEATS] == [["process", "free"], [], [], ["probe"]]
    assert [(each["seat"], each["key"], words(each["label"])) for each in details(table)["buttons"]] == [
        (1, "free", "Spend a token"),
        (1, "process", "Spend nothing"),
        (4, "probe", "Applaud Yellow"),
    ]
    assert table.lights("fates") == [WHITE, BLACK, BLACK]


def test_a_press_that_means_nothing_says_what_would(table):
    start(table)
    table.press("seat3-free")
    assert "Waiting for Blue to draw a Job" in table.notice
    table.press("seat2-probe")
    assert "“Draw a Job” (press Free)" in table.notice
    table.press("slot-a", "doubler")
    assert table.record == []


@pytest.mark.parametrize("schemas", ["dealt", "audience"])
def test_a_double_tap_never_makes_two_steps(table, schemas):
    start(table, schemas=schemas)
    while table.game["phase"] != "fate":
        due = details(table)["buttons"][0]
        button = f"seat{due['seat']}-{due['key']}"
        table.press(button)
        record = table.record
        table.press(button)
        assert table.record == record


def test_the_ending_is_lit_one_person_at_a_time(table):
    start(table)
    play_until(table, "fate")
    table.press("seat1-probe")
    assert "long press" in table.notice
    assert details(table)["endings"] == []

    for seat, slot in [(2, "a"), (3, "b"), (4, "c"), (1, "d")]:
        assert table.lights(f"slot-{slot}")[5:] == [BLACK] * 3
        table.press("seat1-probe", seconds=HOLD)
        table.wait(CEREMONY)
        judged = player(table, seat)
        rating, colors = judged["fate_rating"], OUTCOME_COLORS[judged["outcome"]]
        shown = [colors] * rating + [{BLACK}] * (3 - rating)
        assert table.watch("fates", 2) == table.watch(f"slot-{slot}", 2)[5:] == shown
        assert table.watch(f"seat{seat}", 2)[1:] == [colors] * 9


def test_each_fate_is_turned_over_before_the_lights_tell_its_outcome(table):
    def beat():
        return (table.view()["table"]["beat"] or {}).get("name")

    start(table)
    play_until(table, "fate")
    for seat in (2, 3, 4, 1):
        step(table)
        assert (beat(), table.watch("fates", 0.5)) == ("face-down", [{WHITE, BLACK}] * 3)
        table.wait(2)
        assert (beat(), table.lights("fates").count(RED)) == ("face-up", player(table, seat)["fate_rating"])
        assert table.is_dark("vp")
        table.wait(1.1)
        assert (beat(), table.watch("vp", 2)[0]) == (
            "verdict",
            OUTCOME_COLORS[player(table, seat)["outcome"]],
        )
    table.press("seat2-free")
    assert beat() is None


def test_the_workers_real_job_outlasts_an_undo_and_leaves_the_prompt_alone(table):
    start(table)
    step(table)
    prompt = table.view()["prompt"]
    table.post({"do": "name-job", "seat": 2, "text": " Night\n porter "}, 2)
    assert table.view()["prompt"] == prompt
    undo(table)
    assert details(table)["real_jobs"] == {"2": "Night porter"}
    with pytest.raises(Refusal, match="Only a Worker"):
        table.post({"do": "name-job", "seat": 1, "text": "Spy"}, 1)
    with pytest.raises(Refusal, match="at most 60"):
        table.post({"do": "name-job", "seat": 2, "text": "x" * 61}, 2)


def test_guests_applaud_from_the_start_or_later_and_change_nothing(table):
    start(table, phones=(*SEATS, 5))
    table.join(6)
    play_until(table, "defend")
    before = table.game, table.view()["prompt"]

    table.press("seat5-free")
    table.post({"do": "cheer", "guest": 6}, 6)

    assert (table.game, table.view()["prompt"]) == before
    assert (details(table)["cheers"], details(table)["cheered_by"]) == (2, 6)
    with pytest.raises(Refusal, match="Only a guest"):
        table.post({"do": "cheer", "guest": 4}, 4)
    undo(table)
    assert (table.game["phase"], details(table)["cheers"]) == ("schema", 2)
    play_until(table, "over")
    assert [each["seat"] for each in table.call("GET", "/api/games").json["games"][0]["result"]] == [
        2,
        3,
        4,
        1,
    ]


def test_any_of_those_seated_may_be_the_guests(table):
    start(table, phones=range(1, 7), liaison=6, order=[5, 1, 3])
    assert details(table)["order"] == [5, 1, 3, 6]
    assert table.view(2)["moves"] == [{"do": "cheer", "guest": 2}]


@pytest.mark.parametrize("path", ["again", "1/rematch"])
@pytest.mark.parametrize(
    ("settings", "leaving", "order"),
    [
        ({"liaison": 1, "order": [3, 4, 5]}, None, [1, 4, 5, 3]),
        ({"liaison": 4}, None, [2, 3, 4, 1]),
        ({"liaison": 1, "order": [3, 4, 5]}, 4, [1, 3, 5, 2]),
    ],
)
def test_the_next_game_has_the_same_four_and_the_next_liaison(table, path, settings, leaving, order):
    start(table, phones=range(1, 6), **settings)
    table.call("DELETE", "/api/games/live")
    if leaving:
        table.call("DELETE", f"/api/seats/{leaving}")
    table.call("POST", f"/api/games/{path}")
    assert details(table)["order"] == order


def test_the_audience_leafs_through_schemas_with_buttons(table):
    start(table, schemas="audience")
    table.press("seat2-free", "seat4-probe", "seat4-probe")
    leafed_to = details(table)["leafed_to"]
    table.press("seat4-free")
    assert details(table)["review"]["scene"]["schema"] == leafed_to
    assert leafed_to["id"] == "schema-furniture"

    table.press("seat1-free", "seat2-free", "seat4-process")
    assert table.record[-1] == {"do": "invent", "seat": 4, "text": ""}


def test_every_step_can_be_undone_and_deals_the_same_card_again(table):
    start(table)
    while table.game["phase"] != "over":
        before = table.game, details(table)
        step(table, spend=bool(player(table, 1)["tokens"]))
        after = table.game, details(table)
        undo(table, confirm=before[0]["phase"] == "fate")
        assert (table.game, details(table)) == before
        assert table.notice.startswith("Undone")
        step(table, spend=bool(player(table, 1)["tokens"]))
        assert (table.game, details(table)) == after


def test_undo_gives_the_audiences_token_back(table):
    start(table)
    play_until(table, "suggest")
    table.press("seat4-free", "undo")

    assert (table.game["phase"], player(table, 2)["tokens"]) == ("suggest", 0)
    assert len(table.view(4)["moves"]) == 2


def test_undoing_a_fate_must_be_confirmed(table):
    start(table)
    play_until(table, "fate")
    step(table)
    with pytest.raises(Refusal, match="reveal"):
        undo(table)

    table.press("undo", seconds=HOLD)
    assert player(table, 2)["fate_rating"] is None


def test_a_game_resumes_from_any_step(table):
    def views():
        return [[table.view(seat)[key] for key in ("game", "details", "you", "moves")] for seat in SEATS]

    start(table)
    while table.game["phase"] != "over":
        step(table, texts={3: "More soup"})
        before = views()
        table.restart()
        assert views() == before
