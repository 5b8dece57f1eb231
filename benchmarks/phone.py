"""The phone page's first load, on a slow phone and a slow link: python -m benchmarks.phone"""

import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from tests.stress import playing
from tests.stress.served import CODE, HOST, Served

_SLOW_LINK = {"offline": False, "latency": 20, "downloadThroughput": 1.5e6 / 8, "uploadThroughput": 1.5e6 / 8}


def first_load(
    browser: Browser, table: Served, token: str | None, usable: str, language: str
) -> tuple[float, float]:
    """Milliseconds until `usable` is on the page, and the kilobytes that came, headers included."""
    with browser.new_context(viewport={"width": 390, "height": 844}, locale=language) as context:
        if token:
            context.add_init_script(f"localStorage['companion.seat.phone'] = '{token}'")
        page = context.new_page()
        sizes: list[int] = []
        tools = context.new_cdp_session(page)
        tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", _SLOW_LINK)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        started = time.perf_counter()
        page.goto(f"http://{HOST}:{table.port}/?code={CODE}", wait_until="commit")
        page.wait_for_function(f"() => document.querySelector('{usable}')")
        elapsed = 1000 * (time.perf_counter() - started)
        page.wait_for_timeout(1000)
        return elapsed, sum(sizes) / 1000


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        Served(Path(scratch)) as table,
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        table.start()

        def measure(name: str, token: str | None, usable: str, language: str = "en") -> None:
            times, sizes = zip(
                *(first_load(browser, table, token, usable, language) for _ in range(5)), strict=True
            )
            print(f"{name}: usable in {statistics.median(times):.0f} ms, {max(sizes):.1f} kB")

        measure("Joining", None, "[role=group] button")
        table.join(1, 2, 3, 4, 5, 6)
        playing.begin(table)
        playing.play(table, random.Random(1), most=20)
        for language in ("en", "de", "ru", "ja"):
            token = table.tokens[table.view()["game"]["turn"]]
            measure(f"Straight into a game, on turn, in {language}", token, "main h1", language)


if __name__ == "__main__":
    main()
