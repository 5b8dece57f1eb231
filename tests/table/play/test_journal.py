"""What is written, and what is read back."""

import pytest

from companion.errors import Refusal
from companion.storage import store as stored
from companion.storage.schema import Change
from tests.support.processing import sit_and_begin


def flip(table, *cards, **more):
    for card in cards:
        table.post({"do": "flip", "card": card}, **more)


def belt(table):
    return [each["card"] for each in table.game["belt"]]


def test_every_write_is_synced(table):
    """Whether the system is really asked to is for tests/stress, which needs strace."""
    full = 2
    assert table.table.store._connection.execute("PRAGMA synchronous").fetchone() == (full,)


def test_a_move_that_was_not_written_is_not_made(table, monkeypatch):
    def fail(*_):
        raise Refusal("disk", "The disk said no.")

    sit_and_begin(table)
    with monkeypatch.context() as patch, pytest.raises(Refusal):
        patch.setattr(table.table.store, "write", fail)
        flip(table, "L01", id="first")
    assert table.record == []
    flip(table, "L01", id="first")
    assert belt(table) == ["L01"]


@pytest.mark.parametrize(
    "harm",
    [
        stored.append(1, 3, "noise"),
        stored.append(1, 3, {"actions": [{"do": "flip", "card": "L01"}]}),
        (Change("drop", "journal", {"number": 3}),),
    ],
    ids=["unreadable", "illegal", "lost"],
)
def test_a_game_goes_on_from_before_a_bad_entry_and_keeps_what_is_played_after(table, harm):
    sit_and_begin(table)
    flip(table, "L01", "L02", "L03")
    table.table.store.write(harm)
    table.restart()
    assert belt(table) == ["L01"]
    assert "could not be read" in table.notice

    flip(table, "L08", "L09")
    table.restart()
    assert belt(table) == ["L01", "L08", "L09"]
    assert "back where it was" in table.notice


def test_a_game_whose_start_is_unreadable_leaves_a_table_that_says_so(table):
    sit_and_begin(table)
    table.table.store.write(*stored.delete_game(1))
    table.restart()
    assert "could not be opened" in table.notice
    with pytest.raises(Refusal, match="No game has been started"):
        flip(table, "L01")


def test_no_prompt_comes_twice_however_often_a_move_is_undone_and_redone(table):
    sit_and_begin(table)
    flip(table, "L01")
    prompts = [table.view()["prompt"]]
    for do in ("undo", "redo", "undo", "redo"):
        table.post({"do": do})
        prompts.append(table.view()["prompt"])
    assert len(set(prompts)) == 5


def test_what_was_undone_can_be_redone_after_a_hold_but_not_after_another_move(table):
    sit_and_begin(table)
    flip(table, "L01")
    table.post({"do": "undo"})
    table.post({"do": "hold", "seat": 1, "card": "A01"}, 1)
    assert table.view()["table"]["can_redo"]
    flip(table, "L02")
    assert not table.view()["table"]["can_redo"]
