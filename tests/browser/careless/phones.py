"""What the careless table's phones hold, read from their pages and storage."""

import json


def pin_of(seat):
    return str(seat) * 4


class Phone:
    def __init__(self, page, seat, server):
        self.page, self.seat, self.server = page, seat, server
        self._refused = set()
        self.unlocked = None  # The seat whose PIN was last typed here.

    def kept(self, name):
        return self.page.evaluate("(name) => localStorage[`companion.${name}.phone`]", name)

    def credentials(self):
        token, loans = self.kept("seat"), json.loads(self.kept("guests") or "{}")
        owner = loans.pop("owner", None)
        guests = [f"{each}.{pin_of(seat)}" for seat, each in loans.items()]
        return [*guests, *([f"{token}.{pin_of(owner)}"] if owner else []), *([token] if token else [])]

    def views(self):
        """The view of each seat that this phone can still open."""
        views = {}
        for secret in set(self.credentials()) - self._refused:
            # The PIN of a loan that has ended would count as a guess, from the address that the phones share.
            token, _, pin = secret.partition(".")
            if pin and self.server.call("GET", "/api/view", secret=f"{token}-watching").status != 200:
                continue
            answer = self.server.call("GET", "/api/view", secret=secret)
            if answer.status == 200:
                seat = answer.json["you"]["seat"]
                views[seat], self.server.tokens[seat] = answer.json, secret
            elif pin:
                self._refused.add(secret)  # Trying it again would count as guessing.
        return views

    def has(self, selector):
        return self.page.locator(selector).count() > 0

    def seat_shown(self, within):
        icons = self.page.locator(f'{within} [icon^="seat"]')
        found = icons.evaluate_all("(icons) => icons.map((each) => each.getAttribute('icon'))")
        return int(found[0][-1]) if found else None
