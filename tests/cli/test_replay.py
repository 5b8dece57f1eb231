import json

import msgspec
import pytest
from click.testing import CliRunner

from companion.cli.main import main
from tests.support.processing import header

HEADER = msgspec.json.encode(header()).decode()
FLIPS = [json.dumps({"do": "flip", "card": f"L0{number}"}) for number in (1, 2, 3, 4)]
VOTE = '{"do": "vote", "seat": 1, "lot": "L02", "fate": "free", "doubled": true}'


def replay(tmp_path, *texts, options=("--json",)):
    paths = [tmp_path / f"{index}.jsonl" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return CliRunner().invoke(main, ["replay", *options, *map(str, paths)])


def test_a_legal_record_gives_the_documented_state(tmp_path):
    result = replay(tmp_path, "\n".join([HEADER, *FLIPS, VOTE]))
    game = json.loads(result.stdout)["game"]
    assert result.exit_code == 0
    assert list(game) == ["round", "phase", "overseer", "turn", "belt", "tallied", "face_up", "players"]
    assert game["belt"][1] == {
        "card": "L02",
        "slot": "B",
        "votes": {"process": 0, "probe": 0, "free": 2},
        "open": 4,
    }
    assert game["players"][0] == {
        "seat": 1,
        "name": "Seat 1",
        "vp": 0,
        "mad": 0,
        "tokens": {"process": 3, "probe": 3, "free": 2},
        "doubler": False,
        "outcome": None,
    }


def test_each_record_gets_a_line_and_an_illegal_move_is_placed(tmp_path):
    result = replay(tmp_path, "\n".join([HEADER, *FLIPS, VOTE, VOTE]), HEADER)
    refused, legal = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert (refused["refused"]["line"], refused["refused"]["code"], refused["game"]["turn"]) == (
        7,
        "not-your-turn",
        2,
    )
    assert "refused" not in legal


def test_a_record_saved_on_windows_is_the_same(tmp_path):
    lines = [HEADER, *FLIPS, VOTE]
    assert (
        replay(tmp_path, "\ufeff" + "\r\n".join([*lines, "", ""])).stdout
        == replay(tmp_path, "\n".join(lines)).stdout
    )


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "empty"),
        (FLIPS[0], "not a header"),
        (HEADER.replace('"format":2', '"format":3'), "newer companion"),
        (HEADER.replace('"seat":2', '"seat":1'), "same seat"),
        (HEADER.replace('"L02"', '"L01"'), "Two cards have the id L01"),
        (HEADER + "\n" + FLIPS[0][:12], "line 2: The move is not a JSON object"),
        (HEADER.replace('"deck"', '"covers":[],"deck"'), "covers"),
        (HEADER.replace('"deck"', '"covers":[{"id":"A01"}],"deck"'), "covers"),
        (HEADER.replace('"deck"', f'"x":{"[" * 40}{"]" * 40},"deck"'), "nested too deeply"),
        (HEADER.encode("utf-16"), "UTF-8"),
        (HEADER.replace("Seat 1", "Zoë").encode("cp1252"), "UTF-8"),
    ],
    ids=lambda value: "" if len(value) > 40 else None,
)
def test_a_bad_record_gets_a_plain_error(tmp_path, text, says):
    result = replay(tmp_path, text, options=())
    assert (result.exit_code, result.stdout) == (1, "")
    assert says in result.stderr


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_what_a_terminal_would_obey_in_a_name_is_shown_as_text(tmp_path, options):
    name = "\x1b[2J\x9b\u202eZoë"
    out_of_turn = VOTE.replace('"seat": 1', '"seat": 2')
    record = [HEADER.replace('"Seat 1"', json.dumps(name)), *FLIPS, out_of_turn]
    result = replay(tmp_path, "\n".join(record), options=options)

    assert r"\u001b[2J\u009b\u202eZoë" in result.stderr
    assert result.output.replace("\n", "").isprintable()
    assert not options or json.loads(result.stdout)["game"]["players"][0]["name"] == name
