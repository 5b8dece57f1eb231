"""The manual's links lead somewhere, and its examples run."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import click
import msgspec
import pytest

from companion.cli.games import GAMES
from companion.cli.main import main
from companion.games.processing.cards import Deck
from companion.games.processing.views import GameView
from companion.records.lines import read_action, replay

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "hardware/README.md", *sorted(ROOT.glob("docs/*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\]\((docs/[\w-]+\.md)", (ROOT / "README.md").read_text())
    assert {ROOT / each for each in linked} == set((ROOT / "docs").glob("*.md"))


def test_every_picture_is_shown():
    shown = re.findall(r"images/([\w-]+\.png)", "".join(page.read_text() for page in PAGES))
    assert set(shown) == {each.name for each in (ROOT / "docs/images").iterdir()}


@every_page
def test_commands_and_their_options_exist(page):
    pattern = r"(?:`|^\s*|sudo )companion ([a-z][^`\n#|]*)"
    text = "\n".join([*re.findall(r"`[^`\n]+`", page.read_text()), *blocks(page, "sh")])
    for line in re.findall(pattern, text, re.MULTILINE):
        words, command = shlex.split(line.rstrip("\\ ")), main
        while words and isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        known = {name for parameter in command.params for name in parameter.opts}
        assert set(re.findall(r"--[a-z-]+", " ".join(words))) <= {*known, "--help"}, line


def test_every_route_is_documented(table):
    manual = "".join(page.read_text() for page in PAGES)
    for rule in table.app.url_map.iter_rules():
        if rule.rule.startswith("/api/"):
            assert re.search(re.sub(r"<[^/]*>", "[A-Z]+", rule.rule), manual), rule.rule


def test_the_api_example_starts_a_game(server):
    environment = {
        **os.environ,
        "CODE": server.code,
        "TABLE": f"http://127.0.0.1:{server.port}",
        "no_proxy": "*",
    }
    subprocess.run(
        ["sh", "-ec", blocks("docs/api.md", "sh")[0]], env=environment, check=True, capture_output=True
    )
    assert server.view()["table"]["playing"]


def test_the_records_page_shows_real_moves_a_real_deck_and_a_real_state():
    recorded, _ = (ROOT / "docs/records.md").read_text().split("### Moves that are not recorded")
    lines = re.findall(r'`(\{"do".*?\})`', recorded)
    shown = {read_action(GAMES["processing"], json.loads(line)).__struct_config__.tag for line in lines}
    assert len(shown) == 13
    deck, state, *_ = blocks("docs/records.md", "json")
    for text, shape in ((deck, Deck), (state, GameView)):
        assert json.loads(msgspec.json.encode(msgspec.json.decode(text, type=shape))) == json.loads(text)


def test_the_scorepads_record_replays():
    timeline, stop = replay(GAMES, blocks("docs/records.md", "jsonl")[0].encode())
    assert (stop, timeline.state.phase, timeline.state.totals) == (None, "over", (2,))
