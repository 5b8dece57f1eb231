import os
import re
import string
from pathlib import Path

from playwright.sync_api import expect

from companion.language.catalogue import ENGLISH, PLACEHOLDER, STORED_AREA, areas, languages, read_area, words
from companion.language.message import say
from tests.browser.conftest import TV
from tests.browser.playing import tap
from tests.browser.tour import SCRIPT, Tour

CYRILLIC = str.maketrans(string.ascii_letters, "абцдефгхийклмнопярстувшжызАБЦДЕФГХИЙКЛМНОПЯРСТУВШЖЫЗ")
# What is the same in every language: card ids, the names of decks and of the game, addresses and keys.
NO_LANGUAGES = re.compile(
    "|".join(words(say("common.language"), each) for each in languages())
    + r"|\b[LA]\d\d\b|starter|my-box|day-job|Processing|\S*127\.0\.0\.1\S*|\b[A-Z0-9]{8}\b"
)


def made_up(wording):
    if not isinstance(wording, str):
        return [made_up(each) for each in wording]
    parts = PLACEHOLDER.split(wording)
    return "".join(f"{{{each}}}" if at % 2 else each.translate(CYRILLIC) for at, each in enumerate(parts))


def speak_a_made_up_language(context):
    def answer(route):
        name = route.request.url.rpartition("/")[2].removesuffix(".json")
        area = read_area(ENGLISH, name)
        if name == STORED_AREA:
            return route.fulfill(json={each: made_up(each) for each in area.messages.values()})
        messages = {key: made_up(each) for key, each in area.messages.items()}
        return route.fulfill(json=[{"messages": messages, "plurals": area.plurals}])

    context.route("**/words/*/*.json", answer)


def longest_language():
    def length(language):
        wordings = (each for name in areas() for each in read_area(language, name).messages.values())
        return sum(len(each if isinstance(each, str) else each[-1]) for each in wordings)

    return max(languages(), key=length)


def test_nothing_overflows_the_narrowest_phone_in_the_longest_language(screens, server):
    """Set TOUR_LANGUAGE to try another, and SCREENSHOTS to keep a picture of each stop."""
    language, folder = os.environ.get("TOUR_LANGUAGE") or longest_language(), os.environ.get("SCREENSHOTS")
    spilt = {}

    def look(page, name):
        assert page.evaluate("document.documentElement.lang") == language
        for text in page.evaluate("tour.overflowing()"):
            spilt.setdefault(text, name)
        if folder:
            page.screenshot(path=Path(folder) / f"{language}-{name}.png")

    Tour(screens, server, look, (320, 640), locale=language).everything(watch=bool(folder))

    assert not spilt, "\n".join(f"{name}: {text}" for text, name in spilt.items())


def test_the_tour_notices_a_word_that_is_too_long_for_its_button(screens):
    page = screens.open(size=(320, 640), script=SCRIPT)
    page.get_by_role("button").first.evaluate(
        "(button) => { button.style.whiteSpace = 'nowrap'; button.textContent = 'Wort'.repeat(20); }"
    )

    assert any("WortWort" in each for each in page.evaluate("tour.overflowing()"))


def test_a_phone_changes_language_in_mid_game_and_the_others_keep_theirs(screens, server):
    phone, other = screens.phone(1), screens.phone(2)
    server.join(3)
    server.begin(lots="dealt", agendas="dealt")
    for name in ("Menu", "Language", "Deutsch"):
        tap(phone, name)
    expect(phone.get_by_role("banner")).to_contain_text("Rot")

    phone.goto(screens.url("/", code=False))
    expect(phone.locator("html")).to_have_attribute("lang", "de")
    expect(phone.get_by_role("banner")).to_contain_text("Rot")
    expect(other.get_by_role("banner")).to_contain_text("Blue")
    assert server.view()["game"]["players"][0]["name"] == "Red"


def test_in_a_made_up_language_no_english_is_left_and_no_control_is_ever_blank(screens, server):
    english = {}

    def look(page, name):
        assert page.evaluate("tour.wordless()") == [], name
        # These show the config file's own keys, and the machine's paths, users and chips.
        word = "[A-Z][a-z]" if name.endswith(("host-settings", "host-doctor", "hardware")) else "[A-Za-z]{2}"
        for text in page.evaluate("tour.texts()"):
            if re.search(rf"{word}|\{{|\[object", NO_LANGUAGES.sub("", text)):
                english.setdefault(text, name)

    Tour(screens, server, look, (390, 844), speak_a_made_up_language, locale="de").everything()

    assert not english, "\n".join(f"{name}: {text}" for text, name in english.items())


def test_the_simulator_draws_no_control_before_its_words(screens):
    page = screens.open("/simulator", TV, script=SCRIPT)
    tap(page, "Look around")
    expect(page.locator(".middle .key").first).to_be_visible()

    assert page.evaluate("tour.wordless()") == []
