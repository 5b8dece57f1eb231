import pytest
from playwright.sync_api import expect

SMALL = (360, 640)
MARKUP = "<b>{@x.y}</b>"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def counter(page, name, track="Points"):
    return page.get_by_role("group", name=f"{name}, {track}")


def heading(page, text):
    expect(page.get_by_role("heading", level=1)).to_have_text(text)


def key_in(page, typed):
    """Types a sum, and waits until the keypad has taken it."""
    page.locator("#scoreboard-sum").fill(typed)
    page.keyboard.press("Enter")
    page.wait_for_function("() => !document.getElementById('scoreboard-sum')?.value")
    expect(page.locator("dialog [data-pending]")).to_have_count(0)


def fits(page):
    return page.evaluate("""() => {
        const { scrollWidth, scrollHeight, className } = document.documentElement;
        return scrollWidth <= innerWidth && (!className.includes("display") || scrollHeight <= innerHeight);
    }""")


@pytest.fixture
def look(audit):
    def check(name, **pages):
        for label, page in pages.items():
            audit(page, f"scorepad-{name}-{label}")
            assert fits(page), (name, label)

    return check


def test_a_running_total_from_the_lobby_to_the_recap(screens, server, look):
    history = screens.open("/history")
    expect(history.get_by_text("Nothing on file")).to_be_visible()
    look("history-empty", phone=history)
    display, phone = screens.display(), screens.phone(1, size=SMALL)
    for seat in range(2, 7):
        server.press(f"seat{seat}-free")
    button(display, "Set up a game").click()
    display.get_by_role("radio", name="Scoreboard").check()
    display.get_by_label("What are you playing?").fill(MARKUP)
    display.get_by_text("House rules").click()
    display.get_by_label("A second track").fill("Coins")
    look("setup", tv=display)
    display.get_by_role("button", name="Start").click()
    expect(phone.get_by_text(MARKUP)).to_be_visible()

    button(counter(phone, "Red"), "1 more").click(click_count=3)
    button(counter(display, "Blue", "Coins"), "1 more").click()
    expect(counter(phone, "Blue", "Coins")).to_contain_text("1")
    expect(counter(display, "Red")).to_contain_text("3")

    button(phone, "Add to my score").click()
    for key in ("1", "2", "Times", "1", "0", "0", "Plus", "7", "Minus", "3"):
        button(phone, key).click()
    expect(phone.get_by_text("That makes 1,207.")).to_be_visible()
    look("keypad", phone=phone)
    button(phone, "Add +1,204").click()
    expect(counter(display, "Red")).to_contain_text("1,207")
    server.move({"do": "score", "player": 3, "track": "vp", "by": -450})
    expect(counter(display, "Yellow")).to_contain_text("−450")
    heading(display, "Red leads")
    look("total", tv=display, phone=phone)

    button(display, "Red, Entry 2: 1,204").click()
    look("keypad", tv=display)
    key_in(display, "1,024")
    expect(counter(phone, "Red")).to_contain_text("1,027")

    button(phone, "Finish the game").click()
    button(phone, "Never mind").click()
    assert server.view()["game"]["phase"] == "play"
    button(phone, "Finish the game").click()
    button(phone, "Finish it").click()
    heading(display, "Red wins.")
    winner = phone.locator("[data-won] .pad-names bdi")
    assert winner.evaluate("(name) => name.clientWidth >= name.scrollWidth"), "The stamp hides the name."
    look("ending", tv=display, phone=phone)
    button(display, "Rules").click()
    expect(display.get_by_role("dialog")).to_contain_text("The keypad does sums")
    look("rules", tv=display)
    phone.get_by_role("link", name="Read the recap").click()
    expect(phone.get_by_role("table", name="entry by entry")).to_contain_text("1027")
    expect(phone.get_by_role("main")).to_contain_text(MARKUP)
    look("recap", phone=phone)


def test_a_typed_title_has_a_known_ones_rules_only_if_it_goes_no_further(screens):
    red = screens.phone(1, size=SMALL)
    button(red, "Set up a game").click()
    red.get_by_role("radio", name="Scoreboard").check()
    red.get_by_label("What are you playing?").press_sequentially("Golf")
    expect(red.get_by_role("radio", name="Lowest")).to_be_checked()
    red.keyboard.type(" Mania")
    expect(red.get_by_role("radio", name="Highest")).to_be_checked()


def test_a_team_is_dropped_when_too_few_stay_for_the_form_to_show_it(screens, server):
    red = screens.phone(1)
    server.join(2, 3)
    button(red, "Set up a game").click()
    red.get_by_role("radio", name="Scoreboard").check()
    red.get_by_text("House rules").click()
    for name in ("Red", "Blue"):
        button(red.get_by_role("group", name=name, exact=True), "Team 1").click()
    server.ok("DELETE", "/api/seats/3")
    expect(button(red, "Team 1")).to_have_count(0)
    red.get_by_role("button", name="Start").click()
    expect(button(red, "Add to my score")).to_be_visible()
    assert server.view()["details"]["sides"] == [[1], [2]]


