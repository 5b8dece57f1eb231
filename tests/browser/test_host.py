import tomllib

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import TV
from tests.host.fake_pi import HOTSPOT, FakePi
from tests.support.served import wait_until


@pytest.fixture
def pi(monkeypatch):
    with FakePi() as pi:
        monkeypatch.setenv("COMPANION_ROOT", str(pi.root))
        yield pi


@pytest.fixture
def server(pi, serve):
    server = serve()
    wait_until(lambda: server.ok("GET", "/api/wifi")["name"])
    return server


def key_of(server):
    return (server.data / "host/key").read_text()


def visit(page, subject):
    if "#" in page.url.rstrip("#"):
        page.get_by_role("link", name="Back", exact=True).click()
    page.get_by_role("navigation").get_by_role("link", name=subject).first.click()


def tap(page, name):
    page.get_by_role("button", name=name).last.click()


def test_the_host_signs_in_and_changes_settings(screens, server, audit):
    def saved():
        tap(page, "Save")
        expect(page.get_by_role("button", name="Save")).to_be_disabled()
        return tomllib.loads(server.data.with_name("config.toml").read_text())["leds"]

    screens.allow("status of 403", "status of 400")
    page = screens.open("/host", code=False)
    page.get_by_label("Host key").fill(server.code)
    tap(page, "Enter")
    expect(page.get_by_text("That takes the host key")).to_be_visible()
    audit(page, "host-gate")
    page.get_by_label("Host key").fill(key_of(server))
    tap(page, "Enter")
    expect(page.get_by_text(server.code)).to_be_visible()
    audit(page, "host-home")

    visit(page, "Settings")
    page.get_by_label("Brightness").fill("50")
    tap(page, "Save")
    expect(page.get_by_text("leds.brightness cannot be 50")).to_be_visible()
    page.get_by_label("Brightness").fill("0,1")
    page.get_by_label("Order of colours").select_option("bgr")
    page.get_by_text("Where each group of lights is").click()
    page.get_by_label("vp first").fill("0")
    page.get_by_label("vp count").fill("30")
    page.get_by_label("vp reverse").check()
    audit(page, "host-settings")
    changed = {"brightness": 0.1, "order": "bgr", "simulate": True}
    assert saved() == {**changed, "segments": {"vp": {"first": 0, "count": 30, "reverse": True}}}
    page.get_by_label("vp first").fill("")
    page.get_by_label("vp count").fill("")
    assert saved() == changed


def test_wifi_updates_and_upkeep(screens, server, pi, audit):
    screens.allow("ERR_CONNECTION", "ERR_EMPTY_RESPONSE", "status of 401", "status of 503")
    page = screens.open(f"/host#key={key_of(server)}", code=False)
    expect(page).to_have_url(screens.url("/host", code=False))

    visit(page, "Wi-Fi")
    tap(page, "<b>Łódź</b>")
    page.get_by_label("Password").fill(" a password ")
    tap(page, "Join")
    expect(page.get_by_role("link", name=".local:")).to_be_visible()
    expect(page.get_by_text("comes back to tell you")).to_be_visible()
    audit(page, "host-joining")
    expect(page.get_by_text("<b>Łódź</b> refused the password")).to_be_visible()
    assert ["try", "<b>Łódź</b>", " a password "] in pi.asked
    audit(page, "host-wifi")
    pi.answers["try"] = pi.answers["join"]
    pi.may_join.clear()
    tap(page, "Cafe")
    tap(page, "Join")
    there = f"http://192.168.7.51:{server.port}/host#key={key_of(server)}"
    expect(page.get_by_role("link", name="192.168.7.51")).to_have_attribute("href", there)
    audit(page, "host-moving")
    pi.may_join.set()

    visit(page, "Update")
    tap(page, "Update")
    expect(page.get_by_text("Step 1 of 3")).to_be_visible()
    pi.write("run/companion-update", "offline")
    expect(page.get_by_text("needs the internet")).to_be_visible()
    audit(page, "host-update")

    for subject, text in (("Doctor", "config.toml"), ("Log", "From before the restart")):
        visit(page, subject)
        expect(page.get_by_text(text).first).to_be_visible()
        audit(page, f"host-{subject.lower()}")

    visit(page, "Host key")
    tap(page, "Renew the key")
    page.get_by_role("dialog").get_by_role("button", name="Renew the key").click()
    expect(page.get_by_text("The new key is")).to_be_visible()
    expect(page.get_by_text(key_of(server))).to_be_visible()

    visit(page, "Table card")
    with page.expect_download() as card:
        tap(page, "Make the PDF")
    assert card.value.path().read_bytes().startswith(b"%PDF")
    audit(page, "host-card")

    visit(page, "Backup")
    with page.expect_download() as backup:
        tap(page, "Download a backup")
    audit(page, "host-backup")
    server.join(1)
    page.get_by_label("Restore from a backup").set_input_files(backup.value.path())
    page.get_by_role("dialog").get_by_role("button", name="Restore").click()
    expect(page.get_by_text("The backup is restored")).to_be_visible()
    assert server.view()["table"]["seats"] == []

    visit(page, "Power")
    audit(page, "host-power")
    tap(page, "Restart the Pi")
    page.get_by_role("dialog").get_by_role("button", name="Restart the Pi").click()
    wait_until(lambda: ["reboot"] in pi.asked)


