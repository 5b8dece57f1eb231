"""A deleted game is erased from the folders that were set aside, and nothing else is."""

import errno
import sqlite3
import subprocess
from contextlib import closing
from unittest.mock import Mock

import pytest

from companion.cli.games import GAMES
from companion.errors import Unavailable
from companion.storage import archive, guarded, inspection, spare
from companion.storage import store as stored
from companion.storage.database import Database
from companion.storage.folder import ERASING, FILE_NAME, SPARE_NAME, locked
from companion.storage.guarded import GuardedStore
from companion.storage.store import Store
from tests.storage.test_formats import unpack
from tests.stress import sample
from tests.stress.flips import flip
from tests.stress.served import wait_until
from tests.support.stores import running

# In both samples, these are said only in game 2 and in game 5, which is the live one.
WORDS = {2: "to everything", 5: "Secret"}


def holding(data, game_id):
    found = subprocess.run(["grep", "-rl", WORDS[game_id], "."], cwd=data, capture_output=True, check=False)
    return {line.split("/")[1] for line in found.stdout.decode().splitlines()}


def delete(data, game_id):
    """The table is stopped before it can erase anything, and started again."""
    with closing(GuardedStore(data, GAMES)) as store:
        store.write(stored.set_setting("live_game", None), *stored.delete_game(game_id))
    with closing(GuardedStore(data, GAMES)) as store:
        store.start()
        wait_until(lambda: not list(data.glob(f"{ERASING}*")))


def ids(folder):
    with inspection.peek(folder / FILE_NAME) as file:
        return [game_id for (game_id,) in file.execute("SELECT id FROM games")]


@pytest.mark.parametrize("game_id", WORDS)
def test_the_other_games_stay_in_converted_and_replaced_folders(tmp_path, game_id):
    GuardedStore(unpack(tmp_path), GAMES).close()
    archive.restore(sample.SAMPLES / "format-1.zip", tmp_path)
    assert holding(tmp_path, game_id) >= {"converted-1", "replaced-2"}

    delete(tmp_path, game_id)

    assert holding(tmp_path, game_id) == set()
    for name in ("converted-1", "replaced-2", "converted-3"):
        assert ids(tmp_path / name) == sorted({1, 2, 3, 4, 5} - {game_id})
    with closing(Store(tmp_path / "replaced-2")) as store:
        assert store.setting("live_game") == (None if game_id == 5 else 5)


def test_another_game_with_the_same_id_stays(tmp_path):
    archive.restore(sample.SAMPLES / "format-2.zip", unpack(tmp_path))
    delete(tmp_path, 2)
    assert holding(tmp_path, 2) == {"replaced-1"}
    assert ids(tmp_path / "replaced-1") == [1, 2, 3, 4, 5]


def test_damaged_files_go_if_everything_was_recovered(tmp_path):
    flip(unpack(tmp_path, 2) / FILE_NAME, 0)
    with closing(sqlite3.connect(tmp_path / SPARE_NAME)) as file:
        file.execute("PRAGMA wal_checkpoint")
    (tmp_path / f"{FILE_NAME}-wal").unlink()
    GuardedStore(tmp_path, GAMES).close()
    assert "damaged-1" in holding(tmp_path, 2)
    delete(tmp_path, 2)
    assert (holding(tmp_path, 2), list(tmp_path.glob("damaged*"))) == (set(), [])


def test_damaged_files_with_something_that_was_not_recovered_lose_only_that_game(tmp_path):
    archive.restore(sample.SAMPLES / "format-2.zip", tmp_path)
    flip(tmp_path / FILE_NAME, (tmp_path / FILE_NAME).read_bytes().index(b"Secret") - 1)
    delete(tmp_path, 2)
    assert holding(tmp_path, 2) == set()
    assert "damaged-1" in holding(tmp_path, 5)


def test_a_folder_that_an_older_table_is_using_waits_and_does_not_put_off_mending(
    tmp_path, caplog, monkeypatch
):
    monkeypatch.setattr(guarded, "RETRY_SECONDS", 1000)
    with closing(GuardedStore(unpack(tmp_path), GAMES)) as store, locked(tmp_path / "converted-1"):
        store.write(*stored.delete_game(2))
        store.start()
        wait_until(lambda: "Erasing must wait" in caplog.text)
        (tmp_path / FILE_NAME).unlink()
        wait_until(lambda: store.kept_aside)
        assert "converted-1" in holding(tmp_path, 2)
    delete(tmp_path, 2)
    assert holding(tmp_path, 2) == set()


def test_a_deletion_that_was_not_saved_erases_nothing(tmp_path, monkeypatch):
    with closing(GuardedStore(unpack(tmp_path), GAMES)) as store, monkeypatch.context() as patch:
        patch.setattr(Database, "_write", Mock(side_effect=OSError(errno.ENOSPC, "full")))
        store.start()
        store.stop_waiting()
        with pytest.raises(Unavailable):
            store.write(*stored.delete_game(2))
    with closing(GuardedStore(tmp_path, GAMES)) as store:
        store.start()
        wait_until(lambda: not list(tmp_path.glob(f"{ERASING}*")))
    assert 2 in ids(tmp_path / "converted-1")


def test_an_unreadable_file_is_kept_if_the_spare_had_been_left_behind(saved, monkeypatch, caplog):
    data, _ = saved
    with monkeypatch.context() as patch:
        patch.setattr(spare, "_ROOM_FOR_MOVES", 2**62)
        with running(data) as store:
            wait_until(lambda: "out of date" in caplog.text)
            store.write(stored.set_deck("only here", "game", {}, ""))
    flip(data / FILE_NAME, 0)
    delete(data, 1)
    assert b"only here" in (data / "damaged-1" / FILE_NAME).read_bytes()
