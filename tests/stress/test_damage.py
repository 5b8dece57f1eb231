import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from companion.storage import inspection
from companion.storage.folder import FILE_NAME, LOG_INDEX_NAME, LOG_NAME, RECOVERED, SPARE_NAME
from companion.storage.schema import FORMAT
from companion.storage.store import Store
from tests.stress import cuts, playing
from tests.stress.served import Failure, wait_until


@pytest.mark.parametrize("harm", ["file emptied", "file cut short", "file zeroed"])
def test_a_table_starts_on_a_damaged_file_keeps_it_and_says_so(evening, tmp_path, harm):
    assert cuts.trial(evening, tmp_path, harm, random.Random(1)) == 0


@pytest.mark.parametrize("harm", [harm for harm in cuts.HARMS if harm != "power cut"])
def test_damage_is_kept_aside_and_no_move_is_lost(evening, tmp_path, open_store, files, harm):
    whole = playing.journal(evening.data)
    for seed in range(4):
        data = tmp_path / str(seed)
        harmed = cuts.harmed_copy(evening, data, harm, random.Random(seed))
        with closing(open_store(data)) as store:
            aside = store.kept_aside
            assert (len(store.seats()), len(store.games())) == (3, 2)
        assert playing.journal(data) == whole
        assert not aside or files(aside) == harmed | {RECOVERED: b""}


def test_any_noise_in_the_file_gives_a_sound_one(data, tmp_path, open_store):
    Store(data).close()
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
    with closing(sqlite3.connect(data / FILE_NAME)) as file:
        file.executescript("UPDATE seats SET sitter = 'noise'")
    (data / SPARE_NAME).unlink()
    rigged.start()

    assert [seat["name"] for seat in rigged.view()["table"]["seats"]] == ["Red", "Blue", "Yellow"]
    assert "damaged-1" in rigged.notice()


def _scramble(data):
    for name in (SPARE_NAME, f"{SPARE_NAME}-wal", FILE_NAME, LOG_NAME):
        with (data / name).open("r+b") as file:
            file.write(random.Random(1).randbytes((data / name).stat().st_size))
    # The table then reads the files again, as it would once its cache had filled.
    for name in (f"{SPARE_NAME}-shm", LOG_INDEX_NAME):
        with (data / name).open("r+b") as index:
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


@pytest.mark.parametrize("ending", ["file.close()", "os._exit(0)"])
@pytest.mark.parametrize(
    "change",
    ["ALTER TABLE games ADD COLUMN place TEXT", "UPDATE settings SET value = value + 1, checksum = 0"],
)
def test_a_newer_format_is_refused_untouched(data, rigged, files, change, ending):
    script = f"{change}; PRAGMA user_version = {FORMAT + 1}"
    newer = f"file = sqlite3.connect(sys.argv[1]); file.executescript('{script}')"
    subprocess.run(
        [sys.executable, "-c", f"import os, sqlite3, sys; {newer}; {ending}", data / FILE_NAME], check=True
    )
    before, listed = files(data), set(data.iterdir())

    with pytest.raises(Failure, match="newer companion"):
        rigged.start()
    with pytest.raises(inspection.TooNew):
        Store(data)
    assert files(data) == before
    assert set(data.iterdir()) == listed
