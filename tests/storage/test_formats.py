"""What each released format's code stored, as made by `python -m tests.stress.sample`."""

import json
import random
import sqlite3
import zipfile
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from click.testing import CliRunner

from companion.cli.games import GAMES
from companion.cli.main import main
from companion.errors import Malformed
from companion.storage import archive, inspection
from companion.storage.folder import FILE_NAME, LOG_NAME, SPARE_NAME
from companion.storage.guarded import GuardedStore
from companion.storage.schema import FORMAT, TABLES
from companion.storage.store import Store
from tests.stress import playing, sample
from tests.stress.served import Served
from tests.support.scenario import Scenario

FORMATS = range(1, FORMAT + 1)


def facts(version):
    return json.loads((sample.SAMPLES / f"format-{version}.json").read_text())


def unpack(data, version=1):
    with zipfile.ZipFile(sample.SAMPLES / f"format-{version}-folder.zip") as folder:
        folder.extractall(data)
    return data


def opened(data):
    """Every row, and where damage was put."""
    with closing(GuardedStore(data, GAMES)) as store:
        return {table: store.rows(table) for table in TABLES if table != "settings"}, store.kept_aside


def change(data, *statements):
    with closing(sqlite3.connect(data / FILE_NAME)) as file, file:
        for statement in statements:
            file.execute(*statement)


def holds(now, then):
    """Views may have gained keys."""
    if isinstance(then, dict):
        return all(holds(now[key], each) for key, each in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("version", FORMATS)
@pytest.mark.parametrize("kind", ["folder", "backup"])
def test_everything_is_there_and_play_goes_on(tmp_path, kind, version):
    known = facts(version)
    with Served(tmp_path, config="") as table:
        if kind == "folder":
            unpack(table.data, version)
        else:
            archive.restore(sample.SAMPLES / f"format-{version}.zip", table.data)
        table.tokens = {int(seat): token for seat, token in known["tokens"].items()}
        table.start()

        assert "back where it was" in table.notice()
        assert (table.data / "button-pins.json").read_text() == sample.WIRING
        for part, now in sample.stored_facts(table).items():
            assert holds(now, known["stored"][part]), part
        assert holds(sample.live_facts(table), known["live"])
        assert ["Secret" in json.dumps(table.view(seat)) for seat in (1, 2)] == [True, False]
        playing.post(table, {"do": "redo"})
        assert holds(sample.live_facts(table), known["redone"])

        put_away = dict(known["put_away"])
        table.ok("DELETE", "/api/games/live")
        table.ok("POST", f"/api/games/{put_away.pop('id')}/resume")
        assert holds(sample.live_facts(table), put_away)
        assert playing.play(table, random.Random(1), 12) == 12
        assert playing.begin(table) == 6
        table.expect_no_faults()
    assert inspection.check(table.data / FILE_NAME) == FORMAT
    assert not list(table.data.glob("damaged*"))


@pytest.mark.parametrize("version", FORMATS)
@pytest.mark.parametrize("game", range(3), ids=["processing", "rat race", "scoreboard"])
def test_a_record_ends_as_it_did(tmp_path, game, version):
    record, said = facts(version)["records"][game]
    (tmp_path / "game.jsonl").write_text(record)
    result = CliRunner().invoke(main, ["replay", "--json", str(tmp_path / "game.jsonl")])
    assert result.exit_code == 0
    assert holds(json.loads(result.stdout), said)


def test_a_cut_at_any_point_of_the_conversion_loses_nothing(tmp_path, monkeypatch):
    whole, rename = opened(unpack(tmp_path / "whole")), Path.rename
    for allowed in count():
        data, left = unpack(tmp_path / str(allowed)), iter(range(allowed))

        def until_cut(path, target, left=left):
            if next(left, None) is None:
                raise KeyboardInterrupt
            return rename(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "rename", until_cut)
            try:
                opened(data)
                break
            except KeyboardInterrupt:
                pass
        assert opened(data) == whole
    assert allowed > 5


def test_the_old_files_are_kept_as_they_were(tmp_path):
    before = {name: (unpack(tmp_path) / name).read_bytes() for name in (FILE_NAME, LOG_NAME, SPARE_NAME)}
    opened(tmp_path)
    assert {name: (tmp_path / "converted-1" / name).read_bytes() for name in before} == before


def test_another_command_converts_it_too_if_it_knows_the_games(tmp_path):
    with pytest.raises(Malformed, match="older format"):
        Store(unpack(tmp_path))
    assert "ours" in CliRunner().invoke(main, ["deck", "list", "--data", str(tmp_path)]).stdout
    assert inspection.check(tmp_path / FILE_NAME) == FORMAT


def test_a_damaged_file_is_filled_in_from_its_old_spare(tmp_path):
    (unpack(tmp_path) / FILE_NAME).write_bytes(b"")
    rows, aside = opened(tmp_path)
    assert ([game["id"] for game in rows["games"]], len(rows["seats"])) == ([1, 2, 3, 4], 4)
    assert aside


def test_what_stopped_the_old_table_starting_is_left_behind(tmp_path):
    nested = '{"players": ' + "[" * 980 + "]" * 980 + "}"
    change(
        unpack(tmp_path),
        ("UPDATE settings SET value = ? WHERE key = 'settings:scoreboard'", [nested]),
        ("INSERT INTO decks VALUES ('theirs', 'gone', '{}')",),
    )
    with closing(GuardedStore(tmp_path, GAMES)) as store:
        assert "players" not in store.setting("settings:scoreboard", {})
        assert store.deck("theirs") == ("gone", "{}")


def test_the_id_of_a_deleted_game_is_not_used_again(tmp_path):
    change(unpack(tmp_path), ("UPDATE sqlite_sequence SET seq = 40",))
    with closing(Store(tmp_path, GAMES)) as store:
        assert store.next_game_id() == 41


def test_a_rematch_of_an_old_game_has_todays_draft(tmp_path):
    opened(unpack(tmp_path))
    with closing(Scenario(tmp_path)) as table:
        table.call("DELETE", "/api/games/live")
        assert table.call("POST", "/api/games/1/rematch").status_code == 200
        assert table.table.lifecycle.match.opening.draft == "together"
