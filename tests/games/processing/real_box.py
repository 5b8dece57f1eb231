"""A model of a real box, and of players who see the cardboard and use only what screens offer."""

from collections import Counter
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from companion.errors import Refusal
from companion.games import labels
from companion.games.processing.cards import FATES, KINDS, Agenda, Lot, Score
from tests.games.processing.playing import owned
from tests.support.processing import mark_of

SEATS = (1, 2, 3)
PAIRS = [(kind, fate) for kind in KINDS for fate in FATES]


@dataclass(eq=False)
class Cardboard:
    face: Lot | Agenda
    printed: str  # The id on its label, if it is given one.
    label: str | None = None
    chip: str | None = None


def face_of(card):
    icons = card.icons
    return repr(icons if isinstance(card, Lot) else (icons[0], sorted(icons[1].items())))


def true_box(rng):
    """27 lots and 21 agendas, from so few faces that many are alike."""
    lot_faces = [
        Lot(
            "new",
            "",
            rng.randint(1, 3),
            rng.randint(0, 2),
            rng.randint(2, 4),
            rng.choice([(), (), ("free",)]),
        )
        for _ in range(20)
    ]
    wishes = [rng.sample(PAIRS, 2) for _ in range(9)]
    lots = [Cardboard(rng.choice(lot_faces), f"L{number:02}") for number in range(1, 28)]
    agendas = []
    for number, printed in enumerate(rng.sample(range(1, 22), 21), 1):
        liked, hated = rng.choice(wishes)
        face = Agenda("new", "", mark_of(number), (Score(*liked, vp=1), Score(*hated, mad=1)))
        agendas.append(Cardboard(face, f"A{printed:02}"))
    return lots, agendas


