import csv
import io

from playwright.sync_api import expect

DONE = {"process": "processed", "probe": "probed", "free": "freed"}
HEADER = "type,id,name,hipsters,cows,spaces,printed,mark,vp,mad,tags\n"


def open_deck(screens, name="my-box"):
    page = screens.open("/decks")
    page.get_by_role("link", name=name).click()
    expect(page.get_by_label("Open each card that is scanned")).to_be_visible()
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def dial(page, legend, number):
    return page.get_by_role("group", name=legend).get_by_label(str(number))


def taps_for(page, card):
    """What a player taps to describe the card, from an empty form."""
    for field in ("hipsters", "cows", "spaces", "mark"):
        if card.get(field):
            yield dial(page, field, card[field])
    for fate in card.get("printed", ()):
        yield page.get_by_role("button", name=fate)
    for score in card.get("scores", ()):
        pair = page.get_by_role("group", name=f"{DONE[score['fate']]} {score['kind']}")
        yield from [pair.get_by_role("button", name="VP")] * score["vp"]
        yield from [pair.get_by_role("button", name="Mad")] * score["mad"]
    yield page.get_by_role("button", name="Save")


def describe(page, **card):
    for target in taps_for(page, card):
        target.click()


def expect_card(page, title):
    expect(page.get_by_role("heading", level=1)).to_have_text(title)


def scan_new(page, server, tag):
    server.scan(tag)
    expect(button(page, f"Take off the tag {tag}")).to_be_visible()


def scan_again(page, server, tag):
    page.wait_for_timeout(1600)  # Any sooner, and the card is taken to be still on the reader.
    scan_new(page, server, tag)


def stored(server, name="my-box"):
    return server.ok("GET", f"/api/decks/{name}")["deck"]


def essence(card):
    return {**card, "name": "", "scores": sorted(map(str, card.get("scores", ())))}


def test_a_box_is_entered_by_scan_tap_next(screens, server, audit):
    starter = stored(server, "starter")
    piles = {"lot": starter["lots"][15:17], "agenda": starter["agendas"][11:13]}
    blanks = "".join(f"{kind},{card['id']}\n" for kind, cards in piles.items() for card in cards)
    server.ok("PUT", "/api/decks/small", (HEADER + blanks).encode())
    page = open_deck(screens, "small")
    cards = piles["lot"] + piles["agenda"]
    for card in cards:
        scan_new(page, server, f"TAG-{card['id']}")
        describe(page, **card)
        expect(page.get_by_text(f"{card['id']} is saved")).to_be_visible()

    expect(page.get_by_text("4 of 4 described, 4 tagged")).to_be_visible()
    audit(page, "decks-deck")
    box = stored(server, "small")
    assert list(map(essence, box["lots"] + box["agendas"])) == list(map(essence, cards))
    assert box["tags"] == {f"TAG-{card['id']}": card["id"] for card in cards}


def test_tags_are_confirmed_added_replaced_and_never_shared(screens, server, audit):
    page = open_deck(screens)
    scan_new(page, server, "AA11")
    audit(page, "decks-lot")
    assert "tags" not in stored(server)
    page.get_by_label("Name, if you like").fill("<b>Barn</b>")
    describe(page, cows=2, spaces=4)

    expect_card(page, "Lot L02")
    button(page, "Save and next").click()
    expect(page.get_by_text("Tap what the card shows first")).to_be_visible()
    scan_new(page, server, "DD44")
    server.scan("AA11")
    expect(page.get_by_role("dialog")).to_contain_text("That tag is on L01, <b>Barn</b>")
    audit(page, "decks-tag-taken")
    button(page, "Open L01 without saving").click()
    page.get_by_role("link", name="my-box").click()
    page.get_by_role("link", name="<b>Barn</b>").click()
    expect_card(page, "Lot L01")
    for tag, answer in (("BB22", "This card’s new tag"), ("CC33", "One more tag")):
        server.scan(tag)
        page.get_by_role("button", name=answer).click()
    button(page, "Save").click()

    expect_card(page, "my-box")
    assert stored(server)["tags"] == {"BB22": "L01", "CC33": "L01"}
    server.scan("A07")
    expect_card(page, "Agenda A07")
    audit(page, "decks-agenda")
    page.get_by_role("button", name="VP").first.click()
    server.scan("A09")
    button(page, "Save this as A09").click()
    expect(page.get_by_text("A09 is saved")).to_be_visible()
    assert [each["id"] for each in stored(server)["agendas"] if each["scores"]] == ["A09"]


def test_a_card_learnt_elsewhere_is_kept_and_so_is_this_phones(screens, server):
    screens.allow("status of 409")
    page = open_deck(screens)
    server.join(1, 2, 3)
    server.begin(deck="my-box")
    expect(page.get_by_text("A game has the reader")).to_be_visible()
    button(page, "Enter the blank cards").click()
    lot = {"id": "L01", "hipsters": 3, "spaces": 6}
    assert server.move({"do": "describe-lot", "lot": lot}).status == 200

    describe(page, cows=1, spaces=3)
    button(page, "Save mine as another card").click()
    expect_card(page, "Lot L03")
    page.get_by_role("link", name="my-box").click()
    page.get_by_role("link", name="L02").click()
    button(page, "Copy this card").click()
    describe(page)
    expect_card(page, "Lot L04")
    assert [(each["hipsters"], each["cows"]) for each in stored(server)["lots"][:3]] == [
        (3, 0),
        (0, 1),
        (0, 1),
    ]


