import re
from pathlib import Path

import pytest

from companion.language import catalogue
from companion.language.catalogue import ENGLISH, areas, best_language, read_area, words
from companion.language.message import say

ROOT = Path(__file__).parents[2]
SOURCES = [
    *(ROOT / "companion").rglob("*.py"),
    *(ROOT / "web").rglob("*.js"),
    *(ROOT / "web").rglob("*.html"),
]
ENGLISH_MESSAGES = {key: each for area in areas() for key, each in read_area(ENGLISH, area).messages.items()}
_BLANK = r"\$?\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}"
# Our own cards and names are found by their English.
FOUND_ANOTHER_WAY = "stored."


def keys_in(pattern):
    return {key for path in SOURCES for key in re.findall(pattern, path.read_text())}


def test_every_key_in_the_source_is_in_the_catalogue():
    used = keys_in(r"""(?:\{@|\b(?:say|t|Message)\(\s*")([a-z-]+\.[\w-]+)["}]""")

    assert len(used) > 100
    assert sorted(used - ENGLISH_MESSAGES.keys()) == []


def test_every_message_is_used():
    mentioned = keys_in(rf"""["'`@]((?:{"|".join(areas())})\.(?:[\w-]|{_BLANK})+)""")
    built = [re.sub(_BLANK, ".+", each).replace(".", r"\.", 1) for each in mentioned if "{" in each]
    unused = ENGLISH_MESSAGES.keys() - mentioned

    assert [
        key
        for key in sorted(unused)
        if not key.startswith(FOUND_ANOTHER_WAY) and not any(re.fullmatch(each, key) for each in built)
    ] == []


@pytest.mark.parametrize("area", areas())
def test_an_area_holds_only_its_own_keys_and_each_once(area):
    keys = re.findall(r'^msgid "(.+)"', (catalogue.FOLDER / ENGLISH / f"{area}.po").read_text(), re.M)

    assert [key for key in keys if not key.startswith(f"{area}.") or keys.count(key) > 1] == []


@pytest.mark.parametrize(
    ("items", "wording"),
    [([], ""), (["A"], "A"), (["A", 2], "A and 2"), (["A", say("common.seat-1"), "C"], "A, Red and C")],
)
def test_a_list_is_worded_as_one(items, wording):
    assert words(items) == wording


def test_a_long_list_is_worded_too():
    assert words(list(range(5000))).endswith("4997, 4998 and 4999")


@pytest.mark.parametrize(
    ("count", "wording"), [(0, "0 lots"), (1, "1 lot"), (2, "2 lots"), (101, "101 lots")]
)
def test_the_count_chooses_the_form(count, wording):
    assert words(say("files.count-lot", count=count)) == wording


def test_braces_in_a_name_stay_text():
    assert words(say("editor.imported", name="{name} {x}")) == "{name} {x} is imported."


def test_a_message_read_back_from_json_is_the_same():
    assert (
        words({"say": "editor.imported", "with": {"name": {"say": "common.seat-2"}}}) == "Blue is imported."
    )


def test_an_unknown_language_is_english():
    assert best_language(["tlh", "../en", ""]) == ENGLISH