class Evening:
    """One game. It can be left at any step, and taken up again."""

    def __init__(self, owner):
        self.owner, self.table, self.rng = owner, owner.table, owner.rng
        self.id = self.table.begin(
            deck="my-box", abandon=True, voting=self.rng.choice(("refereed", "tokens"))
        )
        self.lying = {}  # The cardboard that each of the game's lots last stood for.
        main = [card for card in owner.agendas if card.face.mark != 6]
        dealt = self.rng.sample(main, 12)
        self.run = []  # The lots turned up since any other step, each with its tag and whether that was new.
        self.slipped_tags = set()  # Those that an undone slip may have left on a wrong face.
        self.hands = {seat: dealt[at::3] for at, seat in enumerate(SEATS)}
        self.entered = {}  # The game's id for each piece of cardboard that its holder has entered.

    @property
    def state(self):
        return self.table.table.lifecycle.match.state

    def resume(self):
        self.table.do(lambda table, _: table.lifecycle.resume(self.id, abandon=True))

    def step(self):
        state = self.state
        if state.phase == "pick":
            self.run = []
            self.pick()
        elif self.rng.random() < 0.1:
            self.handle_an_agenda()
        elif state.by_tokens and len(state.tallied) >= 6:
            self.table.post({"do": "end-voting"})
        elif state.by_tokens or state.phase == "flip":
            self.turn_up_a_lot()
        else:
            self.run = []
            moves = self.table.view(state.turn.seat)["moves"]
            self.table.post(self.rng.choice(moves[:4]), state.turn.seat)

    def tag_of(self, card):
        tags = [tag for tag in (card.label, card.chip) if tag and self.owner.has_reader]
        return self.rng.choice(tags) if tags else None

    def questions(self):
        return self.table.view()["details"]["cards"]

    # Lots

    def turn_up_a_lot(self):
        state = self.state
        out = {
            self.lying[card] for card in state.box.lots if card not in state.face_down and card in self.lying
        }
        face_down = [card for card in self.owner.lots if card not in out]
        card = self.rng.choice(face_down) if state.face_down else self.lying[state.face_up[0]]
        may_slip = len(state.face_down) > 3
        if may_slip and self.rng.random() < 0.1:
            self.slip_and_undo(card)
        self.lay(card, self.tag_of(card), may_slip and self.rng.random() < 0.15)
        if self.state.shuffles != state.shuffles or not state.face_down:
            self.run = []
        if self.run and self.rng.random() < 0.2:
            self.step_back()

    def enter_lot(self, card, tag, slips):
        """Scans it, and taps it in if the table needs that."""
        step = self.state.step
        if tag:
            self.table.scan(tag)
        asked = self.questions().get("asked")
        assert not (asked and tag in self.owner.taught), "A tag that was taught is asked about again."
        if self.state.step == step and not self.table.view()["details"].get("chosen_lot"):
            self.tap_lot(self.slip(card) if slips else card.face, asked and asked["among"])

    def lot_entered(self):
        by_tokens = self.state.by_tokens
        return self.table.view()["details"]["chosen_lot"]["id"] if by_tokens else self.state.belt[-1].card

    def send(self):
        if self.state.by_tokens:
            self.table.post({"do": "send", "card": self.lot_entered(), "fate": self.rng.choice(FATES)})

    def lay(self, card, tag, slips=False):
        self.enter_lot(card, tag, slips)
        laid = self.lot_entered()
        if face_of(face := self.state.box.lots[laid]) != face_of(card.face):
            assert slips or tag in self.slipped_tags, "A lot was taken for another."
            if face.cows == 9 and not slips + self.state.shuffles and self.rng.random() < 0.5:
                self.table.post(
                    {"do": "describe-lot", "lot": msgspec.to_builtins(replace(card.face, id=laid))}
                )
            else:
                self.tap_lot(
                    card.face, **({} if self.state.by_tokens else {"slot": self.state.belt[-1].slot})
                )
        laid = self.lot_entered()
        self.send()
        assert face_of(self.state.box.lots[laid]) == face_of(card.face)
        assert self.owner.known()[face_of(card.face)], "A lot in play is not in the deck."
        self.owner.check_deck()
        self.lying[laid] = card
        self.run.append((card, tag, tag not in self.owner.taught))
        if tag:
            self.owner.taught.add(tag)

    def slip_and_undo(self, card):
        known, tag = self.owner.known(), self.tag_of(card)
        self.enter_lot(card, tag, slips=True)
        self.slipped_tags.add(tag)
        if self.rng.random() < 0.5:
            self.send()
        self.table.post({"do": "undo"})
        assert self.owner.known() == known

    def step_back(self):
        """Undoes some lots. Then they are redone, or entered again, or shuffled back into the pile."""
        count, known = self.rng.randint(1, min(3, len(self.run))), self.owner.known()
        undone, then = self.run[-count:], self.rng.choice(("redo", "again", "shuffle"))
        for _ in undone:
            self.table.post({"do": "undo"})
            self.owner.check_deck()
        if then == "redo":
            for _ in undone:
                self.table.post({"do": "redo"})
            assert self.owner.known() == known
            return
        del self.run[-count:]
        self.owner.taught -= {tag for _, tag, was_new in undone if was_new}
        for card, tag, _ in undone if then == "again" else ():
            assert self.offered(card.face), "A lot that was undone must be described again."
            self.lay(card, tag)

    def slip(self, card):
        """A wrong face: one too many cows, or a card that an earlier evening taught."""
        fresh = [card for card in self.state.box.header.notes.described if card in self.state.box.lots]
        older = [self.state.box.lots[each] for each in self.table.table.cards().next if each not in fresh]
        older = [each for each in older if not each.blank and face_of(each) != face_of(card.face)]
        tapped = not self.questions().get("asked")
        wrong = [
            each for each in older if all(face_of(self.state.box.lots[new]) != face_of(each) for new in fresh)
        ]
        return self.rng.choice(wrong) if wrong and tapped else replace(card.face, cows=9)

    def offered(self, face, among=None):
        lists = self.table.table.cards()
        return [
            lot for lot in lists.lots if lot.id in (among or lists.next) and face_of(lot) == face_of(face)
        ]

    def tap_lot(self, face, among=None, **slot):
        lot = (self.offered(face, among) or [face])[0]
        self.table.post({"do": "identify-lot", "lot": msgspec.to_builtins(lot), **slot})

    # Agendas

    def handle_an_agenda(self):
        seat = self.rng.choice(SEATS)
        card = self.rng.choice(self.hands[seat])
        if card not in self.entered:
            self.enter(seat, card)
        elif self.rng.random() < 0.5:
            # A false face, taken back with the card, and the card passed on.
            held = self.entered.pop(card)
            if held not in self.table.view(seat)["you"]["unknown"]:
                false = Agenda(held, "False", None, (Score("cows", "free", 9),))
                self.table.post(
                    {"do": "describe-own", "seat": seat, "agenda": msgspec.to_builtins(false)}, seat
                )
            self.table.post({"do": "release", "seat": seat, "card": held}, seat)
            neighbour = self.hands[seat % 3 + 1]
            if swapped := next((each for each in neighbour if each not in self.entered), None):
                neighbour[neighbour.index(swapped)] = card
                self.hands[seat][self.hands[seat].index(card)] = swapped

    def enter(self, seat, card):
        table, before = self.table, self.state.player(seat).held
        if tag := self.tag_of(card):
            table.do(lambda table, now: table.controls.lend_reader(seat, True, now))
            table.scan(tag)
            table.do(lambda table, now: table.controls.lend_reader(seat, False, now))
        if self.state.player(seat).held == before:
            tag = None
            self.tap_agenda(seat, card)
        held = self.entered[card] = self.state.player(seat).held[-1]
        if self.state.box.agendas[held].blank:
            assert tag not in self.owner.taught, "A tag that was taught is asked about again."
            if self.rng.random() < 0.5:
                table.post({"do": "describe-own", "seat": seat, **self.description(card, held)}, seat)

    def known_agenda(self, card, but=()):
        lists = self.table.table.cards()
        alike = (each for each in lists.agendas if face_of(each) == face_of(card.face))
        return next((each for each in alike if each.id in lists.unshown and each.id not in but), None)

    def tap_agenda(self, seat, card):
        if known := self.known_agenda(card, but=self.state.player(seat).hand):
            try:
                return self.table.post({"do": "hold", "seat": seat, "card": known.id}, seat)
            except Refusal as refusal:
                assert refusal.code == "already-held"
        face = {"agenda": msgspec.to_builtins(card.face)} if known or self.rng.random() < 0.5 else {}
        return self.table.post({"do": "hold-unknown", "seat": seat, **face}, seat)

    def description(self, card, held):
        known = self.known_agenda(card)
        return {"agenda": msgspec.to_builtins(replace(known or card.face, id=held)), "known": bool(known)}

    def pick(self):
        picked = {seat: self.rng.choice(self.hands[seat]) for seat in SEATS}
        for again in (self.rng.random() < 0.4, False):
            for seat, card in picked.items():
                if card not in self.entered:
                    self.enter(seat, card)
            for seat, card in picked.items():
                self.table.post({"do": "pick", "seat": seat, "card": self.entered[card]}, seat)
            for shown in self.questions().get("undescribed", ()):
                described = self.description(picked[shown["seat"]], shown["agenda"]["id"])
                self.table.post({"do": "describe-agenda", "new": True, **described})
            for gain in self.state.reveals[-1].gains:
                assert face_of(self.state.box.agendas[gain.card]) == face_of(picked[gain.seat].face)
            self.owner.check_deck()
            if not again:
                break
            known, resumed = self.owner.known(), self.state.phase != "over" and self.rng.random() < 0.4
            if resumed:
                self.resume()
            self.table.post({"do": "undo", "confirm": True})
            for seat in self.rng.sample(SEATS, self.rng.randint(0, 2)):
                self.table.post({"do": "release", "seat": seat, "card": self.entered.pop(picked[seat])}, seat)
            assert not resumed or self.owner.known() == known, "An undo took a card from other games."
        tags = self.state.box.header.notes.tags
        for seat, card in picked.items():
            self.hands[seat].remove(card)
            self.owner.taught.update(
                tag for tag in (card.label, card.chip) if tags.get(tag) == self.entered[card]
            )


