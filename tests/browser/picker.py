"""Entering real cards by tapping what they show."""

import re

from playwright.sync_api import expect

from tests.browser.playing import tap

DONE = {"process": "processed", "probe": "probed", "free": "freed"}


def picker(page):
    return page.get_by_role("dialog").filter(has=page.locator(".picker"))


def tiles(page):
    return picker(page).locator(".tile")


def tap_number(where, number, noun):
    tap(where, re.compile(f"^{number} {noun}s?$"))


def sketch_lot(page, lot):
    dialog = picker(page)
    tap_number(dialog, lot["cows"], "cow")
    tap_number(dialog, lot["spaces"], "space")
    for fate in lot.get("printed", ()):
        tap(dialog, re.compile(f"printed {fate} vote"))


def tap_tile(page, card):
    tiles(page).filter(has_text=card.get("name", "")).first.click()
    expect(picker(page)).to_have_count(0)


def tap_in_lot(page, lot):
    """From the row of pictures that stands ready when a lot is due."""
    tap_number(page.locator(".first-tap"), lot["hipsters"], "hipster")
    sketch_lot(page, lot)
    tap_tile(page, lot)


def choose_lot(page, lot):
    """In a picker that is open already."""
    tap_number(picker(page), lot["hipsters"], "hipster")
    sketch_lot(page, lot)
    tap_tile(page, lot)


def sketch_agenda(page, agenda):
    for score in agenda["scores"]:
        for unit, word in (("vp", "VP"), ("mad", "Mad")):
            for points in range(score.get(unit, 0)):
                tap(picker(page), f"{DONE[score['fate']]} {score['kind']}: {points} {word}")
    if agenda.get("mark"):
        tap(picker(page), f"Marked {agenda['mark']}", exact=True)


def choose_agenda_by_face(page, agenda):
    sketch_agenda(page, agenda)
    tap_tile(page, agenda)