def test_a_sheet_is_imported_only_once_mended_and_comes_back_out(screens, server, audit):
    screens.allow("status of 400")
    page = screens.open("/decks")
    expect_card(page, "Decks")
    audit(page, "decks-list")
    button(page, "Import a sheet").click()

    def upload(rows):
        file = {"name": "Łódź.csv", "mimeType": "text/csv", "buffer": (HEADER + rows).encode("utf-8-sig")}
        page.get_by_label("The sheet").set_input_files(file)
        button(page, "Import").click()

    upload("lot,L1,,many,0,3,,,,,\nlot,L2,,1,0,3,eaten,,,,\n")
    problems = page.get_by_role("list", name="Problems").get_by_role("listitem")
    expect(problems).to_contain_text(["Row 2 (L1), column hipsters", "Row 3 (L2), column printed"])
    audit(page, "decks-import")
    assert not any(each["stored"] for each in server.ok("GET", "/api/decks")["decks"])

    upload("lot,L1,Barn,2,0,3,,,,,AB12\n")
    expect_card(page, "Łódź")
    with page.expect_download() as sheet:
        button(page, "Export").click()
    rows = list(csv.reader(io.StringIO(sheet.value.path().read_text("utf-8-sig"))))
    assert rows[1] == ["lot", "L1", "Barn", "2", "0", "3", "", "", "", "", "AB12"]
    button(page, "Print").click()
    expect(button(page, "Download the labels")).to_be_visible()
    audit(page, "decks-print")
    with page.expect_download() as pdf:
        button(page, "Download the labels").click()
    assert pdf.value.path().read_bytes().startswith(b"%PDF")


def test_a_deck_is_made_and_deleted_with_or_without_an_editor(screens, server, audit):
    page = screens.open("/decks")
    for source, opener in (("my-box", "New blank deck"), ("day-job", "Copy")):
        if opener == "Copy":
            page.get_by_role("link", name=source).click()
        button(page, opener).click()
        page.get_by_label("The deck’s name").fill("Ours & more")
        audit(page, "decks-name")
        button(page, "Make it").click()
        expect_card(page, "Ours & more")
        audit(page, f"decks-{source}")
        assert stored(server, "Ours%20&%20more") == stored(server, source)

        button(page, "Delete").click()
        page.get_by_role("dialog").get_by_role("button", name="Delete").click()
        expect_card(page, "Decks")
        expect(page.get_by_role("link", name="Ours")).to_have_count(0)


def test_a_guessed_encoding_shows_its_names_before_anything_is_stored(screens, server, audit):
    page = screens.open("/decks")
    button(page, "Import a sheet").click()
    sheet = (HEADER + "lot,L1,Коровы,2,0,3,,,,,\n").encode("cp1251")
    page.get_by_label("The sheet").set_input_files(
        {"name": "ru.csv", "mimeType": "text/csv", "buffer": sheet}
    )
    button(page, "Import").click()

    names = page.get_by_role("list", name="Names as they were read")
    expect(names).to_have_text("Êîðîâû")
    audit(page, "decks-encoding")
    assert not any(each["stored"] for each in server.ok("GET", "/api/decks")["decks"])
    page.get_by_label("text encoding").select_option("cp1251")
    expect(names).to_have_text("Коровы")
    button(page, "They are right: import").click()
    expect_card(page, "ru")
    assert stored(server, "ru")["lots"][0]["name"] == "Коровы"


def test_back_keeps_what_was_entered(screens, server):
    page = open_deck(screens)
    page.get_by_role("link", name="L05").click()
    page.get_by_label("Name, if you like").fill("Barn")
    dial(page, "cows", 2).click()
    page.go_back()
    expect(page.get_by_role("link", name="L05")).to_contain_text("Not saved")
    page.go_back()
    page.get_by_role("link", name="my-box").click()
    page.get_by_role("link", name="L05").click()
    describe(page, spaces=3)

    expect_card(page, "Lot L06")
    assert [stored(server)["lots"][4][each] for each in ("name", "cows")] == ["Barn", 2]


def test_a_scan_reopens_its_own_draft_and_replaces_no_other(screens, server):
    page = open_deck(screens)
    scan_new(page, server, "AA11BB22")
    dial(page, "cows", 2).click()
    page.go_back()
    expect(page.get_by_role("link", name="L01")).to_contain_text("Not saved")
    scan_new(page, server, "CC33DD44")
    expect_card(page, "Lot L02")
    page.go_back()
    expect(page.get_by_role("link", name="L02")).to_contain_text("Not saved")

    scan_again(page, server, "AA11BB22")
    expect_card(page, "Lot L01")
    describe(page, spaces=3)
    expect_card(page, "Lot L03")
    assert stored(server)["lots"][0]["cows"] == 2
    scan_again(page, server, "CC33DD44")
    expect_card(page, "Lot L02")


def test_a_card_added_for_a_new_tag_leaves_an_unsaved_new_card_alone(screens, server):
    page = open_deck(screens, "starter")
    for tag, card in [("AA11BB22", "L28"), ("CC33DD44", "L29")]:
        server.scan(tag)
        expect(page.get_by_text(tag)).to_be_visible()
        button(page, "Add a lot").click()
        expect_card(page, f"Lot {card}")
        page.go_back()
        expect_card(page, "starter")

    scan_again(page, server, "CC33DD44")
    expect_card(page, "Lot L29")
    page.go_back()
    button(page, "Add a lot").click()
    expect(button(page, "Take off the tag AA11BB22")).to_be_visible()
