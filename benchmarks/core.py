"""The parts that every move goes through, on their own: python -m benchmarks.core"""

import random
import timeit

from benchmarks.workload import GAME, random_game
from companion.config import Leds
from companion.devices.leds import power, ws2812


def main() -> None:
    rng = random.Random(1)
    games = [(each.state.box.header, each.moves) for each in (random_game(rng) for _ in range(50))]

    def moves() -> None:
        for header, moves in games:
            state = GAME.begin(header)
            for move in moves:
                state = GAME.apply(state, move)

    seconds = min(timeit.repeat(moves, number=1, repeat=5))
    print(f"Rules: {sum(len(moves) for _, moves in games) / seconds:,.0f} moves a second")

    frame, leds = rng.randbytes(3 * 500), Leds()
    encode = timeit.Timer(lambda: ws2812.encode(power.limit(frame, leds.brightness, leds.max_milliamps)))
    print(f"Capping and encoding 500 LEDs: {min(encode.repeat(number=1000, repeat=5)):.3f} ms")


if __name__ == "__main__":
    main()
