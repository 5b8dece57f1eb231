"""Settings that have a `title` are remembered under it, for the next game with that title."""

from collections.abc import Mapping, Sequence

from companion.games.protocol import AnyGame, Settings
from companion.names import fold_name
from companion.storage.database import Statement
from companion.storage.store import Store, set_setting

MOST_TITLES = 100


def saved(store: Store, game: AnyGame, seats: Sequence[int]) -> list[Settings]:
    """The latest played first, each made to suit these seats."""
    return [game.default_settings(each, seats, min(seats, default=1)) for each in _stored(store, game)]


def recall(store: Store, game: AnyGame, seats: Sequence[int], request: Mapping[str, object]) -> Settings:
    """What the title that is asked for was last played with, or else the rules that it comes with."""
    if not (title := _title(request)):
        return {}
    played = (each for each in saved(store, game, seats) if _title(each) == title)
    return next(played, None) or game.known_titles(seats).get(title, {})


def remember(store: Store, game: AnyGame, settings: Settings) -> list[Statement]:
    if not (title := _title(settings)):
        return []
    others = [each for each in _stored(store, game) if _title(each) != title]
    return [set_setting(f"titles:{game.name}", [settings, *others][:MOST_TITLES])]


def _stored(store: Store, game: AnyGame) -> list[Settings]:
    remembered: list[Settings] = store.setting(f"titles:{game.name}", [])
    return remembered


def _title(settings: Mapping[str, object]) -> str:
    title = settings.get("title")
    return fold_name(title) if isinstance(title, str) else ""
