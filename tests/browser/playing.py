"""Playing Processing by touching the pages."""

import re

from playwright.sync_api import expect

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


def play_for(server, seat, **changes):
    """Makes the seat's first legal move, with no page."""
    assert server.move(server.view(seat)["moves"][0] | changes, seat).status == 200


def moves_on(server, act):
    before = server.view()["prompt"]
    act()
    wait_until(lambda: server.view()["prompt"] != before, "the table to move on")


def vote(page, lot=0):
    page.locator('.lot[aria-disabled="false"]').nth(lot).click()
    page.locator(".ballot .fate:enabled").first.click()


def choose_agenda(page):
    tap(page, "Look at your")
    page.get_by_role("radio").first.check()
    tap(page, re.compile("Lock it in|Pass it on"))


def fits(display):
    """Nothing scrolls, and nothing spills out of the box that it is drawn in."""
    spilt = display.evaluate(
        """() => [document.documentElement, ...document.querySelectorAll(
                ".works, .player, .lot, .reveal, .gains li, .finals li, .bins li")]
            .filter(b => b.scrollHeight > b.clientHeight + 2 || b.scrollWidth > b.clientWidth + 2)
            .map(box => box.className || box.localName)"""
    )
    assert spilt == [], spilt


def shows(display, server):
    expect(headline(display)).to_have_text(server.view()["details"]["headline"])
