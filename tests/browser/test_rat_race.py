from playwright.sync_api import expect

from companion.language.catalogue import words
from tests.games.rat_race.playing import SEATS
from tests.support.served import wait_until

MARKUP = '<img src=x onerror="alert(1)"> & {part.title} <b>soup</b>'
STORED = "JSON.stringify(localStorage)"


def tap(page, name):
    page.get_by_role("button", name=name).click()


def play(page, name):
    """Waits for the phone to move on, so that a later tap cannot land on this step's button."""
    tap(page, name)
    expect(page.get_by_role("button", name=name)).to_be_hidden()


def heading(page, text):
    expect(page.get_by_role("heading", level=1)).to_have_text(text)


def play_until(server, phase, text=""):
    while (view := server.view())["game"]["phase"] != phase:
        seat = view["details"]["turn"]
        move = server.view(seat)["moves"][0]
        assert server.move(move | ({"text": text} if move["do"] == "suggest" else {}), seat).status == 200
    server.ok("DELETE", "/api/ceremony")


def phone_in_game(screens, server, seat, **settings):
    phone = screens.phone(seat, size=(320, 568))
    server.join(*(other for other in SEATS if other != seat))
    server.begin(game="rat-race", liaison=1, **settings)
    return phone


def overflowing(page):
    """What is cut off, or makes a phone scroll sideways or the display scroll at all."""
    # Cards fit their type to a new size in the next frame.
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    return page.evaluate("""() => [...document.querySelectorAll("html, .face, .placard, .key, .stage")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1
            || (!box.matches(".phone") && box.scrollHeight > box.clientHeight + 1))
        .map((box) => box.className)""")


def test_a_whole_game_on_four_phones(screens, server, audit):
    phones = {seat: screens.phone(seat, color_scheme="light" if seat % 2 else "dark") for seat in SEATS}
    display, liaison = screens.display(), phones[1]

    def look(name, headline):
        heading(display, headline)
        for label, page in {**phones, "tv": display}.items():
            audit(page, f"rat-race-{name}-{label}")
            assert overflowing(page) == []

    tap(liaison, "Set up a game")
    liaison.get_by_role("radio", name="Rat Race").check()
    liaison.get_by_role("group", name="Liaison").get_by_role("radio", name="Red").check()
    audit(liaison, "rat-race-setup")
    tap(liaison, "Start")

    for worker, alien, audience in [(2, 3, 4), (3, 4, 2), (4, 2, 3)]:
        for seat, role in [(worker, "Worker"), (alien, "Alien"), (audience, "Audience"), (1, "Liaison")]:
            expect(phones[seat].get_by_text(f"You are the {role}")).to_be_visible()
        first = worker == 2
        for scene in range(3):
            watched = first and scene == 0
            if watched:
                tap(phones[worker], "Type in the real job")
                phones[worker].get_by_label("The job, in a few words").fill("Night porter")
                tap(phones[worker], "Put it on screen")
                expect(display.get_by_text("Night porter")).to_be_visible()
                look("1-opening", "Blue is up for review")
            play(phones[worker], "Draw a Job")
            if watched:
                look("2-story", "Blue tells a story")
            play(phones[alien], "Draw a Schema")
            if watched:
                look("3-objection", "Yellow has concerns")
            play(liaison, "Spend a token" if scene < 4 - worker + first else "Spend nothing")
            if watched:
                look("4-defence", "Red defends Blue")
        expect(phones[audience].get_by_text("your last chance")).to_be_visible()
        tap(phones[audience], "Add to" if first else "Applaud")
        expect(display.get_by_text("laughed")).to_be_visible()
        if first:
            phones[alien].get_by_label("Your Suggestion").fill(MARKUP)
            look("5-suggestion", "Red defends Blue")
        play(phones[alien], "Seal it" if first else "I wrote it on paper")

    look("6-waiting", "The reviews are in")
    tap(liaison, "Draw Blue's Fate")
    expect(display.get_by_text("Department of Outcomes")).to_be_visible()
    assert not any("Benefit" in page.locator("main").inner_text() for page in (display, liaison))
    expect(phones[3].get_by_text(MARKUP)).to_be_visible()
    look("7-fate", "Blue's ending")
    expect(display.locator(".verdict")).to_contain_text("Maximum Benefit")
    assert not any("onerror" in page.content() for page in (display, liaison, phones[2], phones[4]))
    expect(display.get_by_text("Night porter")).to_be_visible()
    tap(phones[3], "Show it to everyone")
    for page in (display, *phones.values()):
        expect(page.get_by_text(MARKUP)).to_be_visible()
    look("8-shown", "Blue's ending")
    for name in ("Yellow", "Green", "Red"):
        tap(liaison, f"Draw {name}'s Fate")
        tap(display, "Skip")
    heading(phones[2], "Tell Red's ending together")
    look("9-over", "Red's ending")
    expect(phones[2].get_by_text(MARKUP)).to_be_visible()

    game = server.view()["game"]
    assert (game["phase"], [each["tokens"] for each in game["players"]]) == ("over", [3, 4, 1, 0])


def test_a_draft_survives_a_reload_and_an_undo_and_is_cleared_once_sealed(screens, server):
    screens.allow("status of 409")
    phone = phone_in_game(screens, server, 3)
    play_until(server, "suggest")
    box = phone.get_by_label("Your Suggestion")
    box.fill("x" * 1001)
    tap(phone, "Seal it")
    expect(phone.get_by_text("at most 1,000 characters")).to_be_visible()

    box.fill("More soup")
    server.move({"do": "applaud", "seat": 4, "to": "alien"}, 4)
    expect(phone.get_by_text("Green laughed")).to_be_visible()
    expect(box).to_be_focused()
    phone.reload()
    expect(box).to_have_value("More soup")

    tap(phone, "Seal it")
    heading(phone, "Name a job that you have really held")
    phone.wait_for_function(f"() => !{STORED}.includes('soup')")
    tap(phone, "Undo")
    tap(phone, "Undo it")
    expect(box).to_have_value("More soup")


