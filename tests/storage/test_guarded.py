"""The store by itself: checksums, the spare and the lock."""

import os
import random
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from companion.errors import Malformed, Unavailable
from companion.storage import inspection
from companion.storage import store as stored
from companion.storage.folder import FILE_NAME, LOG_NAME, SPARE_NAME
from companion.storage.guarded import GuardedStore
from companion.storage.schema import PAGE_BYTES, TABLES
from companion.storage.store import Store
from tests.stress.flips import everything, flip, trial
from tests.stress.served import wait_until
from tests.support.stores import running, spare_is_in_step


def test_a_changed_byte_is_mended_wherever_it_is(saved, tmp_path):
    data, whole = saved
    content, rng = (data / FILE_NAME).read_bytes(), random.Random(1)
    used = [at for at, byte in enumerate(content) if byte]
    headers = [page + at for page in range(0, len(content), PAGE_BYTES) for at in range(12)]
    named = [content.index(each) for each in (b"Blue", b"17}", b"Move 7 ", b"Cud", b"sitter", b"PRIMARY")]
    places = [*named, *rng.sample(used, 30), *rng.sample(headers, 15), *range(16, 24)]
    outcomes = [trial(data, tmp_path / "copy", whole, at, 1 << rng.randrange(8)) for at in places]
    assert outcomes[: len(named)] == ["mended"] * len(named)
    assert outcomes.count("mended") > 45


@pytest.mark.parametrize(("at", "bits"), [(63, 1), (63, 2), (63, 4), (60, 0x40), (60, 0x80)])
def test_a_changed_format_number_is_mended(saved, tmp_path, at, bits):
    assert trial(saved[0], tmp_path / "copy", saved[1], at, bits) == "mended"
    flip(saved[0] / SPARE_NAME, at, bits)
    inspection.refuse_newer_folder(saved[0])


def test_a_higher_format_number_is_believed_if_the_file_was_written_to_after_the_spare(saved):
    data, _ = saved
    with closing(Store(data)) as newer:
        newer.write(stored.set_setting("starts", 2))
    flip(data / FILE_NAME, 63)
    with pytest.raises(inspection.TooNew):
        GuardedStore(data, {})


@pytest.mark.parametrize("harm", ["deleted in play", "changed in an old game"])
def test_play_goes_on_while_the_file_is_rebuilt_and_a_cut_then_loses_nothing(
    saved, tmp_path, monkeypatch, slow_mending, harm
):
    (data, _), (begun, may_end) = saved, slow_mending
    monkeypatch.setattr(inspection, "CHECKED_AT_START_BYTES", 0)
    if harm == "changed in an old game":
        flip(data / FILE_NAME, (data / FILE_NAME).read_bytes().index(b"17}"))
    with running(data) as store, ThreadPoolExecutor() as pool:
        if harm == "deleted in play":
            wait_until(lambda: store._spare._identity)
            (data / FILE_NAME).unlink()
        assert begun.wait(30)
        reader = pool.submit(store.game, 1)
        store.write(stored.append(2, 41, "Made meanwhile"))
        store.write(stored.set_seat(2, None))
        store.scrub()
        assert (store.journal(2)[-1][0], store.kept_aside, store.refusal) == (41, None, None)
        # By another process: closing a file here would drop SQLite's locks on it.
        subprocess.run(["cp", "-r", data, tmp_path / "cut"], check=True)
        may_end.set()
        assert reader.result().result == '[{"score":17}]'
        wait_until(lambda: store.kept_aside and store._spare._identity and spare_is_in_step(store))
        whole = everything(store)
        assert (len(whole["journal"]), len(whole["seats"])) == (81, 1)
    with closing(GuardedStore(tmp_path / "cut", {})) as store:
        assert everything(store) == whole
    assert not list((tmp_path / "cut").glob("*.draft"))


def test_a_changed_byte_that_the_start_did_not_look_at_is_mended_when_it_is_read(saved, monkeypatch):
    data, whole = saved
    monkeypatch.setattr(inspection, "CHECKED_AT_START_BYTES", 0)
    flip(data / FILE_NAME, (data / FILE_NAME).read_bytes().index(b"17}"))
    with closing(GuardedStore(data, {})) as store:
        assert store.kept_aside is None
        assert store.game(1).result == '[{"score":17}]'
        assert store.kept_aside
        assert everything(store) == whole


def test_changing_one_column_does_not_pass_off_damage_in_another(saved, monkeypatch):
    data, _ = saved
    monkeypatch.setattr(inspection, "CHECKED_AT_START_BYTES", 0)
    flip(data / FILE_NAME, (data / FILE_NAME).read_bytes().index(b"17}"))
    with closing(GuardedStore(data, {})) as store:
        store.write(stored.mark_exported(1))
        assert (store.game(1).result, store.game(1).exported) == ('[{"score":17}]', True)


def test_two_files_that_are_damaged_in_different_places_make_a_whole_one(saved):
    data, whole = saved
    for name, text in (
        (FILE_NAME, b"Move 7 "),
        (FILE_NAME, b"Blue"),
        (SPARE_NAME, b"Move 8 "),
        (SPARE_NAME, b"Cud"),
    ):
        flip(data / name, (data / name).read_bytes().index(text), 0x80)
    with running(data) as store:
        assert everything(store) == whole
        wait_until(lambda: inspection.check(data / FILE_NAME) and store._spare._connection)
        wait_until(lambda: spare_is_in_step(store))


