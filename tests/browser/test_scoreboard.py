from playwright.sync_api import expect


def counter(page, name, track):
    return page.get_by_role("group", name=f"{name}, {track}")


def test_the_scoreboard_from_the_lobby_to_the_end_by_screens_and_buttons(screens, server, audit):
    history = screens.open("/history")
    expect(history.get_by_text("Nothing on file")).to_be_visible()
    audit(history, "history-empty")
    display, phone = screens.display(), screens.phone(1)
    for seat in range(2, 7):
        server.press(f"seat{seat}-free")
    display.get_by_role("button", name="Set up a game").click()
    display.get_by_role("dialog").get_by_text("Scoreboard").click()
    display.get_by_role("dialog").get_by_role("button", name="Start").click()

    for _ in range(3):
        counter(phone, "Red", "VP").get_by_role("button", name="One more").click()
    counter(display, "Blue", "Mad CAO").get_by_role("button", name="One more").click()
    expect(counter(phone, "Blue", "Mad CAO")).to_contain_text("1")
    server.press("seat3-free")
    expect(counter(display, "Yellow", "VP")).to_contain_text("1")
    expect(counter(display, "Red", "VP")).to_contain_text("3")
    audit(display, "scoreboard-display")
    audit(phone, "scoreboard-phone")
    phone.get_by_role("button", name="Undo").click()
    phone.get_by_role("button", name="Undo it").click()
    expect(counter(display, "Yellow", "VP")).to_contain_text("0")

    phone.get_by_role("button", name="Menu").click()
    menu = phone.get_by_role("dialog")
    expect(menu).to_contain_text("Put the game away")
    phone.keyboard.press("Escape")
    phone.get_by_role("button", name="Finish the game").click()

    expect(display.get_by_role("heading", name="Red wins.")).to_be_visible()
    audit(display, "scoreboard-ending")
    audit(phone, "scoreboard-phone-ending")
    display.get_by_role("button", name="Rules").click()
    expect(display.get_by_role("dialog")).to_contain_text("There are no rules")
    audit(display, "scoreboard-rules")
    phone.get_by_role("link", name="Read the recap").click()
    expect(phone.get_by_role("button", name="Rematch")).to_be_visible()
    audit(phone, "scoreboard-recap")
