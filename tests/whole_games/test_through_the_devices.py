"""Whole games against the real server, with only the far end of each device simulated."""

import json
import random
import time

from click.testing import CliRunner

from companion.cli.main import main
from companion.games.lights import SEAT_COLORS
from companion.games.processing import belt, rules
from companion.games.processing import moves as m
from companion.panel import slot_name
from tests.support.processing import STARTER, header, play, random_move, real_hands
from tests.support.served import wait_until

OPEN_SPACE = "#141414"


def lit(pixels):
    return [position for position, pixel in enumerate(pixels) if pixel != "#000000"]


def hue(color):
    return [channel / max(color) for channel in color]


def seat_of(pixel):
    seen = hue(bytes.fromhex(pixel[1:]))
    return min(
        SEAT_COLORS,
        key=lambda seat: sum(abs(a - b) for a, b in zip(seen, hue(SEAT_COLORS[seat]), strict=True)),
    )


def blinking(server, segments):
    """Which of these segments' first lights changes."""
    first = server.leds()

    def changed():
        now = server.leds()
        return [name for name in segments if now[name][0] != first[name][0]]

    return wait_until(changed, "a light to blink")


def flip(server, card, slot):
    server.scan(card)
    wait_until(lambda: OPEN_SPACE in server.leds()[slot_name(slot)], f"{card} to reach slot {slot}")


def pick_by_scan(server, seat, card):
    """The button is held until the seat flashes or, as a glance can miss a flash, for a good while."""
    server.down(f"seat{seat}-free")
    server.scan(card)
    enough = time.monotonic() + 3
    wait_until(lambda: server.leds()[f"seat{seat}"][1] == "#ffffff" or time.monotonic() > enough)
    server.up(f"seat{seat}-free")


def test_a_game_with_no_screen_from_sitting_down_to_the_final_score(serve):
    server = serve("[leds]\nsimulate = true\nbrightness = 1.0\nmax_milliamps = 20000\n")
    seats = (1, 2, 4)
    for seat in seats:
        server.press(f"seat{seat}-process")
    server.down("doubler")
    wait_until(lambda: lit(server.leds()["slot-a"]), "the first slot to light")
    server.up("doubler")
    opening = dict(zip("ABCD", ("L01", "L02", "L03", "L04"), strict=True))
    for slot, card in opening.items():
        flip(server, card, slot)
    wait_until(lambda: len(lit(server.leds()["fates"])) == 3, "the first vote to be due")
    (awaited,) = blinking(server, [f"seat{seat}" for seat in seats])

    # The players keep track of the game for themselves, as they cannot ask.
    state = rules.begin(header(seats, STARTER, overseer=int(awaited[-1])))
    state = play(state, *map(m.Flip, opening.values()))
    rng = random.Random(4)
    hands = real_hands(state, rng)
    while state.phase != "over":
        if state.phase == "pick":
            for seat in seats:
                card = hands[seat].pop()
                pick_by_scan(server, seat, card)
                state = play(state, m.Hold(seat, card), m.Pick(seat, card))
            continue
        before, move = state, random_move(state, rng, {})
        state = play(state, move)
        if isinstance(move, m.Flip):
            flip(server, move.card, belt.next_slot(before))
            continue
        if move.doubled:
            server.press("doubler")
        server.press(slot_name(next(lot.slot for lot in before.belt if lot.card == move.lot)))
        server.press(f"seat{move.seat}-{move.fate}")

    wait_until(lambda: server.view()["table"]["beat"], "the ending to be staged")
    server.press("seat1-free")
    for track, length in (("vp", 60), ("mad", 30)):
        scores = {(player.seat, getattr(player, track) % length) for player in state.players}
        shown = set()
        wait_until(
            lambda track=track, scores=scores: set(lit(server.leds()[track])) == {at for _, at in scores}
        )

        def all_seen(track=track, scores=scores, shown=shown):
            pixels = server.leds()[track]
            shown.update((seat_of(pixels[at]), at) for at in lit(pixels))
            return shown >= scores

        wait_until(all_seen, f"the {track} markers")
    assert max(player.vp for player in state.players) > 5


def test_a_game_goes_on_after_a_kill_in_mid_round(server, tmp_path):
    server.join(1, 2, 3, 4)
    game_id = server.begin(lots="dealt", agendas="dealt")

    def play_on(moves):
        for _ in range(moves):
            views = [server.view(seat) for seat in server.tokens]
            view = next((each for each in views if each["moves"] and not each["you"]["chosen"]), None)
            if view is None:
                return
            assert server.move(view["moves"][-1], view["you"]["seat"], prompt=view["prompt"]).status == 200

    def what_matters():
        return [
            {key: server.view(seat)[key] for key in ("prompt", "game", "you", "moves")}
            for seat in server.tokens
        ]

    play_on(45)
    before = what_matters()
    assert (before[0]["game"]["round"], before[0]["game"]["phase"]) == (2, "vote")

    server.kill()
    server.start()

    assert what_matters() == before
    assert "back where it was" in server.view()["table"]["notice"]["text"]
    play_on(100)
    (tmp_path / "game.jsonl").write_bytes(server.call("GET", f"/api/games/{game_id}/record").body)
    replayed = CliRunner().invoke(main, ["replay", "--json", str(tmp_path / "game.jsonl")])
    assert json.loads(replayed.stdout) == {"game": server.view()["game"]}
    assert server.view()["game"]["phase"] == "over"
