import json

from playwright.sync_api import expect

from companion.config import DEFAULT_PINS
from companion.panel import WIRED_BUTTONS
from tests.support.served import wait_until


def hardware(server):
    return server.ok("GET", "/api/hardware")


def open_test(screens, server, fragment="", **options):
    page = screens.open("/hardware", **options)
    expect(page.get_by_role("button", name="Stop the test")).to_be_visible()
    if fragment:
        first = hardware(server)["test"]["id"]
        page.get_by_role("link", name=fragment).click()
        wait_until(lambda: (hardware(server)["test"] or {"id": first})["id"] != first)
    return page


def seats(server):
    return [each["seat"] for each in server.view()["table"]["seats"]]


def test_the_page_shows_each_device_at_work_until_a_game_begins(screens, server, audit):
    page = open_test(screens, server)
    expect(page.get_by_role("list", name="Devices")).to_contain_text("193 LEDs")
    server.press("seat2-probe")
    expect(page.get_by_text("Seat 2’s Probe, on GPIO23")).to_be_visible()
    assert seats(server) == []

    server.scan("<b>8A4C")
    expect(page.get_by_text("3c 62 3e 38 41 34 43 0d")).to_be_visible()
    expect(page.get_by_text("Last tag: <B>8A4C")).to_be_visible()
    page.get_by_role("button", name="Blue").click()
    wait_until(lambda: all(pixel[:5] == "#0000" != pixel[:3] + pixel[5:] for pixel in server.leds()["seat6"]))
    page.get_by_role("button", name="Each part").click()
    expect(page.get_by_text("Now: ")).to_be_visible()
    audit(page, "hardware")

    server.join(1, 2, 3)
    server.begin()
    expect(page.get_by_text("A game is in progress")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("8A4C")
    server.ok("DELETE", "/api/games/live")
    expect(page.get_by_text("The test ended when a game began")).to_be_visible()
    assert hardware(server)["test"] is None


def test_the_check_names_the_buttons_never_seen_and_gives_the_table_back(screens, server, audit):
    page = open_test(screens, server, "Check every button")
    for name in WIRED_BUTTONS.keys() - {"seat3-free", "undo"}:
        server.press(name)
    expect(page.get_by_text("23 of 25 present")).to_be_visible()
    page.get_by_role("button", name="I have pressed them all").click()
    missing = page.get_by_role("list", name="Never heard").get_by_role("listitem")
    expect(missing).to_have_text(["Seat 3’s Free (GPIO13)", "Undo (GPIO1)"])
    audit(page, "hardware-check")

    wait_until(lambda: hardware(server)["test"] is None)
    page.get_by_role("button", name="Try those again").click()
    wait_until(lambda: hardware(server)["test"])
    server.press("undo")
    server.press("seat3-free")
    expect(page.get_by_role("heading", name="Every button works")).to_be_visible()
    audit(page, "hardware-checked")
    wait_until(lambda: hardware(server)["test"] is None)
    assert seats(server) == []


def test_swapped_wires_are_learnt_and_a_shared_pin_is_caught(screens, server, audit):
    page = open_test(screens, server, "Learn the wiring")
    heading = page.get_by_role("heading", level=1)
    expect(heading).to_have_text("Press seat 1’s Process")
    server.press("seat1-probe")
    expect(heading).to_have_text("Press seat 1’s Probe")
    server.press("seat1-probe")
    expect(page.get_by_role("alert")).to_contain_text("GPIO17 is taken: Seat 1’s Process")
    audit(page, "hardware-wiring")
    server.press("seat1-process")
    expect(heading).to_have_text("Press seat 1’s Free")
    page.get_by_role("button", name="Skip it").click()
    for group in (*(f"seat {seat}" for seat in range(1, 7)), "the belt"):
        page.get_by_role("button", name=f"Skip {group}").click()
    expect(page.get_by_role("button", name="Save this wiring")).to_be_visible()
    audit(page, "hardware-wired")
    page.get_by_role("button", name="Save this wiring").click()

    expect(heading).to_have_text("Hardware")
    learnt = json.loads((server.data / "button-pins.json").read_text())
    assert learnt == DEFAULT_PINS | {"seat1-process": 17, "seat1-probe": 4}
    page.close()
    wait_until(lambda: hardware(server)["test"] is None)
    server.press("seat1-process")
    assert wait_until(lambda: seats(server)) == [1]


def test_a_button_that_jams_during_the_check_is_named(screens, server):
    server.ok("PUT", "/api/hardware/wiring", {"pins": {"seat1-free": 27, "undo": 1}})
    page = open_test(screens, server, "Check every button")
    server.down("undo")
    server.press("seat1-free")
    expect(page.get_by_role("heading", level=1)).to_have_text("1 button needs a look")
    expect(page.get_by_role("list", name="Never heard")).to_have_text("Undo (GPIO1), stuck down")


def test_a_button_let_go_since_the_last_poll_is_not_called_stuck(screens, server):
    def is_down(report):
        return next(each["down"] for each in report["buttons"] if each["name"] == "undo")

    server.ok("PUT", "/api/hardware/wiring", {"pins": {"seat1-free": 27, "undo": 1}})
    page = open_test(screens, server, "Check every button")
    with page.expect_response(lambda answer: "/api/hardware" in answer.url and is_down(answer.json())):
        server.down("undo")
    page.evaluate("() => { window.setTimeout = () => 0; }")  # Which ends the polling.
    page.wait_for_timeout(300)
    server.up("undo")
    wait_until(lambda: not is_down(hardware(server)))
    page.get_by_role("button", name="I have pressed them all").press("Enter")
    expect(page.get_by_role("list", name="Never heard")).to_have_text("Seat 1’s Free (GPIO27)")


def key(server, port, name):
    for down in (True, False):
        server.ok("PUT", f"/api/simulator/usb/{port}", {"key": name, "down": down})


def test_a_keypad_is_heard_only_once_assigned_and_one_key_changes_one_button(screens, server, audit):
    key(server, "1-1.2", "BTN_TRIGGER_HAPPY1")
    key(server, "1-1.3", "KEY_KP1")
    key(server, "1-1.4", "KEY_A")
    page = open_test(screens, server)
    devices = page.get_by_role("list", name="Plugged in").get_by_role("listitem")
    devices.nth(2).get_by_role("button", name="Use as the scanner").click()
    expect(devices).to_contain_text(["seats 1, 2, 3 and 4", "does not listen", "The card reader"])
    audit(page, "hardware-usb")
    before = hardware(server)["buttons"]

    devices.nth(1).get_by_role("link", name="Use for buttons").click()
    page.get_by_role("button", name="Learn Undo of The belt").click()
    wait_until(lambda: hardware(server)["test"]["pins"])
    key(server, "1-1.3", "KEY_KP0")
    expect(page.get_by_role("heading", level=1)).to_have_text("1 button learnt")
    page.get_by_role("button", name="Learn Process of Seat 6").click()
    page.get_by_role("button", name="Not fitted", exact=True).click()
    audit(page, "hardware-keypad")
    page.get_by_role("button", name="Save this wiring").click()

    expect(devices.nth(1)).to_contain_text("Buttons for the whole table")
    changed = {each["name"]: each["inputs"] for each in hardware(server)["buttons"] if each not in before}
    keypad = {"usb": "1-1.3", "key": "KEY_KP0", "model": "SIM-Keyboard"}
    assert changed == {"undo": [{"pin": 1}, keypad], "seat6-process": []}


def test_forgetting_a_missing_device_spares_the_one_now_in_its_port(screens, server):
    def wire(button, name):
        key(server, "1-1.2", name)
        server.ok("PUT", "/api/hardware/wiring", {"inputs": {button: [{"usb": "1-1.2", "key": name}]}})

    def uses():
        return [(each["name"], each["use"]) for each in hardware(server)["usb"]]

    wire("undo", "BTN_TRIGGER")
    server.ok("DELETE", "/api/simulator/usb/1-1.2")
    wire("doubler", "KEY_KP1")
    page = open_test(screens, server)
    page.get_by_role("listitem").filter(has_text="Wired to this port").get_by_role(
        "button", name="Forget"
    ).click()
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    wait_until(lambda: len(uses()) == 1)
    assert uses() == [("SIM-Keyboard", "buttons")]
    server.ok("DELETE", "/api/hardware/usb/1-1.2")
    assert uses() == [("SIM-Keyboard", None)]


def test_a_display_on_the_tables_own_machine_takes_a_keyboard_and_a_scanner(screens, server, audit):
    page = screens.display()
    page.get_by_role("button", name="Use this keyboard").click()
    expect(page.get_by_role("dialog")).to_contain_text("Five keys for each seat")
    audit(page, "display-keyboard")
    page.keyboard.press("Escape")
    for seated, name in enumerate(("Digit1", "Digit7", "KeyE"), 1):
        page.keyboard.press(name, delay=80)
        wait_until(lambda seated=seated: len(seats(server)) == seated)
    server.begin(deck="starter")
    # A code with a line end inside it.
    # All at once, as a busy machine cannot be trusted to type as fast as a scanner.
    page.evaluate(
        """() => { for (const code of ["KeyL", "Enter", "Digit0", "Digit1", "Enter"])
            for (const type of ["keydown", "keyup"])
            document.body.dispatchEvent(new KeyboardEvent(type, { code, bubbles: true })); }"""
    )
    assert wait_until(lambda: server.view()["game"]["belt"])[0]["card"] == "L01"

    for card in ("L02", "L03", "L04"):
        server.scan(card)
    key(server, "1-1.2", "BTN_TRIGGER_HAPPY20")
    voter = wait_until(lambda: server.view()["game"]["turn"])
    key(server, "1-1.2", f"BTN_TRIGGER_HAPPY{5 * voter - 4}")
    wait_until(lambda: server.view()["details"].get("chosen_slot"))
    legend = page.get_by_title("Your buzzer")
    expect(legend).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_contain_text("turn")
    audit(page, "display-buzzers")
    legend.click()
    expect(page.get_by_role("dialog")).to_contain_text("together to undo")
    audit(page, "display-buzzer-keys")


def test_a_buzz_set_that_only_the_browser_can_see_seats_a_player(screens, server):
    page = screens.display(
        script="""const buttons = Array.from({ length: 20 }, (_, at) => ({ pressed: at === 5 }));
        navigator.getGamepads = () => [null, { index: 1, id: "Vendor: 054c Product: 0002", buttons }];"""
    )
    page.get_by_role("button", name="Use this keyboard").click()
    page.evaluate("dispatchEvent(new Event('gamepadconnected'))")
    assert wait_until(lambda: seats(server)) == [2]


def test_the_browsers_buzz_sets_count_as_plugged_in_for_as_long_as_it_sees_them(screens, server):
    def plugged():
        return [each["seats"] for each in hardware(server)["usb"] if each["name"]]

    page = screens.display(
        script="""window.pads = [0, 1].map((index) => ({ index, id: "Buzz", buttons: [{ pressed: false }] }));
        navigator.getGamepads = () => pads;"""
    )
    page.get_by_role("button", name="Use this keyboard").click()
    page.evaluate("dispatchEvent(new Event('gamepadconnected')); pads[1].buttons[0].pressed = true")
    assert wait_until(lambda: seats(server)) == [5]
    with page.expect_response("**/api/hardware/keys"):
        page.evaluate("dispatchEvent(new Event('blur'))")
    assert plugged() == [[1, 2, 3, 4], [5, 6]]
    page.evaluate("pads[0] = null")
    wait_until(lambda: plugged() == [[5, 6]])
    page.goto("about:blank")
    wait_until(lambda: not plugged())


def test_a_browser_that_has_the_host_key_needs_no_table_code(screens, serve):
    screens.server = serve('host_key = "KEY-OF-THE-HOST"')
    page = screens.open("/host#key=KEY-OF-THE-HOST", code=False)
    wait_until(lambda: page.evaluate("localStorage['companion.host-key']"))
    page.evaluate("localStorage.removeItem('companion.code')")
    with page.expect_request("**/api/hardware/tests") as asked:
        page.goto(screens.url("/hardware", code=False))
    assert asked.value.headers["authorization"] == "Bearer KEY-OF-THE-HOST"