def test_the_host_lets_a_tv_in_without_taking_a_seat(screens, server, audit):
    tv = screens.open("/tv", TV, code=False)
    digits = tv.locator(".digits").inner_text()
    page = screens.open(f"/host#key={key_of(server)}", code=False)
    tap(page, "Connect a TV")
    page.get_by_label("The four digits").fill(digits)
    audit(page, "host-tv")
    page.get_by_role("button", name="Connect", exact=True).click()
    expect(tv.get_by_alt_text("QR code that joins the Wi-Fi")).to_be_visible()


def test_a_slip_in_the_config_is_named_on_the_host_page(screens, server, audit):
    server.stop()
    server.data.with_name("config.toml").write_text("[leds]\nbrightness = 30\n")
    server.start()
    assert "The host page names it" in server.view()["table"]["problems"]["config"]
    page = screens.open(f"/host#key={key_of(server)}", code=False)
    expect(page.locator(".fault")).to_contain_text("leds.brightness")
    audit(page, "host-config-fault")
    server.ok("PATCH", "/api/host/settings", {"leds": {"brightness": 0.3}}, key_of(server))
    expect(page.locator(".fault")).to_have_count(0)
    assert "config" not in server.view()["table"]["problems"]


def test_a_phone_lets_a_tv_in_by_its_digits(screens, server, audit):
    tv = screens.open("/tv", TV, code=False)
    digits = tv.locator(".digits").inner_text()
    audit(tv, "tv-digits")
    phone = screens.phone(1)
    tap(phone, "Menu")
    tap(phone, "Connect a TV")
    phone.get_by_label("The four digits").fill(digits)
    audit(phone, "tv-connect")
    phone.get_by_role("button", name="Connect", exact=True).click()
    expect(tv.get_by_alt_text("QR code that joins the Wi-Fi")).to_be_visible()
    audit(tv, "tv-hotspot")
    server.join(2, 3)
    server.begin(lots="dealt", agendas="dealt")
    expect(tv.get_by_role("banner")).to_contain_text(HOTSPOT["password"])


def test_a_wait_for_wrong_guesses_does_not_cost_the_host_their_key(screens, server, audit):
    screens.allow("status of 429")
    page = screens.open(f"/host#key={key_of(server)}", code=False)
    expect(page.get_by_text(server.code)).to_be_visible()
    wait = {"error": {"code": "too-many-guesses", "message": "Wait a minute."}}
    page.route("**/api/host/status", lambda route: route.fulfill(status=429, json=wait))
    page.reload()
    expect(page.get_by_text("Wait a minute.")).to_be_visible()
    audit(page, "host-wait")
    page.unroute("**/api/host/status")
    expect(page.get_by_text(server.code)).to_be_visible()