class Owner:
    def __init__(self, table, rng):
        self.table, self.rng = table, rng
        self.lots, self.agendas = true_box(rng)
        self.cards = [*self.lots, *self.agendas]
        self.has_reader = False
        self.taught = set()  # The tags that the table has answered for.
        self.unfinished = []
        table.join(*SEATS)

    def known(self):
        deck = owned(self.table)
        return Counter(face_of(card) for card in (*deck.lots, *deck.agendas) if not card.blank)

    def check_deck(self):
        """It has no face more often than the box does, and every tag is on a card with the right face."""
        surplus = self.known() - Counter(face_of(card.face) for card in self.cards)
        assert not surplus, surplus
        deck = owned(self.table)
        assert (len(deck.lots), len(deck.agendas)) == (27, 21)
        by_id = {card.id: card for card in (*deck.lots, *deck.agendas)}
        for card in self.cards:
            for code in (card.printed, card.chip):
                filed = by_id.get(deck.tags.get(code, code))
                assert not filed or filed.blank or face_of(filed) == face_of(card.face)

    def stick_on_tags(self):
        kind, share = self.rng.choice(("old labels", "new labels", "chips", None)), self.rng.choice((0.5, 1))
        for number, card in enumerate(self.cards):
            if kind and self.rng.random() < share:
                if kind == "chips":
                    card.chip = f"04C0FFEE{number:02}"
                elif not card.label:
                    card.label = (
                        card.printed if kind == "old labels" else labels.label("my-box", card.printed)
                    )

    def edit_the_deck(self):
        """Describes a labelled card beforehand, or names a known one."""
        deck, card, known = owned(self.table), self.rng.choice(self.cards), self.known()

        def edited(each):
            if each.id == card.printed and card.label and each.blank and not known[face_of(card.face)]:
                return replace(card.face, id=each.id)
            return replace(each, name="Named") if face_of(each) == face_of(card.face) else each

        changed = replace(deck, lots=tuple(map(edited, deck.lots)), agendas=tuple(map(edited, deck.agendas)))
        self.table.do(lambda table, _: table.lifecycle.library.put("my-box", "processing", changed))
        self.table.do(lambda table, _: table.lifecycle.catch_up())

    def play_an_evening(self):
        self.stick_on_tags()
        self.edit_the_deck()
        self.has_reader = self.rng.random() < 0.7
        if self.unfinished and self.rng.random() < 0.6:
            evening = self.unfinished.pop(0)
            evening.resume()
        else:
            evening = Evening(self)
        known = self.known()
        for _ in range(self.rng.choice((8, 20, 1000))):
            if evening.state.phase != "over":
                evening.step()
        if evening.state.phase != "over":
            self.unfinished.append(evening)
        self.table.restart()
        self.check_deck()
        assert not known - self.known(), "A card that was described has been forgotten."
