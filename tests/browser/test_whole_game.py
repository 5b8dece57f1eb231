from playwright.sync_api import expect

from companion.language.catalogue import words
from tests.browser.playing import (
    TABLET,
    catches_up,
    choose_agenda,
    fits,
    headline,
    moves_on,
    shows,
    skip_ceremony,
    tap,
    vote,
)


def test_three_phones_and_a_display_play_from_the_draft_to_a_rematch(screens, server, audit):
    display = screens.display(color_scheme="dark")
    phones = {seat: screens.phone(seat, name) for seat, name in {1: "Red", 2: "<b>Blue</b>", 4: ""}.items()}
    red = phones[1]
    expect(display.get_by_role("list", name="Seats")).to_contain_text("<b>Blue</b>")
    tap(red, "Set up a game")
    red.get_by_label("We have no cards").check()
    expect(red.get_by_label("Simpler, for a first game")).to_be_checked()
    red.get_by_label("With the draft").check()
    audit(red, "phone-setup")
    tap(red, "Start Processing")

    expect(headline(red)).to_have_text("Choose what to pass.")
    secrets = [card["name"] for card in server.view(1)["you"]["hand"]]
    for page in (*phones.values(), display):
        assert not [name for name in secrets if name in page.locator("body").text_content()]
    audit(red, "phone-covered")
    audit(display, "tv-draft")
    tap(red, "Look at your 4 agendas")
    expect(red.locator(".agenda h2")).to_have_text(secrets)
    audit(red, "phone-draft")
    tap(red, "Cover your agendas")

    while (view := server.view())["game"]["phase"] != "over":
        game, details = view["game"], view["details"]
        for phone in phones.values():
            catches_up(phone, server)
        if "reveal" in details:
            expect(display.locator(".reveal")).to_contain_text(words(details["reveal"]["why"]))
            audit(red, "phone-reveal")
        if game["phase"] == "vote":
            if (game["turn"], details["lap"], game["round"]) == (1, 4, 1):
                audit(red, "phone-vote")
                audit(display, "tv-vote")
            moves_on(server, lambda turn=game["turn"]: vote(phones[turn]))
        else:
            audit(display, f"tv-{game['phase']}")
            audit(red, f"phone-{game['phase']}-covered")
            moves_on(server, lambda: [choose_agenda(phone) for phone in phones.values()])

    for page in (display, *phones.values()):
        for player in view["game"]["players"]:
            row = page.locator(".finals li", has_text=player["name"]).filter(
                has=page.locator(f"[icon=seat{player['seat']}]")
            )
            expect(row.locator(".score")).to_have_text(f"{player['vp']} VP")
            expect(row.locator(".stamp")).to_have_text(player["outcome"])
    audit(red, "phone-over")

    screens.allow("status of 409")
    tap(red, "Undo")
    tap(red, "Undo it")
    expect(display.get_by_text("The reveal is undone")).to_be_visible()
    tap(red, "Redo")
    tap(red, "Play again")
    expect(headline(display)).to_contain_text("choose what to pass")


def test_six_long_names_fit_a_tv_a_tablet_and_a_narrow_phone(screens, server, audit):
    displays = {"tv": screens.display(color_scheme="dark"), "tablet": screens.display(TABLET)}
    phone = screens.phone(1, "Red of the Western Marsh", size=(320, 568), color_scheme="dark")
    for seat in range(2, 7):
        joined = server.ok("POST", "/api/seats", {"seat": seat, "name": f"Whoever Sat Down at No {seat}"})
        server.tokens[seat] = joined["token"]
    seen = set()

    def look(scene):
        seen.add(scene)
        for name, display in displays.items():
            shows(display, server)
            audit(display, f"six-{name}-{scene}")
            fits(display)
        audit(phone, f"narrow-{scene}")

    server.begin(lots="dealt", agendas="dealt")
    while "over" not in seen:
        view = server.view()
        game = view["game"]
        scene = "reveal" if "reveal" in view["details"] and game["phase"] == "vote" else game["phase"]
        if scene == "vote" and len(game["belt"]) == 5 and "undo" not in seen:
            look("full-belt")
            server.move({"do": "undo"})
            look("undo")
            server.move({"do": "redo"})
        if scene not in seen:
            look(scene)
        for seat in view["details"]["awaited"][:1]:
            spaces = {lot["card"]: lot["open"] for lot in game["belt"]}
            move = max(server.view(seat)["moves"], key=lambda move: spaces.get(move.get("lot"), 0))
            assert server.move(move, seat).status == 200
            skip_ceremony(server)
    assert seen == {"draft", "vote", "full-belt", "undo", "pick", "reveal", "over"}


def test_the_display_breaks_no_word_of_a_lots_name(screens, server):
    display = screens.display()
    server.join(1, 2, 3)
    server.begin()
    lots = server.ok("GET", "/api/cards")["lots"]
    for lot in sorted(lots, key=lambda lot: max(map(len, lot["name"].split())))[-4:]:
        assert server.move({"do": "flip", "card": lot["id"]}).status == 200
    titles = display.locator(".lot .title")
    expect(titles).to_have_count(4)

    assert (
        titles.evaluate_all("""(titles) => titles.flatMap(({ firstChild: text }) =>
        [...text.data.matchAll(/[^ -]+/g)].filter((word) => {
            const range = new Range();
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            return range.getClientRects().length > 1;
        }).map(([word]) => word))""")
        == []
    )
