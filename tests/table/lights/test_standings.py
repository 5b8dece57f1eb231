import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.config import Config, Leds
from companion.config_file import convert_config
from companion.errors import Malformed
from companion.games.lights import BLACK, GOLD, SEAT_COLORS, Scene, dim
from companion.table.lights.preview import preview
from companion.table.lights.scenes import Lights
from tests.support.processing import run_until, sit_and_begin
from tests.support.scenario import Scenario


def painted(leds, *scenes):
    """The colours at a time, the scenes having been shown ten seconds apart, the last at time 0."""
    painters = []
    lights = Lights(leds, painters.append)
    for number, scene in enumerate(scenes, 1 - len(scenes)):
        lights.update(scene, (), 10.0 * number)
    return lambda now=0.0: list(zip(*[iter(painters[-1](now)[0])] * 3, strict=True))


def scores(*points, **more):
    return Scene({}, {"vp": dict(enumerate(points, 1))}, **more)


def picture(colors, pixel):
    return ["".join(".#"[colors[pixel(x, y)] != BLACK] for x in range(32)) for y in range(8)]


def snaking(x, y):
    return 8 * x + (7 - y if x % 2 else y)


@pytest.mark.parametrize(("count", "show"), [(1, "track"), (30, "track"), (60, "lanes"), (256, "digits")])
def test_a_layout_is_proposed_for_any_number_of_leds(count, show):
    assert Leds(count=count).board.show == show


def test_the_strip_is_shared_among_those_who_play_and_the_leader_is_brightest():
    colors = painted(Leds(count=60), scores(3, 7, 0))()

    assert colors[1:20] == [dim(SEAT_COLORS[1])] * 3 + [BLACK] * 16
    assert colors[21:30] == [SEAT_COLORS[2]] * 7 + [GOLD, BLACK]
    assert colors[41:] == [BLACK] * 19


def test_bars_count_up():
    at = painted(Leds(count=60), scores(0, 0, 0), scores(0, 12, 0))

    lengths = [at(tenth / 10).count(SEAT_COLORS[2]) for tenth in range(15)]
    assert lengths == sorted(lengths)
    assert len(set(lengths)) > 6
    assert lengths[-1] == 12


def test_no_bar_is_lit_while_every_score_is_below_zero():
    def lit(first, second):
        scene = Scene({}, {"vp": {1: first, 2: second}, "mad": {1: first, 2: second}})
        return painted(Leds(count=60), scene)()

    assert lit(-2, -2) == lit(0, 0)
    assert lit(-2, -5) == lit(0, -5)


@pytest.mark.parametrize("show", ["lanes", "track", "digits"])
def test_a_scene_can_be_painted_for_a_time_just_before_it_began(show):
    """The LED thread reads the clock, and the table may give it a new scene before it paints."""
    at = painted(Leds(count=256, show=show), scores(3, 7))

    assert at(-0.001) == at(0.0)


def test_the_lowest_score_leads_when_the_game_says_so():
    colors = painted(Leds(count=60), scores(-40, 9000, spans={"vp": (-40, 9000)}, leaders=(1,)))()

    assert colors[1] == GOLD
    assert colors[31:58] == [dim(SEAT_COLORS[2])] * 27


@pytest.mark.parametrize(
    ("wiring", "pixel"),
    [
        ({}, snaking),
        ({"reverse": True, "upside_down": True}, lambda x, y: snaking(31 - x, 7 - y)),
        ({"by_rows": True}, lambda x, y: 32 * y + x),
    ],
)
def test_a_panel_shows_each_score_and_crowns_the_leader(wiring, pixel):
    assert picture(painted(Leds(count=256, **wiring), scores(17, 23, 9, -4))(), pixel) == [
        "........#######.................",
        "................................",
        ".#..###.###.###...###.......#.#.",
        "##....#...#...#...#.#.......#.#.",
        ".#....#.###.###...###...###.###.",
        ".#....#.#.....#.....#.........#.",
        "###...#.###.###...###.........#.",
        "................................",
    ]


def test_scores_that_do_not_fit_take_turns():
    at = painted(Leds(count=256), scores(10, 20, 30, 40, 50, 50))

    shown = [{seat for seat, color in SEAT_COLORS.items() if color in at(now)} for now in (0.1, 3.1, 6.1)]
    assert shown == [{1, 2, 3}, {4, 5, 6}, {1, 2, 3}]


@settings(max_examples=150)
@given(
    st.one_of(
        st.builds(
            Leds, count=st.integers(1, 300), show=st.sampled_from(["lanes", "track"]), reverse=st.booleans()
        ),
        st.builds(
            Leds, count=st.sampled_from([128, 256, 512]), show=st.just("digits"), by_rows=st.booleans()
        ),
    ),
    st.lists(st.integers(-(10**7), 10**7) | st.integers(0, 50), min_size=1, max_size=6),
    st.booleans(),
)
def test_any_scores_stay_on_any_board(leds, points, over):
    at = painted(leds, scores(*[0] * len(points)), scores(*points, winners=(1,) * over))

    assert [len(at(now)) for now in (0.0, 0.5, 5.0)] == [leds.count] * 3


@pytest.mark.parametrize("show", ["lanes", "track", "digits"])
def test_the_winner_of_a_whole_game_takes_over_the_lights(tmp_path, show):
    table = Scenario(tmp_path, Config(table_code="TESTCODE", leds=Leds(count=256, show=show)))
    sit_and_begin(table)
    run_until(table, lambda state: state.phase == "over")
    table.wait(120)
    winner, *_ = [each["seat"] for each in table.game["players"] if each["outcome"] == "winner"]
    frames = [table.painter(table.now + step * 0.15)[0] for step in range(40)]
    table.close()

    hues = {bytes(dim(SEAT_COLORS[winner], share)) for share in (0.5, 1)}
    moving = [at for at in range(0, 768, 3) if len({each[at : at + 3] for each in frames}) > 1]
    assert sum(any(each[at : at + 3] in hues for each in frames) for at in moving) >= 60


def test_the_preview_is_a_whole_frame_at_each_moment():
    shown = preview(Leds(count=256), 4)

    assert sorted(led for row in shown.rows for led in row) == list(range(256))
    assert {len(frame) for frame in shown.frames} == {6 * 256}
    assert len(set(shown.frames)) > 10


@pytest.mark.parametrize(
    ("leds", "words"),
    [
        ({"show": "lanes"}, "how many LEDs"),
        ({"count": 60, "show": "digits"}, "8 LEDs high"),
        ({"count": 60, "segments": {"vp": {"first": 0, "count": 9}}}, "both count and segments"),
        ({"count": 0}, "from 1 to 2000"),
    ],
)
def test_a_layout_that_cannot_be_is_refused(leds, words):
    with pytest.raises(Malformed, match=words):
        convert_config({"leds": leds})
