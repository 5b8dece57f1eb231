"""What the LEDs show."""

from msgspec.structs import replace

from companion.games.lights import (
    GOLD,
    KEY_COLORS,
    OFF,
    RED,
    SEAT_COLORS,
    WHITE,
    Beat,
    Flash,
    Light,
    Scene,
    blink,
    dim,
    seat_light,
    steady,
)
from companion.games.protocol import Public
from companion.games.rat_race.cards import HIGHEST_RATING
from companion.games.rat_race.state import HIGHEST_SECURITY, LIAISON_TOKENS, Outcome
from companion.games.rat_race.views import Details, GameView, PlayerView
from companion.panel import SEAT_KEYS, SEGMENT_LENGTHS, SLOTS, seat_name, slot_name

_PER_KEY = 3
_BEATS = (("face-down", 2.0), ("face-up", 2.5), ("verdict", 3.0))
_TOKEN = steady(GOLD)
_EMPTY = steady(dim(WHITE, 0.08))
_GREEN = KEY_COLORS["free"]
# Each has a rhythm of its own, for those who cannot tell the colours apart.
_OUTCOMES: dict[Outcome, Light] = {
    "fate": blink(RED, 0.8),
    "mild": steady(WHITE),
    "maximum": blink(_GREEN, 0.25, GOLD),
}


def scene(game: GameView, details: Details) -> Scene:
    players = {player.seat: player for player in game.players}
    staged = players[details.endings[-1].seat] if details.endings else None
    segments = {}
    for slot, seat in zip(SLOTS, details.order, strict=False):
        player = players[seat]
        segments[slot_name(slot)] = _security_row(player, seat == game.worker or player is staged)
        if player.outcome and (player is staged or game.phase == "over"):
            keys = [_OUTCOMES[player.outcome]] * (_PER_KEY * len(SEAT_KEYS))
        else:
            keys = _keys(seat, details)
        segments[seat_name(seat)] = [seat_light(seat, seat == details.turn), *keys]
    purse = _count(players[details.liaison].tokens, LIAISON_TOKENS)
    segments[slot_name(SLOTS[-1])] = [steady(SEAT_COLORS[details.liaison]), *purse]
    scenes = [steady(WHITE)] * (details.review.scene_number if details.review else 0)
    segments["fates"] = _rating(staged) if staged else scenes
    return Scene(segments)


def ceremony(details: Details) -> list[Beat]:
    """The latest Fate lies face down, is turned over to be read, and is then set against the Security."""
    return [Beat(name, seconds, ending.seat) for ending in details.endings[-1:] for name, seconds in _BEATS]


def ceremony_scene(game: GameView, details: Details, beat: Beat) -> Scene:
    judged = next(player for player in game.players if player.seat == beat.seat)
    assert judged.outcome and judged.fate_rating
    if beat.name == "verdict":
        return Scene(
            {**scene(game, details).segments, "vp": [_OUTCOMES[judged.outcome]] * SEGMENT_LENGTHS["vp"]}
        )
    untold = [replace(each, outcome=None) if each is judged else each for each in game.players]
    lights = scene(replace(game, players=untold, phase="fate"), details).segments
    drum_roll = [blink(WHITE, 0.12)] * HIGHEST_RATING
    return Scene(
        {**lights, "fates": drum_roll if beat.name == "face-down" else [steady(RED)] * judged.fate_rating}
    )


def _count(tokens: int, room: int) -> list[Light]:
    return [_TOKEN] * tokens + [_EMPTY] * (room - tokens)


def _rating(player: PlayerView) -> list[Light]:
    return [_OUTCOMES[player.outcome]] * player.fate_rating if player.outcome and player.fate_rating else []


def _security_row(player: PlayerView, in_focus: bool) -> list[Light]:
    return [seat_light(player.seat, in_focus), *_count(player.security, HIGHEST_SECURITY), *_rating(player)]


def _keys(seat: int, details: Details) -> list[Light]:
    """A button that would do something is lit: brightly if the table is waiting for it."""
    live = {meaning.key for meaning in details.buttons if meaning.seat == seat}
    lights = []
    for key in SEAT_KEYS:
        color = KEY_COLORS[key] if seat == details.turn else dim(KEY_COLORS[key])
        lights += [steady(color) if key in live else OFF] * _PER_KEY
    return lights


def flashes(before: Public, after: Public) -> list[Flash]:
    shown = []
    for was, now in zip(before.game.players, after.game.players, strict=True):
        if now.tokens > was.tokens:
            shown.append(Flash(seat_name(now.seat), _TOKEN, 0.6))
    if after.details.cheers > before.details.cheers:
        shown.append(Flash(seat_name(after.details.cheered_by), blink(WHITE, 0.1), 0.6))
    earlier, review = before.details.review, after.details.review
    if earlier and review and review.applause == "alien" and not earlier.applause:
        shown.append(Flash(seat_name(review.alien), blink(WHITE, 0.2), 1.2))
    return shown
