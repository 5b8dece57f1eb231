"""`make lint` runs the linters on the pages. This shows that they notice what old browsers lack."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.install.tools import require

HERE = Path(__file__).parent
SCRIPT = [
    "await fetch('/');",
    "[1].at(-1);",
    "structuredClone({});",
    "AbortSignal.timeout(1);",
    "document.body.showModal();",
    "localStorage.clear();",
    "addEventListener('click', alert, { signal: null });",
]
STYLE = [
    "a:has(b) { color: red; }",
    ":is(a, b) { color: red; }",
    "a { height: 100dvh; }",
    "a { aspect-ratio: 1; }",
    "a { color: color-mix(in srgb, red, blue); }",
    "a { b { color: red; } }",
    "a, b:focus-visible { color: red; }",
]


@pytest.mark.parametrize(("linter", "lines"), [("eslint", SCRIPT), ("stylelint", STYLE)])
def test_each_line_that_is_too_new_is_reported(linter, lines):
    program = HERE / "node_modules/.bin" / linter
    require(program.exists(), "npm install in tests/web")
    name = "page.js" if linter == "eslint" else "page.css"
    command = [program, "-c", f"{linter}.config.mjs", "-f", "json", "--stdin", "--stdin-filename", name]
    done = subprocess.run(command, cwd=HERE, input="\n".join(lines), capture_output=True, text=True)
    [report] = json.loads(done.stdout or done.stderr)
    found = report.get("messages") or report["warnings"]
    assert {each["line"] for each in found} == set(range(1, len(lines) + 1))
