"""What the table itself says to players."""

from companion.errors import Refusal

SEAT_NAMES = {1: "Red", 2: "Blue", 3: "Yellow", 4: "Green", 5: "Pink", 6: "White"}

_REFUSALS = {
    "no-game": "No game has been started. Sit down, and start one.",
    "in-progress": "A game is in progress. Finish it, or put it away, first.",
    "no-bots": "{title} has no bots. Free their seats, and start again.",
    "wrong-deck": "That deck is not for {title}. Choose another.",
    "stale": "The table has moved on since that was sent. Look again.",
    "confirm": "That would undo a reveal, which everyone has seen. Hold Undo down, or confirm on a screen.",
    "exported": "This game's record has been downloaded, so it is final. Start another game.",
    "seats-changed": "Players have left since that game ended, so it is final. Start another game.",
    "already-over": "That game is over. Start a new one.",
    "seat-taken": "{name} sits there. Choose another seat.",
    "seat-empty": "Nobody sits in that seat. Choose another.",
    "not-playing": "That seat is not in this game. Join the next one.",
    "claim-pending": "Another phone is already asking for {name}'s seat. Wait for the table's answer.",
    "no-claim": "No phone is asking for that seat, or the table said no. Ask again.",
    "reader-busy": "{name} is scanning cards. Wait until they are done.",
    "two-holders": "Two seats are holding a button. Scan again with only one held.",
    "stand-up": "{name}, press again to stand up.",
    "fixed-code": "The table code is set in the config file. Change it there, and restart.",
    "no-shutdown": "This table cannot shut its computer down. Set shutdown_command in the config.",
}

_NEWS = {
    "resumed": "The game is back where it was. {layout}",
    "cut-short": "The last moves of this game could not be read, so it goes on from before them. {layout}",
    "unreadable": "The last game could not be opened: {reason}",
    "redone": "The last undo is taken back.",
    "for-seat": "A screen made {name}'s move for them.",
    "joined": "A phone has joined {name}'s seat.",
    "moved": "{name}'s seat has moved to a new phone, and the old one is signed out.",
    "freed": "{name}'s seat is free.",
    "claim-denied": "{name}'s seat stays where it is.",
    "bot-in": "A bot is keeping {name}'s seat.",
    "bot-needs-cards": "Scan {name}'s cards for it, face down, while you hold one of its buttons. "
    "Or enter one from a phone's menu.",
    "bot-out": "{name} is playing again, in place of the bot.",
    "abandoned": "The game was put away unfinished. It can be resumed from the list of past games.",
    "already-held": "{name} offered a card that is already in a hand.",
    "card-refused": "{name}'s card was not accepted. Check that it is yours; your phone says more.",
    "question-dropped": "The question is dropped. Undo again to take back the last step.",
    "code-renewed": "The table code has changed. Open the new link on any shared screen.",
    "shutting-down": "Shutting down. Everything is saved. Pull the plug once the Pi's green light is off.",
    "testing": "A screen is testing the hardware, so the buttons do nothing else. Close that page to play.",
    "stuck": "Stuck down: {buttons}. Check the button and its wire; a screen can stand in for it.",
    "fault": "The companion met an unexpected {error}, and that step was not made. The log says more.",
    "disk-slow": "The disk is slow. Presses are being kept in order, and will count in a moment.",
    "disk-failed": "Moves cannot be saved ({error}). Presses are being kept, and will count once the disk "
    "is mended. Free some space, or check the card.",
}


def bot_name(seat: int) -> str:
    return f"{SEAT_NAMES[seat]} bot"


def refuse(code: str, **blanks: object) -> Refusal:
    return Refusal(code, _REFUSALS[code].format(**blanks))


def news(what: str, **blanks: object) -> str:
    return _NEWS[what].format(**blanks).strip()
