import pytest

from companion.tags import find_tag, normalise_tag

SPELLINGS = [
    ("0012345678", "0A00BC614E"),
    ("12345678", "0A00BC614E"),
    ("12345678", "0012345678"),
    ("036000291452", "0036000291452"),
    ("4A12B07", "04A12B07"),
    ("0x8a4cb512", "8A 4C B5 12"),
    ("2320282898", "8A4CB512"),
    ("0313871498", "8A4CB512"),
]


@pytest.mark.parametrize(("one", "other"), [*SPELLINGS, *(pair[::-1] for pair in SPELLINGS)])
def test_another_spelling_finds_the_card(one, other):
    stored = normalise_tag(other)

    assert find_tag(normalise_tag(one), {"L01": "L01", "0B00AA0000": "L01", stored: "L02"}) == stored


def test_an_exact_match_wins():
    assert find_tag("0012345678", {"12345678": "L01", "0012345678": "L02"}) == "0012345678"


def test_a_spelling_that_fits_two_cards_fits_neither():
    assert find_tag("0012345678", {"0A00BC614E": "L01", "0B00BC614E": "L02"}) is None
    assert find_tag("0012345678", {"0A00BC614E": "L01", "12345678": "L01"}) == "0A00BC614E"


@pytest.mark.parametrize(
    ("one", "other"), [("0A00BC614E", "0B00BC614E"), ("0000000016", "0000000010"), ("A01", "0A01")]
)
def test_other_codes_are_other_cards(one, other):
    assert find_tag(one, [other]) is None
    assert find_tag(other, [one]) is None
