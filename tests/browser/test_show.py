"""Processing as a show: the staged reveal, the belt as it lies, one screen to vote on, and the coach."""

from playwright.sync_api import expect

from companion.language.catalogue import words
from tests.browser.playing import (
    TABLET,
    begin_voting,
    catches_up,
    choose_agenda,
    fits,
    headline,
    moves_on,
    play_for,
    shows,
    tap,
    vote,
)
from tests.stress.served import wait_until

SMALL_PHONE = (360, 640)
FATES = ("process", "probe", "free")
# Each headline, with the scores and the words that were on the page beside it.
WITNESS = """
window.witnessed = new Map();
new MutationObserver(() => {
    const scores = [...document.querySelectorAll("[data-track=vp] b")].map((each) => each.textContent);
    const text = document.querySelector("main")?.textContent;
    witnessed.set(document.querySelector("h1")?.textContent, { scores: scores.map(Number), text });
}).observe(document, { subtree: true, childList: true, characterData: true });
"""
OUT_OF_SIGHT = """() => [...document.querySelectorAll("h1, .lot, .ballot button, .bins, .player, .folder")]
    .filter((each) => {
        const { x, width, top, bottom } = each.getBoundingClientRect();
        const isAt = (y) => each.contains(document.elementFromPoint(x + width / 2, y));
        return !isAt((top + bottom) / 2) || !isAt(bottom - 1);
    }).map((each) => each.className)"""


def out_of_sight(page):
    """A control that has only just changed lets taps through for a moment, though it is in plain sight."""
    page.wait_for_selector("[data-deaf], .shield", state="detached")
    return page.evaluate(OUT_OF_SIGHT)


def play_until(server, done):
    while not done(view := server.view()):
        play_for(server, view["details"]["awaited"][0])
    return view


def last_pick(server):
    """Plays up to the pick that sets off the reveal, and gives the function that makes it."""
    view = play_until(
        server, lambda view: view["game"]["phase"] == "pick" and not view["details"]["awaited"][1:]
    )
    [seat] = view["details"]["awaited"]
    return lambda: server.move(server.view(seat)["moves"][0], seat)


def test_no_screen_tells_a_score_before_its_card_is_turned_and_one_tap_skips_the_rest(screens, server, audit):
    server.join(2, 3)
    phone = screens.phone(1, script=WITNESS)
    display = screens.display(TABLET, script=WITNESS, reduced_motion="no-preference")
    begin_voting(server)
    reveal = last_pick(server)
    for page in (display, phone):
        page.wait_for_selector("#processing-ceremony", state="attached")
    reveal()
    view = server.view()
    gains = sorted(view["details"]["reveal"]["gains"], key=lambda gain: (gain["vp"], -gain["mad"]))
    for page in (display, phone):
        page.wait_for_function("() => [...witnessed.keys()].some((each) => each?.includes(' gains '))")
    fits(display)
    witnessed = [page.evaluate("[...witnessed]") for page in (display, phone)]
    audit(phone, "phone-ceremony")
    phone.evaluate("document.querySelector('.skip')?.click()")

    # A slow page may miss a beat, so each that it did draw is checked.
    names = [view["game"]["players"][gain["seat"] - 1]["name"] for gain in gains]
    counts = [(heading, seen) for page in witnessed for heading, seen in page if " gains " in (heading or "")]
    assert len(counts) >= 2
    for heading, seen in counts:
        at = names.index(heading.split()[0])
        assert sum(seen["scores"]) == sum(gain["vp"] for gain in gains[: at + 1])
        assert [gain for gain in gains if words(gain["agenda"]) in seen["text"]] == [gains[at]]
        assert "Overseer" not in seen["text"]
    expect(display.locator("[data-track=vp] b")).to_have_text(
        [str(each["vp"]) for each in view["game"]["players"]]
    )
    assert server.view()["table"]["beat"] is None


