"""The display's frame rate through a six-player game and one of Rat Race, with its CPU slowed four times.

python -m benchmarks.display [WIDTH HEIGHT]
"""

import random
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.features import next_in_rat_race
from tests.stress import playing
from tests.stress.served import CODE, HOST, Served, wait_until

_VOTE_MS = 900  # The bots' pace, which is quicker than people's.
_LATE_MS = 25  # A frame that takes this long has missed a refresh of a 60 Hz screen.
_FRAME_TIMER = """() => {
    let last = performance.now();
    window.gaps = [];
    requestAnimationFrame(function frame(now) {
        gaps.push(now - last);
        last = now;
        requestAnimationFrame(frame);
    });
}"""


def frame_times(table: Served, display: Page) -> dict[str, list[float]]:
    """Milliseconds between frames, by what was on the screen."""
    times: dict[str, list[float]] = defaultdict(list)
    rng = random.Random(1)
    display.evaluate(_FRAME_TIMER)
    while move := playing.choose(table, rng):
        playing.post(table, move)
        display.wait_for_timeout(_VOTE_MS if move["do"] == "vote" else 100)
        view = table.view()
        scene = "a tally" if view["details"]["tallies"] else "voting"
        if view["table"]["beat"]:
            scene = "a reveal" if view["table"]["playing"] else "the ending"
            while beat := table.view()["table"]["beat"]:
                display.wait_for_timeout(1000 * beat["seconds"])
        times[scene] += display.evaluate("gaps.splice(0)")
    table.begin(game="rat-race", liaison=1)
    while move := next_in_rat_race(table):
        playing.post(table, move)
        display.wait_for_timeout(_VOTE_MS)
    times["Rat Race"] = display.evaluate("gaps.splice(0)")
    return times


def main() -> None:
    width, height = map(int, sys.argv[1:] or (1920, 1080))
    with (
        tempfile.TemporaryDirectory() as scratch,
        Served(Path(scratch)) as table,
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium")
        )
        table.start()
        table.join(1, 2, 3, 4, 5, 6)
        playing.begin(table)
        display = browser.new_page(viewport={"width": width, "height": height})
        display.goto(f"http://{HOST}:{table.port}/display?code={CODE}")
        wait_until(display.locator(".floor").count, "the display")
        display.context.new_cdp_session(display).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        for scene, times in frame_times(table, display).items():
            late = sum(each > _LATE_MS for each in times) / len(times)
            rate = 1000 * len(times) / sum(times)
            print(f"{scene}: {rate:.1f} frames a second, {late:.1%} late, the longest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
