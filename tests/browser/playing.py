"""Playing Processing by touching the pages."""

import re

from playwright.sync_api import expect

from companion.language.catalogue import words
from tests.browser import access
from tests.support.served import wait_until

TABLET = (1024, 768)


def tap(page, name, **options):
    page.get_by_role("button", name=name, **options).first.click()


def from_menu(page, *names):
    """Audits each dialog on the way."""
    tap(page, "Menu")
    for name in names:
        expect(page.get_by_role("dialog").get_by_role("button", name=name).first).to_be_visible()
        assert access.faults(page) == []
        tap(page.get_by_role("dialog"), name)


def headline(page):
    return page.get_by_role("heading", level=1)


def begin_voting(server, **settings):
    server.begin(**{"rules": "intro", "lots": "dealt", "agendas": "dealt", "overseer": 1, **settings})


def skip_ceremony(server):
    server.ok("DELETE", "/api/ceremony")


def play_for(server, seat, **changes):
    """Makes the seat's first legal move, with no page."""
    assert server.move(server.view(seat)["moves"][0] | changes, seat).status == 200
    skip_ceremony(server)


def moves_on(server, act):
    before = server.view()["prompt"]
    act()
    wait_until(lambda: server.view()["prompt"] != before, "the table to move on")
    skip_ceremony(server)


def vote(page, lot=0):
    """The review of the last round may still lie over a display's belt."""
    expect(page.locator('.lot[aria-disabled="false"], .floor .reveal').first).to_be_visible()
    if page.locator(".floor .reveal").count():
        tap(page, "Noted")
    page.locator('.lot[aria-disabled="false"]').nth(lot).click()
    page.locator(".ballot .fate:enabled").first.click()


def answers_a_vote(response):
    """Not the choice of its lot, which may be sent again just before it."""
    return '"vote"' in (response.request.post_data or "")


def choose_agenda(page):
    tap(page, "Look at your")
    expect(page.locator(".agenda").first).to_be_visible()
    if page.get_by_role("radio").count():
        page.get_by_role("radio").first.check()
    for side in range(page.locator(".agenda").first.locator(".ways button").count()):
        page.locator(".ways").nth(side).get_by_role("button").nth(side).click()
    tap(page, re.compile("Lock it in|Pass (it|them) on"))


def fits(display):
    """Nothing scrolls, and nothing spills out of the box that it is drawn in."""
    spilt = display.evaluate(
        """() => [document.documentElement, ...document.querySelectorAll(
                ".works, .side, .player, .lot, .reveal, .gains li, .finals button")]
            .filter(b => b.scrollHeight > b.clientHeight + 2 || b.scrollWidth > b.clientWidth + 2)
            .map(box => box.className || box.localName)"""
    )
    assert spilt == [], spilt


def catches_up(page, server):
    """Call between a move made without the page and a tap, which could otherwise land on an older view."""
    drawn = page.locator("body")
    wait_until(lambda: drawn.get_attribute("data-prompt") == server.view()["prompt"], "the page to catch up")


def shows(display, server):
    skip_ceremony(server)
    catches_up(display, server)
    expect(headline(display)).to_have_text(words(server.view()["details"]["headline"]))
