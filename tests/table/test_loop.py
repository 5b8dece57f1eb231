import threading

import pytest

from companion.errors import Unavailable
from companion.table import loop as looping
from tests.stress.served import PATIENCE, wait_until


def test_callers_of_a_stuck_table_are_told_truly_whether_their_work_will_count(table, monkeypatch):
    monkeypatch.setattr(looping, "_SLOW_DISK_SECONDS", 0.01)
    loop, release, done = looping.Loop(table.table), threading.Event(), []
    loop.start()
    try:
        begun = loop.ask(lambda *_: release.wait(PATIENCE) and done.append("begun"))
        wait_until(begun.running)
        queued = loop.ask(lambda *_: done.append("queued"))
        monkeypatch.setattr(looping, "PATIENCE_SECONDS", 0)
        assert "will count" in begun.exception(PATIENCE).message
        assert "was not done" in queued.exception(PATIENCE).message
    finally:
        monkeypatch.undo()
        release.set()
        loop.stop()
    assert done == ["begun"]
    with pytest.raises(Unavailable, match="stopping"):
        loop.ask(lambda *_: None)


def test_screens_do_not_warn_of_a_device_that_was_never_fitted(table):
    table.loop.device_status("reader", "There is none.", unfitted=True)
    table.loop.device_status("leds", "They have failed.")
    table.wait(0)
    view = table.view()["table"]
    assert (view["faults"], list(view["problems"])) == (["They have failed."], ["reader", "leds"])
