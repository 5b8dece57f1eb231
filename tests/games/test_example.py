"""The game in docs/adding-a-game.md, and that page's own test of it."""

import re
import sys
from pathlib import Path
from types import ModuleType

from companion.cli.games import GAMES

PAGE = Path(__file__).parents[2] / "docs" / "adding-a-game.md"


def test_the_example_game_passes_its_example_test(table, monkeypatch):
    example = ModuleType("last_cow")
    monkeypatch.setitem(sys.modules, "last_cow", example)
    for code in re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL):
        exec(code, vars(example))
    monkeypatch.setitem(GAMES, "last-cow", example.LastCow())

    example.test_whoever_frees_the_last_cow_wins(table)