def test_a_draft_is_not_lost_when_a_button_seals_it_as_paper(screens, server):
    phone = phone_in_game(screens, server, 3)
    play_until(server, "suggest")
    phone.get_by_label("Your Suggestion").fill("More soup")
    play_until(server, "over")
    expect(phone.get_by_text("More soup")).to_be_visible()

    server.begin(game="rat-race", liaison=1)
    heading(phone, "Welcome Blue")
    assert "soup" not in phone.evaluate(STORED)


def test_a_suggestion_shown_late_still_reaches_the_display(screens, server):
    phone, display = phone_in_game(screens, server, 3), screens.display()
    play_until(server, "over", text="More soup")
    tap(phone, "Show it to everyone")

    expect(display.get_by_role("article").last).to_contain_text("Yellow’s Suggestion for Blue")
    expect(display.get_by_text("More soup")).to_have_count(1)


def test_a_guest_follows_and_applauds_and_a_suggestion_keeps_its_lines(screens, server, audit):
    server.join(*SEATS)
    server.begin(game="rat-race", liaison=1)
    play_until(server, "defend")
    display, guest = screens.display(), screens.phone(5, "Aunt")
    heading(guest, "Yellow has concerns")
    before = server.view()["game"]
    tap(guest, "Applaud")
    expect(display.get_by_text("Aunt applauds.")).to_be_visible()
    assert server.view()["game"] == before
    audit(guest, "rat-race-guest")

    poem = "\n".join(f"Line {number}" for number in range(8))
    play_until(server, "over", text=poem)
    server.move({"do": "show", "seat": 3}, 3)
    expect(display.get_by_text("Line 7")).to_be_visible()
    assert display.get_by_text("Line 7").inner_text() == poem
    assert overflowing(display) == []
    audit(display, "rat-race-lines")
    guest.get_by_role("link", name="Read the recap").click()
    assert guest.get_by_text("Line 7").inner_text() == poem
    averted = sum(each["outcome"] != "fate" for each in server.view()["game"]["players"])
    expect(guest.get_by_text("Averted")).to_have_count(averted)


def test_the_audience_chooses_and_invents_schemas(screens, server, audit):
    phone, display = phone_in_game(screens, server, 4, schemas="audience"), screens.display()
    tap(phone, "Rules")
    expect(phone.get_by_role("dialog")).to_contain_text("Three reviews")
    audit(phone, "rat-race-rules")
    phone.keyboard.press("Escape")
    play_until(server, "schema")
    heading(phone, "Pick Yellow's Schema")
    audit(phone, "rat-race-pick-phone")
    audit(display, "rat-race-pick-tv")
    tap(phone, "Choose from the deck")
    expect(phone.get_by_role("dialog")).to_be_visible()
    audit(phone, "rat-race-schemas")
    tap(phone, "Doors Are Fatal")
    expect(display.get_by_role("heading", name="Doors Are Fatal")).to_be_visible()

    play_until(server, "schema")
    phone.get_by_label("Or make one up").fill(MARKUP)
    phone.reload()
    tap(phone, "Give the Alien this")
    expect(display.get_by_text(MARKUP)).to_be_visible()
    assert overflowing(phone) == []


def test_a_whole_game_on_the_display_alone(screens, server):
    server.join(*SEATS)
    server.begin(game="rat-race", liaison=1)
    display = screens.display(size=(1024, 768))
    while (view := server.view())["game"]["phase"] != "over":
        due = display.get_by_role("button", name=words(view["details"]["buttons"][0]["label"]))
        due.click()
        wait_until(lambda view=view: server.view()["revision"] > view["revision"])
        server.ok("DELETE", "/api/ceremony")
    heading(display, "Red's ending")


def test_the_longest_texts_fit(screens, server, audit):
    def filled(length):
        return ("Wholly new management " * 50)[:length]

    rows = [f"{kind},,{filled(60)},{filled(300)}," for kind in ("job", "schema")]
    sheet = "\n".join(["type,id,name,text,rating", *rows, *[f"fate,,{filled(60)},{filled(300)},1"] * 4])
    server.ok("PUT", "/api/decks/wordy", sheet.encode())
    phone = screens.phone(3, filled(24), size=(320, 568), color_scheme="dark")
    for seat in (1, 2, 4):
        server.tokens[seat] = server.ok("POST", "/api/seats", {"seat": seat, "name": f"{filled(23)}{seat}"})[
            "token"
        ]
    server.begin(game="rat-race", liaison=1, deck="wordy")
    display = screens.display(color_scheme="dark")

    def check(name, text):
        for label, page in {"phone": phone, "tv": display}.items():
            expect(page.get_by_text(text).first).to_be_visible()
            audit(page, f"rat-race-longest-{name}-{label}")
            assert overflowing(page) == []

    server.move({"do": "name-job", "seat": 2, "text": filled(60)}, 2)
    check("opening", "Review 1 of 3")
    play_until(server, "suggest")
    server.move({"do": "applaud", "seat": 4, "to": "worker"}, 4)
    server.move({"do": "undo"})
    check("scene", "Undone")
    play_until(server, "fate", text=filled(1000))
    server.move({"do": "draw", "seat": 1, "pile": "fate"}, 1)
    server.move({"do": "show", "seat": 3}, 3)
    server.ok("DELETE", "/api/ceremony")
    check("ending", "’s Suggestion")
