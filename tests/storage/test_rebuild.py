"""No row that is sound in either file is lost, whatever happens during the mending."""

import errno
import random
import shutil
import subprocess
import threading
from contextlib import closing

import pytest

from companion.storage import folder, schema
from companion.storage import store as stored
from companion.storage.folder import FILE_NAME, LOG_INDEX_NAME, LOG_NAME, SPARE_NAME
from companion.storage.guarded import GuardedStore
from companion.storage.schema import PAGE_BYTES
from companion.storage.store import Store
from tests.stress.flips import everything
from tests.stress.served import wait_until
from tests.support.stores import running, spare_is_in_step

LEAVES = (0x0A, 0x0D)


def zero_pages(path, chosen):
    content = path.read_bytes()
    pages = [content[at : at + PAGE_BYTES] for at in range(0, len(content), PAGE_BYTES)]
    path.write_bytes(
        b"".join(bytes(PAGE_BYTES) if page[0] in LEAVES and chosen(page) else page for page in pages)
    )


def copy(data, to):
    """By another process: closing a file here would drop SQLite's locks on it."""
    subprocess.run(["cp", "-r", data, to], check=True)
    return to


def opened(data):
    with closing(GuardedStore(data, {})) as store:
        return everything(store)


@pytest.mark.parametrize("seed", range(5))
def test_many_bad_pages_in_both_files_cost_nothing_if_they_are_not_the_same(saved, seed):
    (data, _), rng, spared = saved, random.Random(seed), set()
    with closing(Store(data)) as store:
        for game in range(3, 12):
            header = {"game": "game", "note": f"Old {game} " * 200}
            moves = (stored.append(game, number, f"Old {game}.{number} " * 12) for number in range(1, 90))
            store.write(*stored.add_game(game, "game", [header], None, header, {}), *moves)
    whole = opened(data)
    shutil.copy(data / FILE_NAME, data / SPARE_NAME)

    def by_chance(page):
        if b"Old" in page and rng.random() < 0.3:
            return not spared.add(page)
        return False

    zero_pages(data / FILE_NAME, by_chance)
    zero_pages(data / SPARE_NAME, lambda page: page not in spared and by_chance(page))
    assert opened(data) == whole


def test_old_moves_that_a_cut_log_hides_come_back_from_the_spare(saved, tmp_path):
    with running(saved[0]) as store:
        store.write(stored.append(2, 41, "Before the cut"))
        length = folder.size(store.data_dir / LOG_NAME)
        store.write(stored.append(2, 42, "After the cut"))
        store.write(stored.set_setting("live_game", None))
        store.recycle_log()
        wait_until(lambda: spare_is_in_step(store))
        whole, cut = everything(store), copy(store.data_dir, tmp_path / "cut")
    (cut / LOG_NAME).write_bytes((cut / LOG_NAME).read_bytes()[:length])
    (cut / LOG_INDEX_NAME).unlink()
    with running(cut) as store:
        wait_until(lambda: store._spare._identity)
        assert everything(store) == whole


def test_a_deleted_spare_that_is_still_open_stands_for_an_emptied_file(saved):
    data, whole = saved
    with running(data) as store:
        wait_until(lambda: store._spare._identity)
        with store._lock, store._spare.lock:
            store._connection.execute("PRAGMA shrink_memory")
            (data / SPARE_NAME).unlink()
            (data / FILE_NAME).write_bytes(b"")
        wait_until(lambda: store.kept_aside)
        assert everything(store) == whole


@pytest.mark.parametrize("text", [b"Move 38 of game 2", b"writes"])
def test_what_only_the_spare_took_outlives_a_cut_whichever_page_is_bad(saved, text):
    data, _ = saved
    before = (data / FILE_NAME).read_bytes()
    with running(data) as store:
        store.write(stored.set_result(2, [{"score": 3}]), stored.set_seat(1, {"name": "Red"}))
        wait_until(lambda: spare_is_in_step(store))
        whole = everything(store)
    (data / FILE_NAME).write_bytes(before)
    zero_pages(data / FILE_NAME, lambda page: text in page)
    assert opened(data) == whole


@pytest.mark.parametrize("step", [(folder, "_move_aside"), (schema, "connect")], ids=lambda step: step[1])
def test_a_move_that_waited_for_an_exchange_that_failed_is_kept(saved, tmp_path, monkeypatch, step):
    data, _ = saved
    failed, real = threading.Event(), getattr(*step)

    def fail_once(*arguments):
        if failed.is_set():
            return real(*arguments)
        failed.set()
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(GuardedStore, "_keep", GuardedStore._step)
    with running(data) as store:
        store._thread.join()
        store._damage = "it is a test"
        assert store._turn_to_spare()
        monkeypatch.setattr(*step, fail_once)
        with store._spare.lock:
            with pytest.raises(OSError, match="full"):
                store._mend()
            # The move gets the store's lock before the mending has let go of the spare's.
            refused = store._attempt(stored.append(2, 41, "Waited"))
        if refused:
            store.write(stored.append(2, 41, "Waited"))
        assert opened(copy(data, tmp_path / "cut"))["journal"][-1]["number"] == 41


def test_a_game_that_is_deleted_during_the_mending_is_in_no_file_afterwards(saved, slow_mending):
    (data, _), (begun, may_end) = saved, slow_mending
    with running(data) as store:
        wait_until(lambda: store._spare._identity)
        (data / LOG_NAME).unlink()
        assert begun.wait(30)
        store.write(*stored.delete_game(1))
        store.scrub()
        may_end.set()
        wait_until(lambda: subprocess.run(["grep", "-rq", "of game 1", data], check=False).returncode == 1)
        assert len(store.journal(2)) == 40


def test_play_goes_on_in_the_spare_after_a_full_disk_that_still_has_no_room_to_mend(saved, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "full")

    with running(saved[0]) as store:
        wait_until(lambda: store._spare._identity)
        store.stop_waiting()
        monkeypatch.setattr(folder, "exchanging", full)
        store.path.unlink()
        wait_until(lambda: store._next_try)
        with monkeypatch.context() as patch:
            patch.setattr(schema, "apply", full)
            assert store._attempt(stored.append(2, 41, "Too soon"))
        store.write(stored.append(2, 41, "With a little room"))
        assert len(store.journal(2)) == 41
