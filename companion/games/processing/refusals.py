"""Every way that Processing says no: the public code, and the sentence for players."""

from companion.errors import Refusal
from companion.games.processing import words
from companion.games.processing.state import State

_REFUSALS = {
    # Starting
    "no-such-setup": (
        "no-setup",
        "There is no such setup for {players} players. Processing takes 3 to 6, and mini races need the "
        "full rules: an extra card for 4 or 5 players, or the six-player deal for 5.",
    ),
    "overseer-not-playing": ("no-setup", "Nobody sits in seat {seat}. Choose a player as Overseer."),
    "short-deck": ("short-deck", "This deck is short of {lacking} for this setup. Add some, or change deck."),
    "blank-cards": (
        "short-deck",
        "The companion cannot deal {cards} that it has not been taught. Play with your real {cards} instead.",
    ),
    "no-phone": (
        "no-phone",
        "Dealt agendas go to phones, and there is none for {names}. Join on a phone, or use real agendas.",
    ),
    "tokens-need-lots": ("no-setup", "Real tokens need real lots to lie on. Start a game with real lots."),
    "tokens-need-hands": ("no-setup", "Bots cannot place real tokens. Choose refereed voting."),
    # Timing
    "game-over": ("wrong-phase", "The game is over. Start another."),
    "no-flip-due": ("wrong-phase", "No lot is due. {waiting}"),
    "no-vote-due": ("wrong-phase", "No vote is due. {waiting}"),
    "no-pick-due": ("wrong-phase", "It is not time to pick. {waiting}"),
    "no-draft-due": ("wrong-phase", "There is no card to pass now. {waiting}"),
    "no-such-pass": ("wrong-phase", "No card goes that way in this draft. Pass it the other way."),
    "no-deal-due": ("wrong-phase", "No agenda is due to be dealt. Remove this line."),
    "describe-first": ("wrong-phase", "The round cannot be scored yet. {waiting}"),
    "describe-lot-first": (
        "wrong-phase",
        "The last lot is still to be described. Do that or cancel it, and then scan this one again.",
    ),
    "not-a-line": ("wrong-phase", "That move is not due now. Look at what the table is waiting for."),
    "not-your-turn": ("not-your-turn", "It is {name}'s turn. Wait for your light."),
    "not-playing": ("not-your-turn", "Seat {seat} is not in this game. Join the next one."),
    # Lots and votes
    "not-a-lot": ("unknown-card", "That is not one of this deck's lots. Check the card."),
    "unknown-tag": ("unknown-card", "That card is not in this deck. Choose it from the list on a screen."),
    "blank-lot": ("unknown-card", "That lot has not been described yet. Describe it on a screen first."),
    "not-on-belt": ("not-on-belt", "{lot} is not on the belt. Choose a lot that is."),
    "empty-slot": ("not-on-belt", "Slot {slot} is empty. Choose a slot with a lot in it."),
    "no-slot": ("no-slot", "Choose a lot first, and then your fate."),
    "no-token": ("no-token", "{name} has no {fate} token left this round. Choose another fate."),
    "no-doubler": ("no-doubler", "{name} has no doubler. Vote without it."),
    "no-room": (
        "no-room",
        "{lot} has one open space, and a doubled vote needs two. Drop the ×2 or change lot.",
    ),
    "already-on-belt": ("not-in-deck", "{lot} is already on the belt. Flip the top card of the deck."),
    "already-tallied": ("not-in-deck", "{lot} has already met its fate. Flip the top card of the deck."),
    "declared-missing": ("not-in-deck", "{lot} was declared missing. Leave it out, and flip another."),
    "face-up-too-soon": (
        "not-in-deck",
        "{lot} is face up, and must wait until the face-down lots are gone. If one of those is lost, "
        "declare it missing on a screen.",
    ),
    # Agendas
    "not-an-agenda": ("unknown-card", "That is not one of this deck's agendas. Check the card."),
    "whose-agenda": ("no-holder", "That is an agenda. Hold down one of your own buttons while you scan it."),
    "agendas-are-dealt": ("wrong-phase", "The companion deals the agendas in this game. Use your phone."),
    "lots-are-dealt": ("wrong-phase", "The companion deals the lots in this game. Put the real ones away."),
    "hand-full": ("wrong-hand", "Your hand is full. If a card in it is wrong, take that one back first."),
    "wrong-mark": ("wrong-hand", "This setup leaves no room in your hand for that mark. Check the deal."),
    "already-held": ("already-held", "That agenda is already in a hand. Check the card."),
    "not-in-hand": ("not-in-hand", "That agenda is not in your hand. Choose one that is."),
    "already-scored": ("not-in-hand", "That agenda has already been shown. Choose another."),
    # Real tokens
    "already-tokens": ("wrong-phase", "The table is already voting with real tokens. Play on."),
    "not-by-tokens": ("wrong-phase", "The companion counts the votes in this game. Vote as usual."),
    "already-sent": ("not-in-deck", "{lot} has already been sent this round. If that was wrong, undo."),
    "out-of-play": ("not-in-deck", "{lot} is out of this game. Check the card."),
    "no-lot-scanned": ("no-lot", "Scan the lot first, and then press its fate."),
    # Mending
    "impossible-card": ("impossible-card", "Look at the card again: {fault}."),
    "blank-taken": ("stale", "Another screen got to a new lot first. Let it finish, and then start again."),
    "not-shown": ("not-in-hand", "Only its holder can describe an agenda that has not been shown."),
    "mark-does-not-fit": (
        "wrong-hand",
        "This setup leaves no room in that hand for that mark. Check the card.",
    ),
    "changes-the-past": (
        "changes-the-past",
        "That would change a tally or a move already made. Undo {steps}, and then correct it.",
    ),
    "nothing-to-lose": ("wrong-phase", "A lot can go missing only while real lots are being flipped."),
    "not-in-pile": ("not-in-deck", "{lot} is not in the deck now. Choose a lot that should be."),
    "no-adjustment": ("no-change", "That changes nothing. Give some VP or Mad CAO to add or take away."),
    "too-many-adjustments": ("too-many", "A game takes at most {most} adjustments. Use the scoreboard."),
    "below-zero": ("below-zero", "That would take {name} below zero. Take away less."),
    "tag-from-reader": ("no-tag", "A tag can only come from the reader. Leave it out, and scan the card."),
}


def refuse(reason: str, state: State | None = None, **blanks: object) -> Refusal:
    """With a state, the sentence can say what the table is waiting for instead."""
    code, sentence = _REFUSALS[reason]
    return Refusal(code, sentence.format(waiting=words.waiting(state) if state else "", **blanks))
