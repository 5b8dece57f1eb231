import pytest

from companion.table.input.debounce import Debouncer
from companion.table.input.repeats import RepeatFilter


def events(*edges, until=3000, kinds=("down", "up", "long")):
    """`edges` are the milliseconds at which the contact closes, opens, closes and so on."""
    debouncer, seen = Debouncer(), []
    for index, at in enumerate((*edges, until)):
        seen += debouncer.due(at / 1000)
        debouncer.edge("undo", index % 2 == 0, at / 1000)
    return [(kind, round(at * 1000)) for _, kind, at in seen if kind in kinds]


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        ((0, 3, 7, 200), [("down", 12), ("up", 230)]),
        ((0, 1000, 1004, 1012, 1020, 1022), [("down", 5), ("up", 1052)]),
        ((0, 60, 150, 210), [("down", 5), ("up", 90), ("down", 155), ("up", 240)]),
        ((0, 500, 510, 900), [("down", 5), ("up", 930)]),
        ((100, 101), []),
        ((0, 700, 710, 2000), [("down", 5), ("long", 1505), ("up", 2030)]),
        ((0, 1490), [("down", 5), ("up", 1520)]),
    ],
)
def test_bounces_are_not_presses(edges, expected):
    assert events(*edges) == expected


def test_a_held_button_repeats_until_it_is_taken_to_be_stuck():
    seen = events(0, until=100_000, kinds=("repeat", "stuck"))
    assert seen[:2] == [("repeat", 505), ("repeat", 655)]
    assert seen[-1] == ("stuck", 45_005)


@pytest.mark.parametrize("gap", [0.065, 1.0])
def test_a_card_left_on_the_reader_is_one_scan(gap):
    repeats = RepeatFilter()
    times = [frame * gap for frame in range(int(5 / gap) + 1)]
    assert [at for at in (*times, 7.0) if repeats.is_new("L01", at)] == [0, 7.0]
