"""What the LEDs tell a table that has no screen."""

from companion.games.lights import AMBER, BLACK, GOLD, KEY_COLORS, SEAT_COLORS, WHITE, dim
from companion.language.catalogue import words
from tests.games.processing.playing import ready_to_vote, vote, votes
from tests.support.processing import lot, run_until, sit_and_begin

PROCESS, PROBE, FREE = KEY_COLORS.values()


OPEN = dim(WHITE, 0.08)


def test_the_slot_for_the_next_lot_blinks(table):
    sit_and_begin(table)
    table.scan("L01")
    assert table.watch("slot-b") == [{WHITE, BLACK}] * 8
    assert table.is_dark("slot-c")


def test_a_row_shows_its_place_on_the_belt_and_groups_its_votes_by_fate(table):
    ready_to_vote(table, lot(1, spaces=5, printed=["free"]))
    vote(table, 1, "a", "probe")
    vote(table, 2, "a", "process")
    table.wait(1)
    assert table.lights("slot-a") == [WHITE, PROCESS, PROBE, FREE, OPEN, OPEN, BLACK, BLACK]
    vote(table, 3, "b", "free")
    table.scan("L05")
    assert [table.lights(f"slot-{slot}")[0] for slot in "abcde"] == [WHITE, AMBER, BLACK, BLACK, BLACK]


def test_the_seat_on_turn_blinks_and_the_fate_lights_show_what_it_can_vote(table):
    ready_to_vote(table)
    for number in (5, 6, 7):
        for seat, fate in ((1, "free"), (2, "probe"), (3, "probe")):
            vote(table, seat, "dea"[number - 5], fate)
        table.scan(f"L0{number}")
    table.wait(3)
    assert table.lights("fates") == [PROCESS, PROBE, BLACK]
    assert table.lights("seat1")[1:] == [PROCESS] * 3 + [PROBE] * 3 + [BLACK] * 3
    assert [len(table.watch(f"seat{seat}")[0]) for seat in (1, 2, 3)] == [2, 1, 1]


def test_a_tallied_lots_row_says_where_it_goes(table):
    ready_to_vote(table, lot(4, spaces=1))
    vote(table, 1, "d", "probe")
    table.wait(5)
    assert table.watch("slot-d")[1:] == [{PROBE, dim(PROBE)}] * 7
    assert words(table.view()["details"]["tallies"][0]["text"]) == "Lot 4 (D) is probed."


def test_a_tied_lot_goes_under_the_deck(table):
    ready_to_vote(table, lot(4, spaces=2))
    vote(table, 1, "d", "probe")
    vote(table, 2, "d", "free")
    assert table.watch("slot-d")[0] >= {PROCESS, PROBE, FREE}
    table.wait(2)
    assert table.is_dark("slot-d")
    assert "under the deck, face up" in words(table.view()["details"]["tallies"][0]["text"])


def test_before_a_sixth_lot_the_table_is_told_which_must_leave(table):
    ready_to_vote(table)
    for seat in (1, 2, 3):
        vote(table, seat, "a", "free")
    table.scan("L05")
    for seat in (1, 2, 3):
        vote(table, seat, "b", "free")
    assert "Lot 1 leaves slot A: it is freed" in words(table.view()["details"]["advice"])
    assert table.watch("slot-a")[1] == {FREE, dim(FREE)}


def test_the_row_shows_a_doubled_vote_before_it_is_made(table):
    ready_to_vote(table)
    table.press("doubler", "slot-a")
    assert [WHITE in colors for colors in table.watch("slot-a")[1:4]] == [True, True, False]
    table.press("seat1-free")
    assert votes(table)[0]["doubled"]


def test_players_on_one_pixel_take_turns_and_a_score_past_the_end_laps(table):
    sit_and_begin(table)
    table.post({"do": "adjust", "player": 1, "vp": 63, "reason": "A test"})
    table.wait(2)
    track = table.watch("vp", 2)
    assert track[0] == {SEAT_COLORS[2], SEAT_COLORS[3]}
    assert track[3] == {SEAT_COLORS[1], dim(SEAT_COLORS[1])}
    assert track[59] == {BLACK}


def test_the_winners_seat_sparkles(table):
    sit_and_begin(table, deck="starter")
    run_until(table, lambda state: state.phase == "over")
    table.wait(60)
    golden = [seat for seat in (1, 2, 3) if GOLD in table.watch(f"seat{seat}")[1]]
    assert (
        golden == [player["seat"] for player in table.game["players"] if player["outcome"] == "winner"] != []
    )
