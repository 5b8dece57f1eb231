import random
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from companion.storage import carving, inspection, spare, wal
from companion.storage import store as stored
from companion.storage.folder import FILE_NAME, LOG_INDEX_NAME, LOG_NAME, SPARE_NAME
from companion.storage.schema import FORMAT, JSON_COLUMNS, PAGE_BYTES
from companion.storage.store import Store
from tests.stress import cuts, playing
from tests.stress.served import Failure, wait_until


def change(data, *statements):
    with closing(Store(data)) as store:
        store.write(*[(each, ()) for each in statements])


@pytest.mark.parametrize("harm", ["file emptied", "file cut short", "file zeroed"])
def test_a_table_starts_on_a_damaged_file_keeps_it_and_says_so(evening, tmp_path, harm):
    assert cuts.trial(evening, tmp_path, harm, random.Random(1)) == 0


@pytest.mark.parametrize("harm", [harm for harm in cuts.HARMS if harm != "power cut"])
def test_damage_is_kept_aside_and_nothing_is_lost_in_silence(evening, tmp_path, open_store, files, harm):
    whole = playing.journal(evening.data)
    for seed in range(5):
        data = shutil.copytree(evening.data, tmp_path / str(seed))
        cuts.HARMS[harm](data, random.Random(seed))
        harmed = files(data)
        with closing(open_store(data)) as store:
            aside = store.kept_aside
            assert (len(store.seats()), len(store.games())) == (3, 2)
        journal = playing.journal(data)
        assert journal == whole or (aside and harm.startswith("log") and journal == whole[: len(journal)])
        assert not aside or files(aside) | {SPARE_NAME: harmed[SPARE_NAME]} == harmed


def test_with_no_spare_a_bad_page_costs_only_its_own_rows(data, open_store):
    change(data)
    (data / SPARE_NAME).unlink()
    whole = playing.journal(data)
    with (data / FILE_NAME).open("r+b") as file:
        file.write(bytes(PAGE_BYTES))

    open_store(data).close()

    assert playing.journal(data) == whole


@pytest.mark.parametrize(("cut", "seats"), [(0, [1, 3]), (20, [1, 2, 3])])
def test_the_spare_fills_in_for_seats_only_where_their_page_is_torn(data, open_store, cut, seats):
    change(data, "DELETE FROM seats WHERE seat = 2")
    content = (data / FILE_NAME).read_bytes()
    seats_end = (content.rindex(b'"since"') // PAGE_BYTES + 1) * PAGE_BYTES
    last_row_end = content.rindex(b"}", 0, seats_end) + 1
    (data / FILE_NAME).write_bytes(content[: last_row_end - cut])

    with closing(open_store(data)) as store:
        assert sorted(store.seats()) == seats


def test_a_bad_sector_at_the_end_of_the_log_costs_only_the_last_move(data, open_store):
    whole = playing.journal(data)
    with (data / LOG_NAME).open("r+b") as log:
        log.seek(-wal.FRAME_BYTES, 2)
        log.seek(24, 1)
        log.write(bytes(512))

    open_store(data).close()

    assert playing.journal(data) == whole[:-1]


def test_pages_are_read_as_sqlite_reads_them(tmp_path):
    with closing(Store(tmp_path)) as store:
        for length in [*range(0, 9000, 37), *range(990, 1010), *range(4040, 4070)]:
            text = "é" + "x" * length
            store.write(stored.append(length * 999, length, text), stored.set_deck(str(length), "game", text))
        store.write(stored.delete_deck("37"), *stored.add_game(300, "game", [], None, {}, {}))
        expected = {(table, row) for table in JSON_COLUMNS for row in store.read(f"SELECT * FROM {table}")}
    pages = carving.file_pages(tmp_path / FILE_NAME)

    carved = {row for number in pages for row in carving.rows(number, pages)}
    assert carved == {*expected, ("sqlite_sequence", ("games", 300))}


def test_any_noise_in_the_file_gives_a_sound_one(data, tmp_path, open_store):
    change(data)
    sound, rng, mended = (data / FILE_NAME).read_bytes(), random.Random(1), 0
    for attempt in range(60):
        noisy = bytearray(sound)
        for _ in range(rng.choice([1, 10, 300])):
            noisy[rng.randrange(100, len(noisy))] = rng.randrange(256)
        folder = tmp_path / str(attempt)
        folder.mkdir()
        (folder / FILE_NAME).write_bytes(noisy)
        with closing(open_store(folder)) as store:
            for game in store.games():
                store.journal(game.id)
            mended += bool(store.kept_aside)
        inspection.check(folder / FILE_NAME)
    assert mended > 20


def test_players_get_their_seats_back_if_only_the_seats_are_lost(data, rigged):
    change(data, """UPDATE seats SET sitter = '{"nome": 1}'""")
    (data / SPARE_NAME).unlink()
    rigged.start()

    assert [seat["name"] for seat in rigged.view()["table"]["seats"]] == ["Red", "Blue", "Yellow"]
    assert "damaged-1" in rigged.notice()


def _scramble(data):
    for name in (FILE_NAME, LOG_NAME):
        with (data / name).open("r+b") as file:
            file.write(random.Random(1).randbytes((data / name).stat().st_size))
    # The table then reads the files again, as it would once its cache had filled.
    with (data / LOG_INDEX_NAME).open("r+b") as index:
        index.write(bytes(96))


@pytest.mark.parametrize(
    "harm", [_scramble, lambda data: (data / FILE_NAME).write_bytes(b""), lambda data: shutil.rmtree(data)]
)
def test_damage_in_mid_game_is_mended_and_the_game_is_kept_whole(evening, data, rigged, harm):
    rigged.tokens, rng = evening.tokens, random.Random(1)
    rigged.start()
    playing.play(rigged, rng, 3)
    harm(data)
    rigged.ok("GET", "/api/games")
    wait_until(lambda: "mended" in rigged.notice(), "the notice")
    assert playing.play(rigged, rng, 3) == 3
    before = playing.position(rigged)

    rigged.kill()
    rigged.start()

    assert playing.position(rigged) == before
    rigged.expect_no_faults()


def test_a_mending_that_is_cut_off_is_finished_at_the_next_start(evening, tmp_path, open_store, monkeypatch):
    whole, rename = playing.journal(evening.data), Path.rename
    for allowed in range(6):
        data = shutil.copytree(evening.data, tmp_path / str(allowed))
        (data / FILE_NAME).write_bytes(b"")
        left = iter(range(allowed))

        def until_cut(path, target, left=left):
            if next(left, None) is None:
                raise KeyboardInterrupt
            return rename(path, target)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Path, "rename", until_cut)
            open_store(data)
        with closing(open_store(data)) as store:
            assert store.kept_aside
        assert playing.journal(data) == whole