def test_a_reveal_is_read_again_from_a_score_and_a_corrected_one_shows(screens, server, audit):
    server.join(2, 3)
    phone, display = screens.phone(1), screens.display(TABLET)
    begin_voting(server, agendas="scanned")
    for seat in (1, 2, 3):
        server.move({"do": "hold", "seat": seat, "card": f"A0{seat}"}, seat)
    reveal = play_until(server, lambda view: "reveal" in view["details"])["details"]["reveal"]
    expect(display.locator(".reveal")).to_be_visible()
    play_for(server, server.view()["game"]["turn"])
    phone.reload()
    phone.locator('.player[data-seat="2"]').click()
    dialog = phone.get_by_role("dialog", name="Blue’s score")
    blue = reveal["gains"][1]
    expect(dialog).to_contain_text(f"Round 1 · {words(blue['agenda'])}: +{blue['vp']} VP")
    dialog.get_by_text("Everyone’s results").click()
    expect(dialog.locator(".filer small")).to_have_text([words(each["agenda"]) for each in reveal["gains"]])
    audit(phone, "phone-why")

    expect(display.locator(".reveal")).to_have_count(0)
    # More Mad CAO for the Overseer cannot change who that is.
    seat = reveal["overseer"]
    card = next(each for each in server.ok("GET", "/api/cards")["agendas"] if each["id"] == f"A0{seat}")
    scores = {(kind, fate): {"kind": kind, "fate": fate} for kind in ("cows", "hipsters") for fate in FATES}
    scores |= {(each["kind"], each["fate"]): each for each in card["scores"]}
    card["scores"] = [each | {"mad": 9} for each in scores.values()]
    assert server.move({"do": "describe-agenda", "agenda": card}).status == 200
    mad = server.view()["game"]["players"][seat - 1]["mad"]
    assert mad > reveal["gains"][seat - 1]["mad"]
    expect(display.locator(".reveal")).to_contain_text("Corrected")
    expect(display.locator(".gains .total").nth(seat - 1)).to_contain_text(f"+{mad} Mad")

    expect(dialog).to_be_visible()
    begin_voting(server, abandon=True)
    expect(dialog).to_have_count(0)


def test_a_failed_fetch_is_not_announced_once_a_newer_one_has_replaced_it(screens, server):
    screens.allow("ERR_FAILED")
    server.join(1, 2, 3)
    begin_voting(server)
    play_until(server, lambda view: "reveal" in view["details"])
    play_for(server, server.view()["game"]["turn"])
    display, held = screens.display(TABLET), []
    shows(display, server)
    # The page's own first fetch of the scores must not be among those held.
    display.wait_for_function("() => performance.getEntriesByName(`${origin}/api/scores`).length")
    display.route("**/api/scores", lambda route: held.append(route))
    for _ in range(2):
        with display.expect_request("**/api/scores"):
            assert server.move({"do": "adjust", "player": 1, "vp": 1, "reason": "Tea"}).status == 200
    board = display.locator(".noticeboard")
    wait_until(lambda: board.is_visible() and len(held) == 2, "both requests to be held")
    with display.expect_event("requestfailed"):
        held[0].abort()
    display.wait_for_timeout(200)
    assert "did not answer" not in board.inner_text()
    held[1].abort()
    expect(board).to_contain_text("did not answer")


def test_real_lots_are_drawn_as_they_lie_with_their_place_and_prospect(screens, server):
    server.join(1, 2, 3)
    display = screens.display(TABLET)
    begin_voting(server, lots="scanned")
    for card in ("L01", "L20", "L21", "L22"):
        server.move({"do": "flip", "card": card})
    for seat in (1, 2, 3):
        play_for(server, seat, lot="L01", fate="free")
    expect(display.locator("[data-fate=free] .scene[data-playing]")).to_be_visible()
    server.move({"do": "flip", "card": "L23"})
    play_for(server, 1, lot="L20", fate="probe")

    expect(display.locator(".belt .slot")).to_have_text(list("ABCDE"))
    expect(display.locator(".berth small")).to_have_text(["4th", "1st", "2nd", "3rd"])
    expect(display.locator(".outlook b")).to_have_text(["Stays", "Probed", "Stays", "Stays"])


