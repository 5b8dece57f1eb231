"""A whole game on two Buzz! sets and a scanner that types, against the real server."""

import random
import time

from companion.devices.readers.keyboard import keystrokes
from companion.games.labels import label
from companion.games.processing import moves as m
from companion.games.processing import rules
from tests.support.processing import STARTER, header, play, random_move, real_hands
from tests.support.served import wait_until

CONFIG = """
buttons.driver = "none"
reader = { protocol = "keyboard", port = "1-1.4", simulate = true }
"""
SEATS = (1, 4, 6)
COLOURS = {"red": 1, "yellow": 2, "green": 3, "orange": 4, "blue": 5}
FATES = {"process": "orange", "probe": "blue", "free": "green"}


class Room:
    def __init__(self, server):
        self.server, self.ports = server, ["1-1.2", "1-1.3"]

    def key(self, port, key, down):
        self.server.ok("PUT", f"/api/simulator/usb/{port}", {"key": key, "down": down})

    def buzzer(self, seat, colour, down):
        which, buzzer = divmod(seat - 1, 4)
        self.key(self.ports[which], f"BTN_TRIGGER_HAPPY{5 * buzzer + COLOURS[colour]}", down)

    def press(self, seat, colour, until):
        self.buzzer(seat, colour, True)
        wait_until(lambda: until(self.server.view()), f"seat {seat}'s {colour} button to count")
        self.buzzer(seat, colour, False)

    def scan(self, card):
        for key, down in keystrokes(label("starter", card) + "\r", "fr"):
            self.key("1-1.4", key, down)

    def lamp(self, seat):
        which, buzzer = divmod(seat - 1, 4)
        return buzzer + 1 in self.server.ok("GET", "/api/simulator/usb")[self.ports[which]]["lamps"]

    def vote(self, move):
        view = self.server.view()
        wanted = next(lot["slot"] for lot in view["game"]["belt"] if lot["card"] == move.lot)
        while (slot := self.server.view()["details"].get("chosen_slot")) != wanted:
            self.press(move.seat, "red", lambda view, slot=slot: view["details"].get("chosen_slot") != slot)
            # The time that a key must be up for before it can be pressed again.
            time.sleep(0.06)
        if move.doubled:
            self.press(move.seat, "yellow", lambda view: view["details"].get("chosen_double"))
        self.press(move.seat, FATES[move.fate], lambda now: now["prompt"] != view["prompt"])

    def moved_on(self, act, *arguments):
        prompt = self.server.view()["prompt"]
        act(*arguments)
        wait_until(lambda: self.server.view()["prompt"] != prompt, "the table to move on")


def test_a_whole_game_with_no_screen_and_no_set_up(serve):
    server = serve(CONFIG)
    room = Room(server)
    for seat in SEATS:
        room.press(seat, "red", lambda view, seat=seat: len(view["table"]["seats"]) > SEATS.index(seat))
    wait_until(lambda: all(map(room.lamp, SEATS)), "the lamps of those who have sat down")
    room.press(6, "yellow", lambda view: view["game"])

    state = rules.begin(header(SEATS, STARTER, overseer=server.view()["game"]["overseer"]))
    rng = random.Random(4)
    hands = real_hands(state, rng)
    while state.phase != "over":
        if state.phase == "pick":
            for seat in SEATS:
                card = hands[seat].pop()
                room.buzzer(seat, "red", True)
                room.scan(card)
                wait_until(lambda seat=seat: seat not in server.view()["details"]["awaited"] or seat == 6)
                room.buzzer(seat, "red", False)
                state = play(state, m.Hold(seat, card), m.Pick(seat, card))
                time.sleep(0.06)
            wait_until(lambda: server.view()["game"]["phase"] != "pick", "the reveal")
            continue
        move = random_move(state, rng, {})
        if (state.round, state.votes_cast) == (2, 8) and isinstance(move, m.Vote):
            wait_until(lambda move=move: room.lamp(move.seat), "the voter's lamp")
            server.ok("DELETE", "/api/simulator/usb/1-1.2")
            wait_until(lambda: "seats 1, 2, 3 and 4" in server.view()["table"]["problems"].get("usb", ""))
            room.ports[0] = "1-1.5"
        if isinstance(move, m.Flip):
            room.moved_on(room.scan, move.card)
        else:
            room.vote(move)
        state = play(state, move)

    view = server.view()
    assert (view["game"]["phase"], view["table"]["problems"], room.ports[0]) == ("over", {}, "1-1.5")
    assert [each["vp"] for each in view["game"]["players"]] == [each.vp for each in state.players]
