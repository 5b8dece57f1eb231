"""Every game that the table offers. The first is the default."""

from companion.decks.sheets import shipped_deck
from companion.games.processing.game import Processing
from companion.games.protocol import AnyGame
from companion.games.rat_race.game import RatRace
from companion.games.scoreboard.game import Scoreboard
from companion.language.catalogue import languages, words
from companion.language.message import Message


def _wordings(message: Message) -> list[str]:
    return [words(message, language) for language in languages()]


_ALL: tuple[AnyGame, ...] = (Processing(), RatRace(shipped_deck), Scoreboard(_wordings))
GAMES = {game.name: game for game in _ALL}
