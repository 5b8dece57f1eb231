"""How many taps it takes to enter a card that the deck knows."""

import random
import statistics

import msgspec
import pytest
from playwright.sync_api import expect

from tests.browser.picker import picker, tap_number, tiles
from tests.browser.playing import tap
from tests.games.processing.real_box import true_box
from tests.support.processing import STARTER

IN_VIEW = 6  # Faces that a phone shows with no scrolling.

# Someone taps what they see, in the picker's order, until their card is among the few in view, and taps that.
COUNT = """async ([cards, inView]) => {
  const { faces, lotFits, agendaFits } = await import("/web/games/processing/narrowing.js");
  return cards.map((card) => {
    const isLot = "spaces" in card;
    const seen = isLot ? ["hipsters", "cows", "spaces"].map((field) => ({ [field]: card[field] }))
      : card.scores.map((_, at) => ({ scores: card.scores.slice(0, at + 1) }));
    const taps = isLot ? { printed: [] } : { scores: [] };
    const left = () => faces(cards).filter((face) => (isLot ? lotFits : agendaFits)(face, taps));
    let count = 0;
    do {
      Object.assign(taps, seen.shift());
      count += 1;
    } while (left().length > inView && seen.length);
    return left().length > inView ? Infinity : count + 1;
  });
}"""


def learnt_box(seed):
    return [[card.face for card in pile] for pile in true_box(random.Random(seed))]


def test_every_known_card_takes_at_most_four_taps_and_typically_three(screens, server):
    page = screens.open()
    boxes = {
        "starter": (STARTER.lots, STARTER.agendas),
        **{f"box {seed}": learnt_box(seed) for seed in range(20)},
    }
    for name, piles in boxes.items():
        for pile in piles:
            counts = page.evaluate(COUNT, [msgspec.json.decode(msgspec.json.encode(pile)), IN_VIEW])
            print(name, type(pile[0]).__name__, sorted(counts))
            # A lot's first tap is on the page. The agenda picker takes one to open, once for a hand.
            assert max(counts) + (pile is piles[1]) <= 4
            assert statistics.median(counts) <= 3


@pytest.mark.parametrize("pile", ["lots", "agendas"])
def test_six_faces_are_in_view_and_nothing_moves_as_they_narrow(screens, server, audit, pile):
    phone = screens.phone(1)
    server.join(2, 3)
    server.begin(box="printed")
    if pile == "lots":
        tap_number(phone.locator(".first-tap"), 2, "hipster")
    else:
        tap(phone, "Tap one in")
    expect(tiles(phone).nth(IN_VIEW - 1)).to_be_in_viewport(ratio=0.8)
    audit(phone, f"phone-picker-{pile}")
    controls = picker(phone).locator(".sketch")
    before, many = controls.bounding_box(), tiles(phone).count()

    tap(picker(phone), "1 cow" if pile == "lots" else "freed cows: 0 VP", exact=True)

    expect(tiles(phone)).not_to_have_count(many)
    assert controls.bounding_box() == before
    audit(phone, f"phone-picker-{pile}-narrowed")
