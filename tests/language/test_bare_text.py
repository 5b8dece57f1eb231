"""Reads the source for English that a player could meet without its passing through the catalogue."""

import ast
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SPOKEN_ATTRIBUTES = {"aria-label", "aria-description", "aria-valuetext", "title", "alt", "placeholder"}
# These are read only at a terminal, in a log, or by whoever writes a script.
NOT_FOR_PLAYERS = ("cli/", "language/", "games/processing/deck_report.py")
SENTENCE = re.compile(r"\b[A-Z][a-z’']+,? [a-z’']+\b[^.]*[a-z}][.?!…]|^[A-Z][a-z]+( [a-z]+)+$")


def named(paths):
    return pytest.mark.parametrize("path", sorted(paths), ids=lambda path: str(path.relative_to(ROOT)))


class ShownText(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.texts = []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.texts += [value for name, value in attributes if name in SPOKEN_ATTRIBUTES]

    def handle_data(self, data):
        self.texts.append(data.strip())


@named((ROOT / "web").rglob("*.html"))
def test_a_template_has_no_words_of_its_own(path):
    texts = ShownText(path.read_text()).texts

    assert [each for each in texts if re.search(r"[A-Za-z]{2}", re.sub(r"\{.*?\}", "", each))] == []


@named((ROOT / "web").rglob("*.js"))
def test_a_script_has_no_words_of_its_own(path):
    code = re.sub(r"/\*.*?\*/|(?<![:\w\"`])//[^\n]*|new Error\([^\n]*", "", path.read_text(), flags=re.S)
    strings = (found[1:-1] for found in re.findall(r'"[^"\n]*"|`[^`]*`', code))

    assert [each for each in strings if SENTENCE.search(each)] == []


def _for_programmers(node):
    """Docstrings, logs, and errors that only a fault in the code or in a script raises."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return True
    called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
    return called.startswith(("log.", "logging.", "lines.")) or called in (
        "ValueError",
        "RuntimeError",
        "TypeError",
        "Malformed",
    )


def _strings(node):
    if isinstance(node, ast.JoinedStr):
        yield "".join(each.value if isinstance(each, ast.Constant) else "{}" for each in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not _for_programmers(node):
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)


@named(
    path
    for path in (ROOT / "companion").rglob("*.py")
    if not str(path.relative_to(ROOT / "companion")).startswith(NOT_FOR_PLAYERS)
)
def test_the_table_has_no_words_of_its_own(path):
    assert [each for each in _strings(ast.parse(path.read_text())) if SENTENCE.search(each)] == []