def test_other_commands_leave_a_damaged_file_for_the_table(data, files):
    (data / FILE_NAME).write_bytes(b"")
    before = files(data)

    with pytest.raises(inspection.Damaged, match="companion serve"):
        Store(data)
    assert files(data) == before


def test_the_spare_is_renewed_when_the_table_is_quiet_but_never_from_a_damaged_file(
    data, open_store, monkeypatch
):
    monkeypatch.setattr(spare, "QUIET_SECONDS", 0.01)
    monkeypatch.setattr(spare, "REFRESH_SECONDS", 0)
    with closing(open_store(data)) as store:
        store.guard(list)
        store.write(stored.set_setting("motto", "All hail the herd"))
        wait_until(lambda: b"All hail the herd" in (data / SPARE_NAME).read_bytes(), "the spare")

        store.write(("UPDATE settings SET value = 'noise' WHERE key = 'motto'", ()))
        wait_until(lambda: store.needs_attention, "the damage to be found")
        store.write()

        assert store.kept_aside
        assert store.setting("motto") == "All hail the herd"


def test_a_deleted_game_is_gone_from_the_spare_too(data, open_store):
    with closing(open_store(data)) as store:
        store.guard(list)
        store.write(*stored.delete_game(1))
        store.scrub()
        assert not (data / SPARE_NAME).exists()
    (data / FILE_NAME).unlink()

    with closing(open_store(data)) as store:
        assert [game.id for game in store.games()] == [2]


@pytest.mark.parametrize("ending", ["file.close()", "os._exit(0)"])
def test_a_newer_format_is_refused_untouched(data, rigged, files, ending):
    newer = f"file = sqlite3.connect(sys.argv[1]); file.execute('PRAGMA user_version = {FORMAT + 1}')"
    subprocess.run(
        [sys.executable, "-c", f"import os, sqlite3, sys; {newer}; {ending}", data / FILE_NAME], check=True
    )
    before = files(data)

    with pytest.raises(Failure, match="newer companion"):
        rigged.start()
    with pytest.raises(inspection.TooNew):
        Store(data)
    assert files(data) == before
    assert len(list(data.iterdir())) == len(before)
