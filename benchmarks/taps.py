"""How soon a tap shows on its own phone, with a slow CPU and a slow link: python -m benchmarks.taps"""

import asyncio
import shutil
import statistics
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Locator, sync_playwright

from tests.stress.served import HOST, Served, wait_until

ONE_WAY_SECONDS = 0.1
SLOWED = 4
TARGET_MS = 50

# From the finger lifting until the first frame that was drawn after the page changed. The shield
# against a double tap cannot be seen, so it does not count.
_STOPWATCH = """
addEventListener("click", ({ timeStamp }) => {
  window.shown = new Promise((resolve) => {
    const watcher = new MutationObserver((changes) => {
      if (changes.every((each) => (each.addedNodes[0] ?? each.target).className === "shield")) return;
      watcher.disconnect();
      requestAnimationFrame(() => scheduler.postTask(
        () => resolve(performance.now() - timeStamp), { priority: "user-blocking" }));
    });
    watcher.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  });
}, true);
"""


def slow_link(port: int) -> int:
    """The port of a relay to this one, which delays everything in both directions."""
    events = asyncio.new_event_loop()

    async def carry(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while data := await source.read(65536):
                events.call_later(ONE_WAY_SECONDS, sink.write, data)
        events.call_later(ONE_WAY_SECONDS, sink.close)

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        from_table, to_table = await asyncio.open_connection(HOST, port)
        await asyncio.gather(carry(reader, to_table), carry(from_table, writer))

    threading.Thread(target=events.run_forever, daemon=True).start()
    listening = asyncio.run_coroutine_threadsafe(asyncio.start_server(relay, HOST, 0), events).result()
    return int(listening.sockets[0].getsockname()[1])


def play_processing(
    table: Served, find: Callable[[str], Locator], tap: Callable[[str, Locator], None]
) -> None:
    table.begin(rules="intro", lots="dealt", agendas="dealt", overseer=1, abandon=True)
    while (turn := table.view()["game"]["turn"]) is not None:
        prompt = table.view()["prompt"]
        if turn == 1:
            tap("choosing a lot", find('.lot[aria-disabled="false"]'))
            tap("voting", find(".ballot .fate:enabled"))
        else:
            table.move(table.view(turn)["moves"][0], turn)
        wait_until(lambda: table.view()["prompt"] != prompt, "the vote to count")  # noqa: B023


def main() -> None:
    times: defaultdict[str, list[float]] = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Served(Path(scratch)) as table,
        sync_playwright() as driver,
    ):
        table.start()
        table.join(1, 2, 3, 4, 5, 6)
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
        page.add_init_script(f"localStorage['companion.seat.phone'] = '{table.tokens[1]}'; {_STOPWATCH}")
        page.goto(f"http://{HOST}:{slow_link(table.port)}/")
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWED})

        def find(selector: str) -> Locator:
            return page.locator(selector).first

        def tap(name: str, control: Locator) -> None:
            # A player looks before tapping, and a control that has only just appeared is deaf.
            control.wait_for()
            page.wait_for_timeout(600)
            control.tap()
            times[name].append(page.evaluate("shown"))

        for _ in range(3):
            play_processing(table, find, tap)
        table.begin(game="scoreboard", abandon=True)
        for _ in range(18):
            tap("adding a point", find("button[data-repeat]"))

    print("| tap | taps | median, ms | longest, ms | target |\n|---|---|---|---|---|")
    for name, each in times.items():
        print(f"| {name} | {len(each)} | {statistics.median(each):.0f} | {max(each):.0f} | {TARGET_MS} |")


if __name__ == "__main__":
    main()
