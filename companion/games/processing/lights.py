"""What the LEDs show."""

from companion.games.lights import (
    AMBER,
    BLACK,
    GOLD,
    KEY_COLORS,
    OFF,
    SEAT_COLORS,
    WHITE,
    Beat,
    Color,
    Flash,
    Light,
    Scene,
    blink,
    dim,
    seat_light,
    steady,
)
from companion.games.processing.cards import FATES, Fate
from companion.games.processing.state import FRESH_TOKENS, BeltLot
from companion.games.processing.views import Details, GameView, PlayerView
from companion.panel import ROW_LENGTH, seat_name, slot_name

_SPACES = ROW_LENGTH - 1
_TOKENS = FRESH_TOKENS.process
_EVERY_TOKEN = _TOKENS * len(FATES)
# The beats of the ending in which each outcome is already known.
_TOLD_DURING: dict[str | None, tuple[str, ...]] = {
    "processed": ("processed", "passive", "probed", "winner"),
    "probed": ("probed", "winner"),
    "winner": ("winner",),
}
_OPEN = steady(dim(WHITE, 0.08))
_CHOSEN = blink(WHITE, 0.2)
_TIED = Light(tuple(KEY_COLORS.values()), 0.25)


def _going_to(fate: Fate | None) -> Light:
    return blink(KEY_COLORS[fate], 0.4, dim(KEY_COLORS[fate])) if fate else _TIED


def scene(game: GameView, details: Details) -> Scene:
    segments: dict[str, list[Light]] = {}
    # A row keeps saying where its card went, as the table may be slow to move it.
    for tally in details.tallies:
        if tally.slot and tally.fate:
            segments[slot_name(tally.slot)] = [OFF, *[_going_to(tally.fate)] * _SPACES]
    for lot in game.belt:
        segments[slot_name(lot.slot)] = _row(lot, details, front=lot is game.belt[0])
    if details.next_slot:
        name = slot_name(details.next_slot)
        leaving = next((lot for lot in game.belt if lot.slot == details.next_slot), None)
        rest = [_going_to(leaving.votes.leader)] * _SPACES if leaving else segments.get(name, [OFF])[1:]
        asked = blink(AMBER) if details.describe else blink(WHITE)
        segments[name] = [asked, *(rest or [asked] * _SPACES)]
    segments["fates"] = _fates(game, details)
    for player in game.players:
        segments[seat_name(player.seat)] = _seat(player, game, details)
    tracks = {
        "vp": {player.seat: player.vp for player in game.players},
        "mad": {player.seat: player.mad for player in game.players},
    }
    return Scene(segments, tracks, winners=_winners(game))


def _row(lot: BeltLot, details: Details, front: bool) -> list[Light]:
    marker = steady(WHITE) if front else steady(AMBER) if lot.slot in details.round_end_slots else OFF
    votes = [steady(KEY_COLORS[fate]) for fate in FATES for _ in range(lot.votes.of(fate))]
    chosen = 0
    if details.chosen_slot == lot.slot:
        chosen = min(lot.open, 2 if details.chosen_double else 1)
    elif details.chosen_double and not details.chosen_slot and lot.open > 1:
        chosen = 2
    return [marker, *votes, *[_CHOSEN] * chosen, *[_OPEN] * (lot.open - chosen)]


def _fates(game: GameView, details: Details) -> list[Light]:
    for player in game.players:
        if player.seat == game.turn:
            return [steady(KEY_COLORS[fate]) if player.tokens.of(fate) else OFF for fate in FATES]
    if details.describe:
        return [blink(AMBER)] * len(FATES)
    if details.chosen_lot:
        return [blink(KEY_COLORS[fate], 0.2) for fate in FATES]
    if details.asking_doublers:
        return [blink(GOLD)] * len(FATES)
    if game.phase == "vote":
        return [steady(dim(KEY_COLORS[fate])) for fate in FATES]
    going = {tally.fate for tally in details.tallies}
    return [_going_to(fate) if fate in going else OFF for fate in FATES]


def staged(game: GameView, details: Details, beat: Beat) -> Scene:
    """The belt stays dark, and a seat shows nothing that has not yet been told."""
    segments = {}
    for player in game.players:
        color = SEAT_COLORS[player.seat]
        if beat.name in _TOLD_DURING.get(player.outcome, ()):
            lights = _outcome(player)
        elif player.seat == beat.seat:
            lights = [steady(color), *_chase(color, dim(color))]
        elif beat.name == "doublers" and player.doubler:
            lights = [steady(color), *[steady(GOLD)] * _EVERY_TOKEN]
        elif beat.name == "audit":
            lights = [steady(dim(color)), *_chase(dim(KEY_COLORS["process"]), BLACK)]
        else:
            lights = [steady(dim(color))]
        segments[seat_name(player.seat)] = lights
    if beat.name == "count" and details.reveal:
        terms = next(gain.terms for gain in details.reveal.gains if gain.seat == beat.seat)
        scoring = {fate for _, fate, icons, _, _ in terms if icons}
        segments["fates"] = [_going_to(fate) if fate in scoring else OFF for fate in FATES]
    return Scene(segments, beat.tracks, winners=_winners(game) if beat.name == "winner" else ())


def _winners(game: GameView) -> tuple[int, ...]:
    return tuple(player.seat for player in game.players if player.outcome == "winner")


def _chase(color: Color, between: Color) -> list[Light]:
    return [
        Light(tuple(color if step == place % 3 else between for step in range(3)), 0.15)
        for place in range(_EVERY_TOKEN)
    ]


def _outcome(player: PlayerView) -> list[Light]:
    color = SEAT_COLORS[player.seat]
    if player.outcome == "winner":
        sparkle = (blink(GOLD, 0.2, WHITE), blink(WHITE, 0.2, GOLD))
        return [steady(color), *[sparkle[index % 2] for index in range(_EVERY_TOKEN)]]
    fate = "probe" if player.outcome == "probed" else "process"
    return [steady(dim(color)), *[steady(KEY_COLORS[fate])] * _EVERY_TOKEN]


def _seat(player: PlayerView, game: GameView, details: Details) -> list[Light]:
    awaited = player.seat in details.awaited
    if player.outcome in _TOLD_DURING:
        return _outcome(player)
    lights = [seat_light(player.seat, awaited)]
    if game.phase in ("draft", "pick"):
        return lights + [blink(dim(WHITE))] * (_EVERY_TOKEN if awaited else 0)
    if details.asking_doublers:
        return lights + [steady(GOLD)] * (_EVERY_TOKEN if player.doubler else 0)
    if game.phase != "over" and not details.by_tokens:
        for fate in FATES:
            left = player.tokens.of(fate)
            lights += [steady(KEY_COLORS[fate] if awaited else dim(KEY_COLORS[fate]))] * left
            lights += [OFF] * (_TOKENS - left)
    return lights


def flashes(before: Details, after: Details) -> list[Flash]:
    if after.step <= before.step:
        return []
    shown = []
    vote = after.last_vote
    if vote and before.awaited == [vote.seat] and before.next_slot is None:
        shown.append(Flash(slot_name(vote.slot), steady(KEY_COLORS[vote.fate]), 0.15))
    for tally in after.tallies:
        if tally.step > before.step:
            if tally.slot and not tally.fate:
                shown.append(Flash(slot_name(tally.slot), _TIED, 2))
            if tally.fate:
                shown.append(Flash("fates", blink(KEY_COLORS[tally.fate], 0.15), 2, FATES.index(tally.fate)))
    return shown
