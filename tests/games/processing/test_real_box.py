"""Evening after evening with one real box. `BOXES=500 pytest` tries more of them."""

import os
import random

import pytest

from tests.games.processing.real_box import Owner


@pytest.mark.parametrize("seed", range(int(os.environ.get("BOXES", "8"))))
def test_no_card_is_scored_by_another_face_and_none_is_asked_for_twice(table, seed):
    owner = Owner(table, random.Random(seed))
    for _ in range(6):
        owner.play_an_evening()
    assert owner.known()