def test_hearts_on_two_phones_at_once_and_for_everyone_on_one(screens, server, look):
    red, blue = screens.phone(1, size=SMALL), screens.phone(2, size=SMALL, color_scheme="dark")
    server.press("seat3-free")
    server.press("seat4-free")
    display = screens.display(color_scheme="dark")
    button(red, "Set up a game").click()
    red.get_by_role("radio", name="Scoreboard").check()
    button(red, "Hearts").click()
    expect(red.get_by_role("radio", name="Lowest")).to_be_checked()
    look("setup", phone=red)
    red.get_by_role("button", name="Start").click()

    for phone in (red, blue):
        button(phone, "Enter my score").click()
    key_in(red, "13+4")
    key_in(blue, "0")
    expect(button(red, "Duly filed")).to_be_disabled()
    button(blue, "Enter for everyone").click()
    key_in(blue, "5")
    key_in(blue, "4")
    expect(display.get_by_text("Round 2", exact=True)).to_be_visible()
    heading(display, "Blue leads")
    for row in range(2, 15):
        for player in range(1, 5):
            server.move({"do": "enter", "player": player, "row": row, "points": (row * player) % 7})
    expect(red.get_by_text("Round 15", exact=True)).to_be_visible()
    look("rounds", tv=display, phone=red, dark=blue)

    button(red, "The whole pad").click()
    button(red.get_by_role("dialog"), "Red, Round 1: 17").click()
    key_in(red, "99")
    heading(display, "Blue wins.")
    red.get_by_role("link", name="Read the recap").click()
    expect(red.get_by_role("heading", name="Scores by round")).to_be_visible()
    look("recap-rounds", phone=red)


def test_secret_categories_are_revealed_one_by_one_for_teams(screens, server, look):
    phone, display = screens.phone(1, size=SMALL), screens.display()
    server.join(2, 3, 4)
    names = ["Birds", "Bonus cards", "End-of-round goals", MARKUP]
    server.begin(game="scoreboard", shape="categories", categories=names, secret=True, teams=[[1, 3], [2, 4]])
    button(phone, "Enter my scores").click()
    for typed in ("4321", "8", "-2", "0"):
        key_in(phone, typed)
    expect(button(phone, "Red and Yellow, Birds: 4,321")).to_be_visible()
    expect(button(display, "Red and Yellow, Birds: secret")).to_be_visible()
    assert "321" not in display.locator("main").inner_text()

    button(display, "Reveal Birds").click()
    expect(display.get_by_role("dialog")).to_contain_text("nothing yet from Blue and Green")
    button(display, "Never mind").click()
    for row in range(1, 5):
        server.move({"do": "enter", "player": 4, "row": row, "points": 2000})
    expect(button(display, f"Blue and Green, {MARKUP}: secret")).to_be_visible()
    button(display, "Reveal Birds").click()
    heading(display, "Red and Yellow lead")
    look("categories", tv=display, phone=phone)
    for name in names[1:]:
        button(display, f"Reveal {name}").click()
    heading(phone, "Blue and Green win.")


def test_the_keypad_reads_sums_and_says_what_is_wrong_with_the_rest(screens, server):
    phone = screens.phone(1)
    server.begin(game="scoreboard")
    read = {
        "12+7-3": 16, "−5": -5, "2+3×4": 14, "3x-2": -6, " 1 000 + 2,500 ": 3500, "1.000": 1000,
        "１２": 12, "007": 7,
        "": "empty", "12+": "unfinished", "2.5": "fraction", "1,23": "fraction", "1e3": "not-a-number",
        "12 7": "not-a-number", "10000000": "too-big", "9" * 30 + "-" + "9" * 29 + "8": "too-big",
    }  # fmt: skip
    script = "async (all) => all.map((await import('/web/games/scoreboard/sums.js')).readSum)"
    answers = phone.evaluate(script, list(read))
    assert [each.get("value", each.get("fault")) for each in answers] == list(read.values())

    button(phone, "Add to my score").click()
    for typed, said in [("99999999", "too big"), ("ten", "not a number"), ("4+", "not finished")]:
        phone.locator("#scoreboard-sum").fill(typed)
        phone.keyboard.press("Enter")
        expect(phone.get_by_role("dialog")).to_contain_text(said)
    assert not server.view()["table"]["can_undo"]


def test_entering_for_everyone_passes_over_scores_that_come_in_meanwhile(screens, server):
    red = screens.phone(1)
    server.join(2, 3, 4)
    server.begin(game="scoreboard", shape="rounds")
    button(red, "Enter for everyone").click()
    asked = red.locator("label[for=scoreboard-sum]")
    expect(asked).to_contain_text("Red")
    server.move({"do": "enter", "player": 2, "row": 1, "points": 13})
    key_in(red, "5")
    expect(asked).to_contain_text("Yellow")

    red.locator("#scoreboard-sum").fill("99")
    server.move({"do": "enter", "player": 3, "row": 1, "points": 7})
    expect(asked).to_contain_text("Green")
    expect(red.locator("#scoreboard-sum")).to_have_value("")
    key_in(red, "1")
    assert server.view()["details"]["rows"][0]["cells"] == [5, 13, 7, 1]
