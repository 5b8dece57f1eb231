import pytest

from companion.language.catalogue import (
    ENGLISH,
    FOLDER,
    PLACEHOLDER,
    areas,
    best_language,
    languages,
    read_area,
    words,
)
from companion.language.message import say

TRANSLATED = [each for each in languages() if each != ENGLISH]


def forms(wording):
    return [wording] if isinstance(wording, str) else wording


def placeholders(wording):
    """One form may do without the number, as in "a cow"."""
    each = [set(PLACEHOLDER.findall(form)) for form in forms(wording)]
    optional = set() if isinstance(wording, str) else {"count"}
    return set.union(*each) - optional, set.intersection(*each) - optional


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_message_is_translated_with_its_placeholders_and_plurals(language):
    faults = []
    for name in areas():
        english, own = read_area(ENGLISH, name).messages, read_area(language, name)
        faults += [f"{key} is in only one language" for key in english.keys() ^ own.messages.keys()]
        for key in english.keys() & own.messages.keys():
            wanted, found = english[key], own.messages[key]
            if placeholders(found)[0] != placeholders(wanted)[0]:
                faults.append(f"{key} has other placeholders")
            if len(forms(found)) != (1 if isinstance(wanted, str) else len(set(own.plurals))):
                faults.append(f"{key} has the wrong number of forms")

    assert faults == []
    assert (FOLDER / language / "glossary.md").exists()


@pytest.mark.parametrize(
    ("language", "alike"),
    [
        ("de", [[1], [0, 2, 21, 101]]),
        ("fr", [[0, 1], [2, 101]]),
        ("pl", [[1], [2, 24, 1002], [0, 5, 12, 21, 112]]),
        ("ru", [[1, 21, 1001], [2, 24], [0, 5, 11, 112]]),
        ("ja", [[0, 1, 2]]),
    ],
)
def test_plurals_follow_the_language(language, alike):
    def noun(count):
        return words(say("files.count-lot", count=count), language).replace(str(count), "")

    nouns = [{noun(count) for count in counts} for counts in alike]
    assert [len(each) for each in nouns] == [1] * len(alike)
    assert len(set.union(*nouns)) == len(alike)


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize(
    ("key", "label"),
    [("sign-in.help", "page.invite"), ("processing-refusals.tokens-need-hands", "cards-setup.refereed")],
)
def test_a_control_is_named_by_its_label(language, key, label):
    assert words(say(label), language) in words(say(key), language)


def test_lists_and_our_own_names_follow_the_language():
    assert words(["Red", "Anna", "Blue"], "de") == "Rot, Anna und Blau"


@pytest.mark.parametrize(
    ("wishes", "language"), [(["pt-BR"], "pt"), (["sv", "zh_CN", "de"], "zh"), (["sv"], "en")]
)
def test_the_first_language_that_is_spoken_is_chosen(wishes, language):
    assert best_language(wishes) == language


def test_an_error_follows_the_request_and_a_view_does_not(table):
    def call(method, path, body=None, **headers):
        headers = {"Authorization": f"Bearer {table.table.code}", **headers}
        return table.app.test_client().open(path, method=method, json=body, headers=headers)

    undo = ("POST", "/api/moves", {"move": {"do": "undo"}})
    english, german = (
        call(*undo).json["error"],
        call(*undo, **{"Accept-Language": "de-AT,en;q=0.5"}).json["error"],
    )

    assert german == {**english, "message": words(english["said"], "de")} != english
    assert call("GET", "/api/view").data == call("GET", "/api/view", **{"Accept-Language": "ja"}).data
    assert b'<html lang="ja"' in call("GET", "/?lang=ja", **{"Accept-Language": "de"}).data
