"""Playing with no pointer and no sight of the screen. Every other test audits the states that it reaches."""

from playwright.sync_api import expect

from companion.language.catalogue import words
from tests.browser import access
from tests.browser.playing import TABLET, begin_voting, catches_up, headline, moves_on, play_for, shows

MOST_TABS = 40

# All that a screen reader would say unasked: live regions, the title, and whatever takes the focus.
LISTENER = """
window.spoken = new Set();
new MutationObserver(() => {
    const live = document.querySelectorAll("[aria-live], [role=status], [role=alert], output, title");
    for (const region of live) spoken.add(region.textContent);
}).observe(document, { subtree: true, childList: true, characterData: true });
addEventListener("focusin", ({ target }) => target.tabIndex < 0 && spoken.add(target.textContent));
"""
FOCUS = """(wanted) => {
    const focused = document.activeElement;
    if (!focused.matches(wanted)) return "elsewhere";
    const { x, y, width, height } = focused.getBoundingClientRect();
    const layers = document.elementsFromPoint(x + width / 2, y + height / 2);
    const onTop = layers.find((each) => !each.matches(".shield"));  // Which is transparent.
    if (!focused.contains(onTop)) return `under ${onTop?.outerHTML.slice(0, 80)}`;
    return getComputedStyle(focused).outlineStyle === "none" ? "not outlined" : "seen";
}"""


def operate(page, selector, key="Enter"):
    """Tabs to the control, which must then be in sight and outlined, and presses the key."""
    page.wait_for_selector(selector)
    access.wait_for_words(page)
    page.wait_for_selector("[data-deaf]", state="detached")
    for _ in range(MOST_TABS):
        if (focus := page.evaluate(FOCUS, selector)) != "elsewhere":
            assert focus == "seen", selector
            return page.keyboard.press(key)
        page.keyboard.press("Tab")
    raise AssertionError(f"The keyboard cannot reach {selector}")


def spoken(page):
    return "\n".join(page.evaluate("[...spoken]"))


def test_a_whole_game_by_keyboard_announces_the_play_and_no_secret(screens, server):
    phone, display = screens.open(script=LISTENER), screens.display(TABLET, script=LISTENER)
    operate(phone, ".seat-picker button")
    expect(headline(phone)).to_have_text("The waiting room")
    expect(headline(phone)).to_be_focused()
    server.tokens[1] = phone.evaluate("localStorage['companion.seat.phone']")
    server.join(2, 3)
    operate(phone, "main > .primary")
    operate(phone, "[type=radio]:not([name=Game])", "ArrowUp")
    phone.keyboard.press("Space")
    operate(phone, "[name=Rules]:checked", "ArrowUp")  # From Intro to Full, for the draft.
    operate(phone, "[role=dialog] footer .primary:enabled")
    expect(headline(phone)).to_have_text("Choose what to pass.")
    secrets, announced = set(), set()

    def vote():
        operate(phone, '.lot[aria-disabled="false"]')
        operate(phone, ".fate:enabled")

    def choose():
        hand = [card["name"] for card in server.view(1)["you"]["hand"]]
        secrets.update(hand)
        expect(phone.locator(".folder")).to_have_attribute("aria-expanded", "false")
        for page in (phone, display):
            assert not [name for name in hand if name in page.locator("body").aria_snapshot()]
        operate(phone, ".folder")
        assert hand[0] in phone.get_by_role("region", name="Your agendas").aria_snapshot()
        if server.view()["game"]["phase"] == "draft":
            operate(phone, ".ways button:first-child")
            operate(phone, ".agenda ~ .agenda .ways button:last-child")
        else:
            operate(phone, "[name=agenda]", "Space")
        operate(phone, ".lock:enabled")

    while (view := server.view())["game"]["phase"] != "over":
        details = view["details"]
        news = [words(each["text"]) for each in details["tallies"]]
        if "reveal" in details:
            news.append(f"Red gains {details['reveal']['gains'][0]['vp']} VP")
        for text in set(news) - announced:
            for page in (phone, display):
                page.wait_for_function("(text) => [...spoken].join().includes(text)", arg=text)
        announced.update(news)
        if (seat := details["awaited"][-1]) != 1:
            play_for(server, seat)
        else:
            catches_up(phone, server)
            expect(headline(phone)).to_be_focused()
            moves_on(server, vote if view["game"]["turn"] else choose)

    shows(phone, server)
    assert len(announced) > 5
    assert "Your vote, please." in spoken(phone)
    assert "It is Red's turn to vote." in spoken(display)
    assert not [name for name in secrets if name in spoken(phone) + spoken(display)]


def test_a_suggestion_is_not_announced_even_to_its_author(screens, server):
    phone = screens.phone(3, script=LISTENER)
    server.join(1, 2, 4)
    server.begin(game="rat-race", liaison=1)
    while not (view := server.view())["details"]["endings"]:
        sealing = {"text": "More soup"} if view["game"]["phase"] == "suggest" else {}
        play_for(server, view["details"]["turn"], **sealing)
    expect(phone.get_by_text("More soup")).to_be_visible()
    verdict = words(view["details"]["endings"][0]["verdict"])
    phone.wait_for_function("(text) => [...spoken].join().includes(text)", arg=verdict)
    assert "soup" not in spoken(phone)


def test_the_audit_finds_each_kind_of_fault(screens, server):
    server.join(2, 3)
    phone = screens.phone(1)
    begin_voting(server)
    expect(headline(phone)).to_have_text("Your vote, please.")
    phone.evaluate("""() => {
        const add = (tag, text) => document.querySelector("main").appendChild(
            Object.assign(document.createElement(tag), { textContent: text }));
        add("button", "").animate({ rotate: "1deg" }, { duration: 1000, iterations: Infinity });
        add("p", "Lost in the dark").style.color = "#222";
        add("p", "Wide").style.width = "15rem";
    }""")
    found = "\n".join(access.faults(phone))
    for fault in ("moves", "button-name", "dark: color-contrast", "too wide with 200% text"):
        assert fault in found


def test_the_audit_judges_a_page_that_changes_meanwhile_as_it_ends_up(screens):
    page = screens.open()
    expect(page.get_by_label("Your name")).to_be_visible()
    # The audit measures the width once axe has seen the blank button.
    page.evaluate("""() => {
        const button = document.querySelector("main").appendChild(document.createElement("button"));
        Object.defineProperty(document.documentElement, "scrollWidth", { get: () => button.remove() });
    }""")
    assert access.faults(page) == []
