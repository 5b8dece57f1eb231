"""An owner's first two nights with a real box. `LOTS=27 pytest` plays with all of it, and not a sample."""

import os
import random

import msgspec
import pytest
from playwright.sync_api import expect

from companion.games.labels import label
from tests.browser.picker import picker, sketch_agenda, sketch_lot, tap_number, tiles
from tests.browser.playing import catches_up, fits, headline, skip_ceremony, tap
from tests.games.processing.real_box import true_box
from tests.support.served import wait_until

LOTS = int(os.environ.get("LOTS", "6"))
SEATS = (1, 2, 3)


def face(card):
    return msgspec.json.decode(msgspec.json.encode(card.face))


class Night:
    """Cards are entered on the pages. Votes are posted, as other tests tap those."""

    def __init__(self, server, phone, display, audit, with_reader):
        self.server, self.phone, self.display, self.audit = server, phone, display, audit
        self.with_reader = with_reader
        lots, agendas = true_box(random.Random(3))
        self.lots = lots[:LOTS]
        self.hands = {seat: agendas[seat - 1 : 9 : 3] for seat in SEATS}
        self.described = 0

    def play(self, name):
        server, deck, lying = self.server, list(self.lots), {}
        self.described = 0
        while (view := server.view())["game"]["phase"] != "over":
            game = view["game"]
            if game["phase"] == "pick":
                self.pick(game["round"])
            elif view["details"]["by_tokens"]:
                server.move({"do": "end-voting"})
            elif game["phase"] == "vote":
                server.move(server.view(game["turn"])["moves"][0], game["turn"])
            elif not deck and LOTS < 27:
                server.move({"do": "use-tokens"})
            else:
                card = deck.pop() if deck else lying[server.ok("GET", "/api/cards")["next"][0]]
                lying[self.flip(card, self.display if len(deck) % 3 == 1 else self.phone)] = card
                if len(lying) == 4:
                    self.audit(self.phone, f"{name}-phone-flipped")
                    self.audit(self.display, f"{name}-tv-flipped")
                    fits(self.display)
        return self.described

    def flip(self, card, page):
        server, lot = self.server, face(card)
        before = server.view()
        if self.with_reader:
            server.scan(label("my-box", card.printed))
            wait_until(lambda: server.view()["prompt"] != before["prompt"], "the scan")
        if server.view()["details"]["step"] == before["details"]["step"]:
            catches_up(page, server)
            expect(page.locator(".first-tap[data-asked]")).to_have_count(int(self.with_reader))
            tap_number(page.locator(".first-tap"), lot["hipsters"], "hipster")
            sketch_lot(page, lot)
            if not self.described:
                self.audit(page, "night-new-lot")
            self.choose(page)
        wait_until(lambda: server.view()["details"]["step"] > before["details"]["step"], "the flip")
        view = server.view()
        laid = view["details"]["lots"][view["game"]["belt"][-1]["card"]]
        assert laid | {"id": "new"} == lot
        return laid["id"]

    def choose(self, page):
        """A new face is offered last, and only if no card that is left has it."""
        new = tiles(page).filter(has_text="A new card")
        is_new = new.count()
        self.described += is_new
        (new if is_new else tiles(page).first).click()

    def pick(self, round_number):
        server, phone = self.server, self.phone
        cards = {seat: hand[round_number - 1] for seat, hand in self.hands.items()}
        for seat, card in cards.items():
            if self.with_reader:
                server.down(f"seat{seat}-probe")
                server.scan(label("my-box", card.printed))
                wait_until(
                    lambda seat=seat: (
                        server.view(seat)["you"]["chosen"] or (seat == 3 and self.scored(round_number))
                    )
                )
                server.up(f"seat{seat}-probe")
                continue
            if seat == 1:
                catches_up(phone, server)
                tap(phone, "Tap one in")
                sketch_agenda(phone, face(card))
                self.choose(phone)
                expect(picker(phone)).to_have_count(0)
            else:
                server.move({"do": "hold-unknown", "seat": seat}, seat)
            server.move(server.view(seat)["moves"][-1], seat)
        for shown in server.view()["details"]["cards"].get("undescribed", ()):
            name = ("Red", "Blue", "Yellow")[shown["seat"] - 1]
            tap(self.display, f"Describe it {name}")
            sketch_agenda(self.display, face(cards[shown["seat"]]))
            if (round_number, name) == (1, "Blue"):
                self.audit(self.display, "night-tv-agenda")
            self.choose(self.display)
            expect(picker(self.display)).to_have_count(0)
        wait_until(lambda: self.scored(round_number), "the scoring")
        skip_ceremony(server)

    def scored(self, round_number):
        game = self.server.view()["game"]
        return game["round"] > round_number or game["phase"] == "over"


@pytest.mark.parametrize("with_reader", [True, False], ids=["reader", "no-reader"])
def test_each_card_is_described_on_the_first_night_and_none_on_the_second(
    screens, server, audit, with_reader
):
    display, phone = screens.display(), screens.phone(1)
    server.join(2, 3)
    tap(phone, "Set up a game")
    expect(phone.get_by_label("We own the boxed game")).to_be_visible()
    expect(phone.get_by_role("button", name="Start Processing")).to_be_disabled()
    audit(phone, "phone-first-question")
    phone.get_by_label("We own the boxed game").check()
    audit(phone, "phone-first-answer")
    tap(phone, "Start Processing")
    wait_until(lambda: server.view()["game"], "the start")
    audit(phone, "night-phone-first-flip")
    audit(display, "night-tv-first-flip")
    night = Night(server, phone, display, audit, with_reader)

    first = night.play("first-night")
    tap(phone, "Play again")
    wait_until(lambda: server.view()["table"]["playing"], "the second night")
    second = night.play("second-night")

    deck = server.ok("GET", "/api/decks/my-box")["deck"]
    known = sum(bool(card.get("spaces") or card.get("scores")) for card in (*deck["lots"], *deck["agendas"]))
    assert first + second == known
    # With the whole box, a game may end before its last lots are flipped.
    assert (first, second) == (LOTS + 9, 0) or (LOTS == 27 and second <= LOTS + 9 - first)


@pytest.mark.parametrize("tag", [label("my-box", "L01"), "L01", "04AA01"], ids=["label", "old-label", "chip"])
def test_the_owners_card_in_a_starter_game_leads_to_their_own_deck_in_one_tap(screens, server, audit, tag):
    display, phone = screens.display(), screens.phone(1)
    server.join(2, 3)
    server.begin()
    server.scan(tag)
    expect(display.locator(".card-question")).to_be_visible()
    audit(display, "tv-which-deck")
    audit(phone, "phone-which-deck")
    fits(display)

    tap(phone.locator(".card-question"), "my-box" if len(tag) > 6 else "my own box")

    wait_until(lambda: server.view()["table"]["game_id"] == 2, "the new game")
    server.scan(tag)
    expect(phone.get_by_text("A lot that is new to the companion")).to_be_visible()
    assert headline(phone).evaluate("(whole) => whole.scrollWidth <= whole.clientWidth")
    audit(phone, "phone-new-lot")
    audit(display, "tv-new-lot")
    assert server.ok("GET", "/api/lobby")["games"][0]["settings"]["box"] == "own"
