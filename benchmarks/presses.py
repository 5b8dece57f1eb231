"""python -m benchmarks.presses: from a press to its view on a screen, by a pin and by a USB key in turn.

Both times include the simulator's route and the debouncer's 5 ms.
"""

import http.client
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing

import click

# Each adds a point to the first seat's score.
INPUTS: dict[str, tuple[str, dict[str, object]]] = {
    "pin": ("buttons/seat1-free", {}),
    "USB key": ("usb/1-1.2", {"key": "BTN_TRIGGER_HAPPY3"}),
}
REST_SECONDS = 0.06


def measure(port: int, code: str, presses: int) -> dict[str, list[float]]:
    headers = {"Authorization": f"Bearer {code}"}
    calls, screen = (http.client.HTTPConnection("127.0.0.1", port, timeout=10) for _ in range(2))

    def call(method: str, path: str, body: object) -> None:
        calls.request(method, f"/api/{path}", json.dumps(body), headers)
        response = calls.getresponse()
        answer = response.read()
        if response.status != 200:
            raise click.ClickException(answer.decode())

    with closing(calls), closing(screen):
        call("POST", "seats", {"seat": 1})
        call("POST", "games", {"game": "scoreboard"})
        screen.request("GET", "/api/events", headers=headers)
        views = (json.loads(line[5:]) for line in screen.getresponse() if line.startswith(b"data:"))
        times: dict[str, list[float]] = {name: [] for name in INPUTS}
        score = 0
        for _ in range(presses + 1):
            for name, (path, key) in INPUTS.items():
                score += 1
                began = time.perf_counter()
                call("PUT", f"simulator/{path}", {**key, "down": True})
                while next(views)["game"]["players"][0]["vp"] < score:
                    pass
                times[name].append(1000 * (time.perf_counter() - began))
                call("PUT", f"simulator/{path}", {**key, "down": False})
                time.sleep(REST_SECONDS)
    # The first key also plugs its device in.
    return {name: each[1:] for name, each in times.items()}


@click.command()
@click.option("--presses", default=200, type=click.IntRange(2))
def main(presses: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--simulate", "--host", "127.0.0.1", "--port", "0", "--data", folder]
        command = [sys.executable, "-m", "companion", "serve", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                links = (re.search(r":(\d+)/.*code=(\w+)", line) for line in server.stdout or ())
                link = next(filter(None, links))
                times = measure(int(link[1]), link[2], presses)
            finally:
                server.terminate()
    print("| input | median, ms | 95th percentile, ms |\n|---|---|---|")
    for name, each in times.items():
        print(f"| {name} | {statistics.median(each):.2f} | {statistics.quantiles(each, n=20)[-1]:.2f} |")


main()