def test_with_no_spare_a_changed_row_is_dropped_and_reported(saved):
    data, whole = saved
    (data / SPARE_NAME).unlink()
    flip(data / FILE_NAME, (data / FILE_NAME).read_bytes().index(b"Blue"))
    with closing(GuardedStore(data, {})) as store:
        assert store.kept_aside
        assert everything(store) == whole | {"seats": whole["seats"][:1]}


def test_with_no_spare_the_rows_on_both_sides_of_a_bad_page_are_kept(saved):
    data, _ = saved
    (data / SPARE_NAME).unlink()
    content = bytearray((data / FILE_NAME).read_bytes())
    page = content.index(b"Move 38 of game 1") // PAGE_BYTES * PAGE_BYTES
    content[page : page + PAGE_BYTES] = bytes(PAGE_BYTES)
    (data / FILE_NAME).write_bytes(content)
    with closing(GuardedStore(data, {})) as store:
        assert (store.journal(1)[0][0], store.journal(2)[-1][0]) == (1, 40)
        assert 38 not in dict(store.journal(1))


def test_recovery_survives_a_new_column(saved, monkeypatch):
    data, whole = saved
    for name in (FILE_NAME, SPARE_NAME):
        with closing(sqlite3.connect(data / name)) as file:
            file.executescript("".join(f"ALTER TABLE {table} ADD COLUMN extra TEXT;" for table in TABLES))
    flip(data / FILE_NAME, (data / FILE_NAME).read_bytes().index(b"Move 7 "))
    with closing(GuardedStore(data, {})) as store:
        assert store.kept_aside
        assert everything(store) == whole


def test_what_was_deleted_does_not_come_back_from_a_spare_that_is_behind(saved):
    data, _ = saved
    with closing(Store(data)) as store:
        store.write(stored.set_seat(2, None), stored.delete_deck("ours"))
        after = everything(store)
    flip(data / FILE_NAME, (data / FILE_NAME).read_bytes().index(b"Move 7 "))
    with closing(GuardedStore(data, {})) as store:
        assert everything(store) == after


def test_the_spare_takes_what_was_written_without_it_and_by_other_commands(saved):
    data, _ = saved
    with closing(Store(data)) as other:
        other.write(stored.set_seat(2, None), stored.set_seat(1, {"name": "Red"}))
    with running(data) as store:
        wait_until(lambda: spare_is_in_step(store))
        with closing(Store(data)) as other:
            other.write(stored.set_deck("theirs", "game", {}, ""))
        wait_until(lambda: spare_is_in_step(store))
        assert store.kept_aside is None


def test_a_deleted_game_is_at_once_in_no_file(saved):
    data, _ = saved
    with running(data) as store:
        store.write(stored.append(1, 41, "The last word of game 1"))
        wait_until(lambda: store._spare._connection and spare_is_in_step(store))
        store.write(*stored.delete_game(1))
        store.scrub()
        # Read by another process: closing a file here would drop SQLite's locks on it.
        wait_until(lambda: subprocess.run(["grep", "-rq", "of game 1", data], check=False).returncode == 1)
    (data / FILE_NAME).unlink()
    with closing(GuardedStore(data, {})) as store:
        assert [game.id for game in store.games()] == [2]


def test_a_table_whose_folder_is_moved_takes_all_its_data_and_the_lock_back_to_the_old_path(saved, tmp_path):
    data, whole = saved
    with running(data) as store:
        wait_until(lambda: store._spare._connection)
        data.rename(tmp_path / "moved")
        wait_until(lambda: store.kept_aside)
        with pytest.raises(Unavailable, match="Another table"):
            GuardedStore(data, {})
        assert everything(store) == whole


def test_a_table_never_writes_to_the_folder_of_one_that_started_at_its_old_path(saved, tmp_path):
    data, _ = saved
    with closing(GuardedStore(data, {})) as first:
        data.rename(tmp_path / "moved")
        with closing(GuardedStore(data, {})):
            first.start()
            wait_until(lambda: first.refusal)
        first.stop_waiting()
        with pytest.raises(Unavailable, match="moved"):
            first.write(stored.set_seat(3, {}))
    with closing(Store(data)) as second:
        assert (second.seats(), second.games()) == ({}, [])


def test_other_commands_leave_damage_for_the_table(saved):
    data, _ = saved
    flip(data / FILE_NAME, (data / FILE_NAME).read_bytes().index(b"Cud"))
    before = (data / FILE_NAME).read_bytes()
    with pytest.raises(Malformed, match="companion serve"):
        Store(data)
    assert (data / FILE_NAME).read_bytes() == before


@pytest.mark.parametrize("length", [20, 32, 100, PAGE_BYTES + 40])
def test_a_cut_in_the_first_write_to_a_new_log_is_not_damage(saved, tmp_path, length):
    data, whole = saved
    with closing(Store(data)) as store:
        store.write(stored.set_seat(3, {}))
        cut = shutil.copytree(data, tmp_path / "cut")
    os.truncate(cut / LOG_NAME, length)
    with closing(GuardedStore(cut, {})) as store:
        assert (store.kept_aside, store.refusal, everything(store)) == (None, None, whole)
        store.write(stored.set_seat(3, {}))
    with closing(Store(cut)) as store:
        assert 3 in store.seats()


def test_a_spare_in_a_newer_format_is_refused_untouched_beside_an_older_file(saved):
    data, _ = saved
    with closing(sqlite3.connect(data / SPARE_NAME)) as newer:
        newer.executescript("ALTER TABLE settings RENAME checksum TO digest; PRAGMA user_version = 3")
    before = (data / SPARE_NAME).read_bytes()
    with pytest.raises(inspection.TooNew), running(data) as store:
        wait_until(lambda: store._spare._identity)
    assert (data / SPARE_NAME).read_bytes() == before