def test_a_turn_fits_one_small_screen_and_a_vote_is_two_taps_that_all_can_follow(screens, server, audit):
    server.join(2, 3, 4, 5, 6)
    phone, display = screens.phone(1, size=SMALL_PHONE), screens.display(TABLET)
    begin_voting(server)
    while len((game := server.view()["game"])["belt"]) < 5 or game["turn"] != 1:
        emptiest = max(game["belt"], key=lambda lot: lot["open"])
        play_for(server, game["turn"], lot=emptiest["card"])
    expect(phone.locator('.lot[aria-disabled="false"]')).to_have_count(5)
    expect(phone.locator(".lesson")).to_be_visible()
    assert out_of_sight(phone) == []
    expect(phone.locator(".prices")).to_have_count(0)

    tap(phone, "Look at your")
    phone.locator(".tabs button").last.click()
    lot, agenda = server.view()["details"]["lots"][game["belt"][0]["card"]], server.view(1)["you"]["hand"][-1]

    def worth(fate, track):
        return sum(
            each.get(track, 0) * lot[each["kind"]] for each in agenda["scores"] if each["fate"] == fate
        )

    prices = phone.locator(".prices").first.locator(".gain .unseen")
    expect(prices).to_have_text([f"{worth(fate, 'vp')} VP, {worth(fate, 'mad')} Mad CAO" for fate in FATES])
    assert out_of_sight(phone) == []
    audit(phone, "phone-priced")

    server.press(f"slot-{game['belt'][1]['slot'].lower()}")
    expect(phone.locator(".lot").nth(1)).to_have_attribute("aria-pressed", "true")
    phone.locator(".lot").nth(2).click()
    expect(display.locator(".lot").nth(2)).to_have_attribute("aria-pressed", "true")
    moves_on(server, phone.locator(".fate:enabled").first.click)
    assert server.view()["details"]["last_vote"]["slot"] == game["belt"][2]["slot"]


def test_the_coach_says_each_thing_once_with_the_cards_in_play(screens, server):
    server.join(2, 3)
    phone = screens.phone(1)
    begin_voting(server)
    lesson, view = phone.locator(".lesson"), server.view()
    expect(lesson).to_contain_text("Tap a lot, then a fate")
    tap(phone, "Got it")
    expect(lesson).to_contain_text("Most VP wins.")
    tap(phone, "Got it")
    expect(lesson).to_contain_text(view["details"]["lots"][view["game"]["belt"][0]["card"]]["name"])
    play_for(server, 1)
    play_for(server, 2)
    shows(phone, server)
    phone.reload()
    expect(lesson).to_contain_text("What does Blue want")

    tap(phone, "Rules")
    phone.get_by_label("Coach").click()
    expect(lesson).to_have_count(0)


def test_one_tap_on_the_join_page_starts_a_practice(screens, server, audit):
    phone = screens.open(size=SMALL_PHONE)
    tap(phone, "practice round")
    expect(phone.locator(".memo .label")).to_contain_text("Practice")
    server.tokens[1] = phone.evaluate("localStorage['companion.seat.phone']")
    server.ok("POST", "/api/bots/hurry")
    for _ in range(6):
        catches_up(phone, server)
        expect(headline(phone)).to_have_text("Your vote, please.")
        moves_on(server, lambda: vote(phone))
    catches_up(phone, server)
    choose_agenda(phone)
    tap(phone, "Skip")
    expect(phone.locator(".finals li")).to_have_count(3)
    audit(phone, "phone-practised")
    tap(phone, "End the practice")
    expect(headline(phone)).to_have_text("The waiting room")
