"""A short walk. For long ones: CARELESS_SEEDS="1 2 3" CARELESS_STEPS=150 pytest -s this file."""

import os

import pytest

from tests.browser.careless.gestures import walk


@pytest.fixture
def server(serve, seed):
    return serve(seed=seed)


@pytest.mark.parametrize("seed", [int(each) for each in os.environ.get("CARELESS_SEEDS", "1").split()])
def test_a_table_of_careless_people_gets_through_all_three_games(screens, server, seed):
    done = walk(screens, server, seed, steps=int(os.environ.get("CARELESS_STEPS", "12")))
    print(dict(done))
    # Or the checks had nothing to look at.
    assert done["moves by tap"] and done["own secrets seen"]
