import pytest

from companion.table.input.repeats import RepeatFilter


@pytest.mark.parametrize("seconds", [0.05, 1.0])
def test_two_cards_that_are_reported_in_turn_are_two_scans(seconds):
    repeats = RepeatFilter()
    assert [at for at in range(40) if repeats.is_new("AB"[at % 2], at * seconds)] == [0, 1]


def test_a_card_counts_again_once_it_has_been_away():
    repeats = RepeatFilter()
    seen = [("A", 0), ("A", 1.6), ("B", 2), ("B", 3), ("B", 4), ("A", 4.5)]
    assert [repeats.is_new(tag, now) for tag, now in seen] == [True, True, True, False, False, True]
