import random
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from companion.storage import database
from companion.storage import store as stored
from companion.storage.folder import FILE_NAME, LOG_INDEX_NAME
from companion.storage.schema import PAGE_BYTES, Change
from tests.stress import cuts, kills, playing, syncs
from tests.stress.served import Failure

needs_strace = pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")


def test_kills_lose_no_move_and_repeat_none(tmp_path):
    figures = kills.run(tmp_path, kills=4, seed=1)
    assert figures["moves"] >= figures["kills"] == 4


def test_kills_during_a_mending_lose_no_move(tmp_path):
    assert kills.run_mending(tmp_path, kills=3, seed=1)["moves"] >= 3


@needs_strace
def test_each_move_is_synced_before_it_is_answered_or_shown(tmp_path):
    trace = syncs.record(tmp_path, moves=20, seed=1)

    assert syncs.judge(trace) == 20
    with pytest.raises(Failure, match="only written"):
        syncs.judge(line for line in trace if "sync(" not in line and "sync resumed" not in line)


def test_a_table_starts_after_a_power_cut(evening, tmp_path):
    assert cuts.trial(evening, tmp_path, "power cut", random.Random(1)) > 0


def test_a_log_cut_anywhere_gives_an_earlier_game_and_no_alarm(evening, tmp_path, open_store):
    whole, lengths = playing.journal(evening.data), set()
    for seed in range(40):
        data = tmp_path / str(seed)
        cuts.harmed_copy(evening, data, "power cut", random.Random(seed))
        with closing(open_store(data)) as store:
            assert store.kept_aside is None
        journal = playing.journal(data)
        assert journal == whole[: len(journal)]
        lengths.add(len(journal))
    assert len(lengths) > 10


@pytest.mark.parametrize("seed", range(5))
def test_a_cut_while_the_log_is_folded_into_the_file_loses_nothing(data, tmp_path, open_store, seed):
    whole, rng = playing.journal(data), random.Random(seed)
    folded = shutil.copytree(data, tmp_path / "folded")
    open_store(folded).close()
    pages = (folded / FILE_NAME).read_bytes()
    with (data / FILE_NAME).open("r+b") as file:
        for at in range(0, len(pages), PAGE_BYTES):
            file.seek(at)
            file.write(pages[at : at + rng.choice([0, 512, PAGE_BYTES])])
    (data / LOG_INDEX_NAME).unlink()

    with closing(open_store(data)) as store:
        assert store.kept_aside is None
    assert playing.journal(data) == whole


@pytest.mark.parametrize("leap", [timedelta(hours=6), timedelta(days=-14)])
def test_a_leap_of_the_clock_fires_no_timer_and_keeps_the_newest_game_newest(table, monkeypatch, leap):
    table.join(1, 2, 3)
    table.begin(lots="dealt")
    table.join(1)
    table.do(lambda it, now: it.controls.lend_reader(2, True, now))
    before, later = table.view(), datetime.now().astimezone() + leap

    class Leapt(datetime):
        @classmethod
        def now(cls, tz=None):
            return later.astimezone(tz)

    monkeypatch.setattr(stored, "datetime", Leapt)
    monkeypatch.setattr("time.time", later.timestamp)
    table.wait(1)

    assert table.view() == before
    second = table.begin(lots="dealt", abandon=True)
    table.restart()
    newest, oldest = table.table.store.games()
    assert (newest.id, table.view()["table"]["game_id"]) == (second, second)
    assert (newest.started < oldest.started) == (leap < timedelta(0))


def test_a_write_that_landed_can_be_made_again(table, monkeypatch):
    store = table.table.store
    write, failed = store._write, []

    def land_then_fail(statements):
        write(statements)
        if statements not in failed:
            failed.append(statements)
            raise OSError(5, "The sync failed")

    monkeypatch.setattr(database, "_RETRY_SECONDS", 0)
    store._write = land_then_fail
    store.start()
    table.join(1, 2, 3)
    table.begin(lots="dealt")
    table.post(table.view(table.game["turn"])["moves"][0], table.game["turn"])
    before = table.game
    table.restart()

    assert len(failed) == 5
    assert table.game == before


def test_a_faulty_statement_is_not_tried_for_ever(table):
    with pytest.raises(sqlite3.OperationalError):
        table.table.store.write((Change("drop", "nowhere", {"id": 1}),))
