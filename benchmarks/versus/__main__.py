"""python -m benchmarks.versus: needs Linux, Node.js and npm."""

import json
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import click
import msgspec

from benchmarks.workload import STARTER, compile_sources, random_game

HERE = Path(__file__).parent
Results = dict[str, Any]


@click.command()
@click.option("--games", default=5)
@click.option("--seed", default=1)
@click.option("--slowed-by", help="Run only the companion, under this command. See docs/figures.md.")
@click.option("--stages", is_flag=True, help="Also say where the time of a phone's move goes.")
def main(games: int, seed: int, slowed_by: str | None, stages: bool) -> None:
    subprocess.run(["npm", "install", "--silent", "--no-package-lock"], cwd=HERE, check=True)
    compile_sources()
    rng = random.Random(seed)
    played = [random_game(rng) for _ in range(games)]
    # Beside the checkout, as a temporary folder may be in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(dir=HERE) as folder:
        workload = Path(folder, "workload.json")
        python = [*shlex.split(slowed_by or ""), sys.executable, "-m"]
        options = ["--simulate", "--host", "127.0.0.1", "--port", "0", "--data"]
        wired = [*python, "benchmarks.versus.wired"]
        plain = [*python, "benchmarks.versus.stages"] if stages else [*python, "companion", "serve"]
        commands = {
            "tapped": [*(wired if slowed_by else plain), *options, f"{folder}/tapped"],
            "pressed": [*wired, *options, f"{folder}/pressed"],
        }
        if not slowed_by:
            commands["peer"] = ["node", str(HERE / "peer.cjs"), str(workload), f"{folder}/peer"]
        scripts = [{"moves": each.moves, "scores": [one.vp for one in each.state.players]} for each in played]
        plan = {"deck": STARTER, "games": scripts, "commands": commands, "starts": 7, "idle": 4 * games}
        workload.write_bytes(msgspec.json.encode(plan))
        results = json.loads(subprocess.check_output(["node", HERE / "load.mjs", workload]))
    _report(results, moves=sum(len(each.moves) for each in played))


def _percentile(times: list[float], share: int) -> float:
    return statistics.quantiles(times, n=100)[share - 1]


def _median_vote(results: Results) -> float:
    return _percentile(results["votes"], 50)


def _report(results: dict[str, Results], moves: int) -> None:
    tapped, pressed, peer = results["tapped"], results["pressed"], results.get("peer")
    measures: list[tuple[str, Results, Any, float]] = [
        ("a phone's move to the last screen, median, ms", tapped, _median_vote, 0.5),
        ("the same, 99th percentile, ms", tapped, lambda of: _percentile(of["votes"], 99), 0.4),
        ("a debounced press to the last screen, median, ms", pressed, _median_vote, 0.4),
        ("CPU per move, ms", tapped, lambda of: of["cpu"] / moves, 0.35),
        ("memory after the games, MB", tapped, lambda of: of["megabytes"], 0.45),
        ("start to first answer, median, ms", tapped, lambda of: statistics.median(of["starts"]), 1.25),
    ]
    print(f"{moves} moves, of which the {len(tapped['votes'])} votes are timed.")
    print(f"Load average: {os.getloadavg()[0]:.1f}\n")
    print("| measure | companion | boardgame.io | share | target |\n|---|---|---|---|---|")
    for name, ours, measure, target in measures:
        against = f"{measure(peer):.2f} | {measure(ours) / measure(peer):.2f}" if peer else " | "
        print(f"| {name} | {measure(ours):.2f} | {against} | {target} |")
    print()
    for kind, cause in (("vote", "debounced press"), ("flip", "scan")):
        times = pressed["lights"][kind]
        median, worst = _percentile(times, 50), _percentile(times, 99)
        print(f"LED frame after a {cause}: median {median:.2f} ms, 99th percentile {worst:.2f} ms")
    print(f"Start to first answer from Flask: median {statistics.median(tapped['loads']):.0f} ms")
    print(f"Waiting with seven screens: {tapped['idle']:.2%} of a core")
    print(f"Largest view: {tapped['largest']} bytes")
    print(f"Sent to a screen for each change: median {statistics.median(tapped['sizes']):.0f} bytes")


main()
