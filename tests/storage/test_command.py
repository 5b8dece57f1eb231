"""Other commands, while a table mends its data or while none runs."""

import sqlite3
from contextlib import closing
from functools import partial

import pytest
from click.testing import CliRunner

from companion.cli.main import main
from companion.storage import inspection
from companion.storage import store as stored
from companion.storage.folder import FILE_NAME
from companion.storage.guarded import GuardedStore
from tests.storage.test_rebuild import copy, opened
from tests.stress.flips import flip
from tests.stress.served import wait_until
from tests.support.stores import running


def command(data, *words):
    return CliRunner().invoke(main, [*map(str, words), "--data", str(data)])


@pytest.fixture
def import_deck(tmp_path):
    command(tmp_path, "deck", "export", "starter", "--out", tmp_path / "new.csv")
    assert (tmp_path / "new.csv").exists()
    return lambda data: command(data, "deck", "import", tmp_path / "new.csv", "--replace").exit_code == 0


def test_an_imported_deck_is_in_the_spare_at_once(tmp_path, import_deck):
    assert import_deck(tmp_path / "data")
    (tmp_path / "data" / FILE_NAME).write_bytes(b"")
    assert [row["name"] for row in opened(tmp_path / "data")["cards"]] == ["new"]


def test_a_deck_is_refused_while_the_file_is_rebuilt(saved, import_deck, monkeypatch, slow_mending):
    (data, _), (begun, may_end) = saved, slow_mending
    monkeypatch.setattr(inspection, "CHECKED_AT_START_BYTES", 0)
    flip(data / FILE_NAME, (data / FILE_NAME).read_bytes().index(b"17}"))
    with running(data) as store:
        assert begun.wait(30)
        accepted = import_deck(data)
        may_end.set()
        wait_until(lambda: store.kept_aside)
        assert (accepted, store.deck("new")) == (False, None)
        assert import_deck(data)
        assert store.deck("new")


@pytest.mark.parametrize("first", ["deck", "damage"])
def test_an_import_and_moves_in_the_spare_do_not_hide_each_other(
    saved, tmp_path, import_deck, monkeypatch, first
):
    data, _ = saved
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, timeout=0))
    with closing(GuardedStore(data, {})) as store:
        store._step()
        accepted = first == "deck" and import_deck(data)
        store._damage = "it is a test"
        store._turn_to_spare()
        accepted = accepted or import_deck(data)
        store.write(stored.append(2, 41, "Made meanwhile"))
        after = opened(copy(data, tmp_path / "cut"))
    assert (len(after["journal"]), len(after["decks"])) == (81, 1 + accepted)


def test_a_backup_is_refused_while_only_the_spare_has_the_latest_move(saved, tmp_path):
    with closing(GuardedStore(saved[0], {})) as store:
        store._step()
        assert store._turn_to_spare()
        store.write(stored.append(2, 41, "Made meanwhile"))
        assert command(saved[0], "backup", tmp_path / "table.zip").exit_code
    assert not (tmp_path / "table.zip").exists()


def test_a_deck_is_not_stored_in_a_file_that_a_cut_off_restore_will_set_aside(saved, import_deck):
    (saved[0] / "replaced-1.ready").mkdir()
    assert not import_deck(saved[0])
