"""What must hold after each gesture: the screens agree with the table, and no secret is in the wrong page."""

from companion.language.catalogue import words
from tests.support.served import wait_until


class Checks:
    def __init__(self, screens, server, phones, display, scripts_token):
        self.screens, self.server, self.phones, self.display = screens, server, phones, display
        self.pages = [*(each.page for each in phones), display]
        self.scripts_token = scripts_token
        self.own_secrets_seen = 0
        self.forget_secrets()

    def forget_secrets(self):
        self.typed, self._made_public = {}, set()

    def seats_views(self):
        scripted = self.server.ok("GET", "/api/view", secret=self.scripts_token)
        seat = scripted["you"]["seat"]
        self.server.tokens[seat] = self.scripts_token
        return {seat: scripted} | {
            seat: view for phone in self.phones for seat, view in phone.views().items()
        }

    def check(self):
        wait_until(lambda: self._agree(), "the screens to agree with the table")
        secrets = self.secrets()
        public = self.server.call("GET", "/api/view").body.decode()
        told = {text for text in secrets if text in public}
        assert not (told and told & self.secrets().keys()), f"The public view holds {told}."
        shown = [(phone.page, self._may_show(phone)) for phone in self.phones]
        for page, seat in [*shown, (self.display, None)]:
            content = page.evaluate("careless.content()")
            leaked = {text: owner for text, owner in secrets.items() if owner != seat and text in content}
            self.own_secrets_seen += any(owner == seat and text in content for text, owner in secrets.items())
            # Bots may have revealed it since the hands were read.
            assert not (leaked and leaked.items() & self.secrets().items()), (
                f"Seat {seat}'s page shows {leaked}."
            )
            wait_until(lambda page=page: page.evaluate("careless.controls().length"), "a control on the page")
        unexpected = [
            each for each in self.screens.errors if not any(text in each for text in self.screens.allowed)
        ]
        assert not unexpected, unexpected

    def _agree(self):
        view = self.server.view()
        table, text = view["table"], self.display.evaluate("document.body.textContent")
        facts = [each["name"] for each in table["seats"] if each.get("claimed")]
        if table["playing"] and not table["beat"] and "headline" in view["details"]:
            facts.append(words(view["details"]["headline"]))
        tools = (
            "[...document.querySelectorAll('.tools button')].map((each) => each.getAttribute('aria-label'))"
        )
        expected = (table["can_undo"], table["can_redo"])
        drawn = [page.evaluate(tools) for page in self.pages]
        return (
            all(fact in text for fact in facts)
            and all(("Undo" in each, "Redo" in each) == expected for each in drawn if each)
            and all(self._shows_the_belt(phone, view) for phone in self.phones)
            and all(phone.seat_shown(".bar") in (None, *phone.views()) for phone in self.phones)
        )

    def _shows_the_belt(self, phone, view):
        table = view["table"]
        if table["game"] != "processing" or table["beat"] or not phone.has(".tools"):
            return True
        if not phone.has(".handset"):
            return not phone.seat_shown(".bar")
        lots = view["game"]["belt"] if view["game"]["phase"] == "vote" else []
        expected = [[lot["slot"], sum(lot["votes"].values())] for lot in lots]
        return phone.page.evaluate("careless.belt()") == expected

    def _may_show(self, phone):
        seat = phone.seat_shown(".bar")
        if phone.kept("guests"):
            assert seat in (None, phone.unlocked, *([phone.seat] if not phone.has(".strip") else [])), (
                "A seat opened with no PIN."
            )
        else:
            assert seat in (None, phone.seat, phone.unlocked), "A phone shows another's seat."
        return seat

    def secrets(self):
        """Text that only one seat may see, and that seat."""
        views = self.seats_views()
        hands = {card["name"]: seat for seat, view in views.items() for card in view["you"].get("hand", ())}
        known = {words(text): seat for text, seat in (hands | self.typed).items()}
        public = self.server.call("GET", "/api/view").body.decode()
        self._made_public |= {text for text in self.typed if text in public}
        # Not by the public view, or a hand that leaked into it would count as revealed.
        cards = self.server.call("GET", "/api/cards").json if hands else {}
        self._made_public |= {
            each["name"] for each in cards.get("agendas", ()) if each["id"] in cards["shown"]
        }
        return {text: seat for text, seat in known.items() if text not in self._made_public}
