"""Browsers that are old, that block storage, or that would let the screen sleep."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import TABLET, begin_voting, headline, moves_on, tap, vote

NO_STORAGE = """
for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError"); } });
}
"""
# Some of what has come since Chrome 87 and iOS 15.0. The linter looks for the rest.
OLDEST = """
for (const [owner, names] of [
  [Array.prototype, "findLast findLastIndex toSorted toReversed"], [String.prototype, "at"],
  [AbortSignal, "timeout any abort"], [HTMLFormElement.prototype, "requestSubmit"],
  [HTMLDialogElement.prototype, "show showModal close"], [window, "structuredClone BroadcastChannel"],
]) for (const name of names.split(" ")) delete owner[name];
"""


def sit_and_vote(server, phone):
    phone.get_by_role("group", name="Choose a seat").get_by_role("button").first.click()
    expect(phone.get_by_role("button", name="Menu")).to_be_visible()
    server.join(2, 3)
    begin_voting(server)
    phone.reload()
    expect(headline(phone)).to_have_text("Your vote, please.")
    moves_on(server, lambda: vote(phone))


def test_with_storage_blocked_a_phone_keeps_its_seat_and_leaves_nothing_for_the_next_site(screens, server):
    phone = screens.open(script=NO_STORAGE)
    sit_and_vote(server, phone)
    seated = phone.locator(".bar").get_by_text("Red")
    for way_back in (phone.go_back, phone.get_by_role("link", name="To the table").click):
        tap(phone, "Menu")
        with phone.expect_response("**/api/games*") as answer:
            phone.get_by_role("link", name="History").click()
        assert answer.value.ok
        way_back()
        expect(seated).to_be_visible()
    tap(phone, "Menu")
    tap(phone, "Language")
    tap(phone, "Deutsch")
    expect(phone.get_by_role("button", name="Menü")).to_be_visible()

    phone.route("http://other.test/", lambda route: route.fulfill(content_type="text/html", body="<p>"))
    phone.evaluate("location.assign('http://other.test/')")
    phone.wait_for_url("http://other.test/")
    assert phone.evaluate("[window.name, history.state, document.referrer]") == ["", None, ""]
    phone.go_back()
    expect(phone.get_by_role("button", name="Menü")).to_be_visible()


def test_the_phone_and_the_display_work_without_newer_features(screens, server):
    display = screens.display(TABLET, script=OLDEST)
    sit_and_vote(server, screens.open(script=OLDEST))
    expect(headline(display)).to_contain_text("Blue")


@pytest.mark.parametrize("path", ["/", "/display"])
def test_an_older_browser_gets_a_sentence(screens, path):
    screens.allow("")  # Whatever else goes wrong in it.
    page = screens.open(path, script="delete Element.prototype.replaceChildren")
    expect(page.get_by_role("heading")).to_contain_text("This browser is too old")

    page = screens.open(path)
    expect(page.get_by_text("too old")).to_be_hidden()
    page.route(
        "**/lib/api.js", lambda route: route.fulfill(content_type="text/javascript", body="new @ syntax")
    )
    page.reload()
    expect(page.get_by_role("heading")).to_contain_text("This browser is too old")


def test_over_plain_http_the_display_plays_a_video_to_stay_awake(screens):
    display = screens.display(TABLET)
    assert not display.evaluate("'wakeLock' in navigator")
    playing = (
        "() => { const film = document.querySelector('video'); return film?.videoWidth && !film.paused }"
    )
    display.wait_for_function(playing)
    expect(display.locator("video")).to_be_in_viewport(ratio=1)

    headline(display).click()
    display.wait_for_function(playing)
    assert display.locator("video").evaluate("film => !film.muted && film.srcObject.getAudioTracks().length")


def test_where_there_is_a_wake_lock_the_display_takes_it_again_each_time_it_is_shown(screens):
    granted = "window.locks = []; navigator.wakeLock = { request: async () => locks[locks.push({}) - 1] }"
    display = screens.display(TABLET, script=granted)
    display.wait_for_function("() => locks.length === 1")
    headline(display).click()
    display.evaluate("locks[0].released = true; document.dispatchEvent(new Event('visibilitychange'))")
    assert display.evaluate("[locks.length, document.querySelector('video')]") == [2, None]
