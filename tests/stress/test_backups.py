import random
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest
from click.testing import CliRunner

from companion.cli.main import main
from companion.storage.folder import FILE_NAME
from companion.storage.schema import FORMAT
from tests.stress import playing, sample

SAMPLE = sample.SAMPLES / "format-1.zip"


def companion(command, file, data):
    return CliRunner().invoke(main, [command, str(file), "--data", str(data)], catch_exceptions=False)


def test_a_backup_made_in_mid_game_restores_everything_and_keeps_what_it_replaces(
    evening, data, rigged, tmp_path, files
):
    backup, rng = tmp_path / "backup.zip", random.Random(1)
    (data / "button-pins.json").write_text('{"undo": 5}')
    rigged.tokens = evening.tokens
    rigged.start()
    positions = [playing.position(rigged)]
    with ThreadPoolExecutor() as pool:
        backing_up = pool.submit(companion, "backup", backup, data)
        while not backing_up.done() and playing.play(rigged, rng, 1):
            positions.append(playing.position(rigged))
    assert backing_up.result().exit_code == 0
    assert backup.stat().st_mode & 0o077 == 0
    playing.begin(rigged)
    (data / "button-pins.json").write_text("{}")

    assert "Stop it" in companion("restore", backup, data).stderr
    rigged.kill()
    (data / "notes.txt").write_text("Not the table's")
    before = files(data)
    assert "replaced-1" in companion("restore", backup, data).stdout
    assert "replaced-2" in companion("restore", backup, data).stdout

    assert files(data / "replaced-1") == before
    assert not (data / "notes.txt").exists()
    assert companion("backup", tmp_path / "back.zip", data / "replaced-1").exit_code == 0
    assert (data / "button-pins.json").read_text() == '{"undo": 5}'
    rigged.start()
    assert playing.position(rigged) in positions


def test_a_backup_of_a_killed_table_has_its_last_move_and_changes_nothing(data, tmp_path, files):
    before = files(data)
    companion("backup", tmp_path / "backup.zip", data)
    companion("restore", tmp_path / "backup.zip", tmp_path / "elsewhere")

    assert files(data) == before
    assert playing.journal(tmp_path / "elsewhere") == playing.journal(data)


def test_a_restore_leaves_nothing_later_in_force_wherever_it_is_cut_off(
    data, tmp_path, files, open_store, monkeypatch
):
    backup, rename = tmp_path / "backup.zip", Path.rename
    companion("backup", backup, data)
    (data / "button-pins.json").write_text('{"undo": 5}')
    (data / "later").mkdir()
    for allowed in count():
        copy, left = shutil.copytree(data, tmp_path / str(allowed)), iter(range(allowed + 1))

        def until_cut(path, target, left=left):
            if next(left, None) is None:
                raise InterruptedError
            return rename(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "rename", until_cut)
            finished = companion("restore", backup, copy).exit_code == 0
        if not finished:
            assert "cut off" in companion("backup", tmp_path / "half.zip", copy).stderr
            open_store(copy).close()

        assert sorted(path.name for path in copy.iterdir()) == [FILE_NAME, "host", "replaced-1"]
        assert files(copy / "replaced-1") == files(data)
        assert (copy / "replaced-1/later").is_dir()
        assert playing.journal(copy) == playing.journal(data)
        if finished:
            break


def test_a_restore_does_not_clear_a_folder_that_is_no_tables(tmp_path, files):
    (tmp_path / "button-pins.json").write_text("{}")
    letter = tmp_path / "letter.txt"
    letter.write_text("Dear Overseer")
    backup = shutil.copy(SAMPLE, tmp_path)
    before = files(tmp_path)

    assert "holds letter.txt and no table" in companion("restore", backup, tmp_path).stderr
    assert (files(tmp_path), len(list(tmp_path.iterdir()))) == (before, 3)
    letter.unlink()
    assert companion("restore", backup, tmp_path).exit_code == 0
    assert sorted(files(tmp_path)) == ["button-pins.json", FILE_NAME]


