"""Buttons, lights, undo and resuming."""

import pytest

from companion.errors import Refusal
from companion.games.lights import BLACK, GOLD, KEY_COLORS, RED, WHITE
from tests.games.rat_race.playing import SEATS, details, play_until, player, start, step, undo

HOLD = 1.6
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
    assert [(each["seat"], each["key"], each["label"]) for each in details(table)["buttons"]] == [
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
    assert "press Free to draw a Job" in table.notice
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
        judged = player(table, seat)
        rating, colors = judged["fate_rating"], OUTCOME_COLORS[judged["outcome"]]
        shown = [colors] * rating + [{BLACK}] * (3 - rating)
        assert table.watch("fates", 2) == table.watch(f"slot-{slot}", 2)[5:] == shown
        assert table.watch(f"seat{seat}", 2)[1:] == [colors] * 9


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
