import pytest

from companion.names import fold_name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("O'Neil", "O’Neil"),
        ("o´neil", "O'NEIL"),
        ("Groß Rot", "GROSSROT"),
        ("Zoë", "Zoe\u0308\u200b"),
        ("", "\u3164"),
    ],
)
def test_names_that_read_alike_are_one(one, other):
    assert fold_name(one) == fold_name(other)


def test_an_accent_makes_another_name():
    assert fold_name("Zoë") != fold_name("Zoe")