def test_a_restore_that_could_never_finish_is_not_begun(data, files, monkeypatch):
    (data / "stick").mkdir()
    before = files(data)
    monkeypatch.setattr(Path, "is_mount", lambda path: path.name == "stick")

    assert "stick cannot be moved" in companion("restore", SAMPLE, data).stderr
    assert (files(data), list(data.glob("replaced*"))) == (before, [])


def test_a_backup_that_a_mac_unpacked_and_zipped_again_is_restored(tmp_path, files):
    with zipfile.ZipFile(SAMPLE) as old, zipfile.ZipFile(tmp_path / "again.zip", "w") as again:
        again.mkdir("table 2")
        again.writestr("table 2/.DS_Store", "Icons")
        for name in old.namelist():
            again.writestr(f"__MACOSX/table 2/._{name}", "Attributes")
            again.writestr(f"table 2/{name}", old.read(name))
        expected = {name: old.read(name) for name in old.namelist()}

    assert companion("restore", tmp_path / "again.zip", tmp_path / "restored").exit_code == 0
    assert {path.name for path in (tmp_path / "restored").iterdir()} == set(expected)
    assert files(tmp_path / "restored") == expected


def test_a_data_folder_that_was_zipped_by_hand_is_restored_with_its_last_move(data, tmp_path):
    zipped = shutil.make_archive(tmp_path / "by-hand", "zip", data.parent, data.name)
    assert companion("restore", zipped, tmp_path / "restored").exit_code == 0
    assert playing.journal(tmp_path / "restored") == playing.journal(data)


def test_the_hosts_own_files_are_neither_backed_up_nor_replaced(data, tmp_path):
    (data / "host/key").write_text("Ours")
    companion("backup", tmp_path / "backup.zip", data)
    with zipfile.ZipFile(tmp_path / "backup.zip", "a") as archive:
        assert archive.namelist() == [FILE_NAME]
        archive.writestr("host/key", "Theirs")

    assert companion("restore", tmp_path / "backup.zip", data).exit_code == 0
    assert (data / "host/key").read_text() == "Ours"


def _database():
    with zipfile.ZipFile(SAMPLE) as archive:
        return archive.read(FILE_NAME)


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: b"", "not a backup"),
        (lambda: SAMPLE.read_bytes()[:-200], "not a backup"),
        (lambda: SAMPLE.read_bytes()[:500] + bytes(9) + SAMPLE.read_bytes()[509:], "not a backup"),
        (lambda: {"holiday.jpg": b""}, "not a backup"),
        (lambda: {FILE_NAME: b""}, "not a backup"),
        (lambda: {FILE_NAME: _database()[:-5000]}, "not a backup"),
        (lambda: {FILE_NAME: _database(), "../outside": b""}, "not a backup"),
        (lambda: {FILE_NAME: _database()[:63] + bytes([FORMAT + 1]) + _database()[64:]}, "newer companion"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(data, tmp_path, files, make, complaint):
    bad, content, before, entries = tmp_path / "bad.zip", make(), files(data), set(data.iterdir())
    if isinstance(content, bytes):
        bad.write_bytes(content)
    else:
        with zipfile.ZipFile(bad, "w") as archive:
            for name, member in content.items():
                archive.writestr(name, member)

    result = companion("restore", bad, data)

    assert (result.exit_code, complaint in result.stderr) == (1, True)
    assert files(data) == before
    assert set(data.iterdir()) == entries


def test_a_backup_replaces_only_a_backup_and_only_with_a_good_one(data, tmp_path):
    letter, backup = tmp_path / "letter.txt", tmp_path / "backup.zip"
    letter.write_text("Dear Overseer")
    assert "is not a backup" in companion("backup", letter, data).stderr
    assert "inside the data folder" in companion("backup", data / "backup.zip", data).stderr
    assert "No table has saved" in companion("backup", backup, tmp_path / "nowhere").stderr
    assert [companion("backup", backup, data).exit_code for _ in range(2)] == [0, 0]
    good = backup.read_bytes()

    (data / FILE_NAME).write_bytes(bytes(50_000))

    assert "damaged" in companion("backup", backup, data).stderr
    assert (backup.read_bytes(), letter.read_text()) == (good, "Dear Overseer")
