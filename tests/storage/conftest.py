import threading

import pytest

from companion.storage import guarded, rebuild
from tests.stress.flips import everything
from tests.stress.served import wait_until
from tests.support.stores import fill, running, spare_is_in_step


@pytest.fixture(autouse=True)
def quick_steps(monkeypatch):
    monkeypatch.setattr(guarded, "STEP_SECONDS", 0.01)
    monkeypatch.setattr(guarded, "CLOSING_SECONDS", 30)


@pytest.fixture
def saved(tmp_path):
    """A folder that was shut down cleanly, and all that it holds."""
    with running(tmp_path / "data") as store:
        fill(store)
        wait_until(lambda: spare_is_in_step(store))
        return store.data_dir, everything(store)


@pytest.fixture
def slow_mending(monkeypatch):
    """Holds a rebuild after it has read the old files, as a long history would."""
    begun, may_end, copy_rows = threading.Event(), threading.Event(), rebuild.rebuild

    def held(*arguments):
        outcome = copy_rows(*arguments)
        begun.set()
        assert may_end.wait(30)
        return outcome

    monkeypatch.setattr(rebuild, "rebuild", held)
    yield begun, may_end
    may_end.set()
