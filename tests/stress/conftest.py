import random
import shutil
from functools import partial

import pytest

from companion.cli.games import GAMES
from companion.storage.guarded import GuardedStore
from tests.stress import cuts
from tests.stress.served import Served


@pytest.fixture(scope="session")
def evening(tmp_path_factory):
    """The folder of a table that was killed with one game finished and another in progress."""
    return cuts.play_evening(tmp_path_factory.mktemp("evening"), 1, random.Random(1))


@pytest.fixture
def data(evening, tmp_path):
    return shutil.copytree(evening.data, tmp_path / "data")


@pytest.fixture
def rigged(tmp_path):
    """A real server that is not yet started, on the `data` folder if the test has one."""
    with Served(tmp_path) as served:
        yield served


@pytest.fixture
def open_store():
    return partial(GuardedStore, games=GAMES)


@pytest.fixture
def files():
    return lambda folder: {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
