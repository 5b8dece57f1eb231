"""The order in which a reveal and the ending are told, and the scores at each point of the telling."""

from companion.games.lights import Beat
from companion.games.processing.views import Details, GameView


def beats(game: GameView, details: Details) -> list[Beat]:
    reveal = details.reveal
    if reveal is None:
        return []
    vp = {each.seat: each.vp for each in game.players} | {each.seat: each.scored for each in details.finals}
    mad = {each.seat: each.mad for each in game.players}
    for gain in reveal.gains:
        vp[gain.seat] -= gain.vp
        mad[gain.seat] -= gain.mad
    told: list[Beat] = []
    each_player = 1.0 if len(game.players) <= 4 else 0.8  # A full table is told more briskly.

    def tell(name: str, seconds: float, seat: int | None = None) -> None:
        told.append(Beat(name, seconds, seat, {"vp": dict(vp), "mad": dict(mad)}))

    tell("open", 1.8)
    for gain in sorted(reveal.gains, key=lambda gain: (gain.vp, -gain.mad)):
        tell("turn", 1.6 * each_player, gain.seat)
        vp[gain.seat] += gain.vp
        mad[gain.seat] += gain.mad
        tell("count", 1.8 * each_player, gain.seat)
    if not details.finals:
        tell("overseer", 3.5, reveal.overseer)
        return told

    finals = sorted(details.finals, key=lambda final: final.vp)
    if any(final.doubler for final in finals):
        vp.update({final.seat: final.scored + final.doubler for final in finals})
        tell("doublers", 2.6)
    tell("audit", 2.0)
    tell("processed", 3.2)
    for final in finals:
        if final.passive:
            vp[final.seat] = final.vp
            tell("passive", 1.8 * each_player, final.seat)
    if any(final.outcome == "probed" for final in finals):
        tell("probed", 3.0)
    tell("winner", 4.0)
    return told
