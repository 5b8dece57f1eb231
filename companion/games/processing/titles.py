"""What a card is called. One that was described without a name is called by what it shows."""

from companion.games.processing.cards import KINDS, Agenda, Lot
from companion.language.message import Text, say


def title(card: Lot | Agenda) -> Text:
    if card.name.strip():
        return card.name
    if isinstance(card, Lot):
        cargo = [say(f"cards.{kind}", count=getattr(card, kind)) for kind in KINDS if getattr(card, kind)]
        return say("cards.lot-of", cargo=cargo) if cargo else say("cards.unknown-lot")
    if card.blank:
        return say("cards.unknown-agenda")
    wishes = [say(f"cards.{score.fate}-{score.kind}") for score in card.scores if score.vp]
    return say("cards.agenda-for", wishes=wishes) if wishes else say("cards.never-pleased")
