"""The firmware, unchanged, on MicroPython against a model of the chip. Times are simulated milliseconds."""

import json
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from companion.devices.readers.lines import LinesParser
from tests.install.tools import require

HERE = Path(__file__).parent
FIRMWARE = HERE.parents[1] / "firmware"
GUIDE = (HERE.parents[1] / "docs/nfc-reader.md").read_text()
# The bench is wired from the guide's table, so that the two cannot drift apart.
WIRING = {name: int(pin) for name, pin in re.findall(r"^\| (\w+) \| GP(\d+) \|", GUIDE, re.MULTILINE)}
NTAG = "047BCB51962280"
CLASSIC = "8A4CB512"
READY = "# ready RC522 version 0x92"
FOREVER = 10**6


def run(*tags, until=1000, firmware=FIRMWARE, **changes):
    """Each tag is (id, arrives, leaves)."""
    installed = shutil.which("node") and (HERE / "node_modules/@micropython").is_dir()
    require(installed, "Node.js and `npm install --prefix tests/firmware`")
    scenario = {"tags": tags, "until": until, "events": [], "wiring": WIRING, "version": 0x92, "noise": 0}
    scenario |= {"counts_alignment": False} | changes
    command = ["node", HERE / "bench/run.mjs", firmware, json.dumps(scenario)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    if done.returncode:
        raise RuntimeError(done.stderr)
    seen = SimpleNamespace(**json.loads(done.stdout))
    seen.usb = bytes(seen.usb)
    seen.status = [line for line in seen.usb.decode().splitlines() if line.startswith("#")]
    parser = LinesParser()
    seen.scans, seen.problem = parser.feed(seen.usb, 0.0), parser.problem
    return seen


@pytest.mark.parametrize("source", sorted(FIRMWARE.glob("*.py")), ids=lambda path: path.name)
def test_it_compiles_for_the_pico(source, tmp_path):
    compiled = tmp_path / "out.mpy"
    subprocess.run([sys.executable, "-m", "mpy_cross", "-march=armv6m", "-o", compiled, source], check=True)
    assert compiled.read_bytes().startswith(b"M")


@pytest.mark.parametrize("uid", [CLASSIC, NTAG, "04112288445566", "0411223344556677889A"])
def test_a_card_left_on_the_reader_is_one_line(uid):
    seen = run((uid, 300, FOREVER), until=1500)
    assert seen.usb == f"{READY}\r\nUID {uid}\r\n".encode()
    assert seen.scans == [uid]


def test_a_card_is_new_after_leaving_but_not_after_a_wobble():
    seen = run((NTAG, 200, 400), (NTAG, 650, 800), (NTAG, 1400, 1600), until=2200)
    assert seen.scans == [NTAG, NTAG]
    assert len(seen.led_changes) == 4


def test_a_deck_tapped_quickly_is_read_in_order():
    rng = random.Random(3)
    deck = [(b"\x04" + rng.randbytes(rng.choice([3, 6]))).hex().upper() for _ in range(40)]
    taps = [(uid, 200 + 107 * n, 270 + 107 * n) for n, uid in enumerate(deck)]
    assert run(*taps, until=4600).scans == deck


def test_a_card_laid_on_another_is_read():
    assert run((NTAG, 200, FOREVER), (CLASSIC, 500, FOREVER), until=1500).scans == [NTAG, CLASSIC]


@pytest.mark.parametrize("counts_alignment", [False, True])
@pytest.mark.parametrize(
    "pile",
    [
        ["8A4CB512", "8A4CB592"],  # They differ in the last bit only.
        ["8A4CB512", "8B4CB512", "8A4CF512", "8A4CF513"],
        [NTAG, "047BCB51962281", "047BCB519E2280", "04FFCB51962280", CLASSIC],
    ],
)
def test_each_card_in_a_pile_is_read_once(pile, counts_alignment):
    seen = run(*[(uid, 0, FOREVER) for uid in pile], counts_alignment=counts_alignment)
    assert sorted(seen.scans) == sorted(pile)


def test_a_phone_is_ignored_and_hides_no_card():
    assert run(("08A1B2C3", 0, FOREVER), (NTAG, 400, FOREVER)).scans == [NTAG]


def test_radio_noise_never_makes_a_wrong_id():
    seen = run((NTAG, 0, 4000), (CLASSIC, 3000, FOREVER), until=7000, noise=0.25)
    assert set(seen.scans) == {NTAG, CLASSIC}
    assert seen.status == [READY]


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        ([(500, "hung")], "stopped in the middle"),
        ([(500, "brown-out")], "lost its settings|stopped in the middle"),
        ([(500, "miso-low"), (1500, "mended")], "does not answer"),
        ([(500, "miso-high"), (1500, "mended")], "does not answer"),
        ([(500, "hot"), (1500, "mended")], "overheating"),
    ],
)
def test_a_fault_is_named_and_outlived_without_rereading_the_card(events, cause):
    seen = run((NTAG, 200, FOREVER), (CLASSIC, 2000, FOREVER), until=2300, events=events)
    assert re.search(f"# error .*({cause})", "\n".join(seen.status))
    assert (seen.status[-1], seen.problem) == (READY, None)
    assert seen.scans == [NTAG, CLASSIC]


def test_the_model_refuses_firmware_that_leaves_values_after_coll_clear(tmp_path):
    for source in FIRMWARE.glob("*.py"):
        (tmp_path / source.name).write_text(source.read_text().replace("_COLL = 0x80", "_COLL = 0"))
    with pytest.raises(RuntimeError, match="ValuesAfterColl"):
        run(until=400, firmware=tmp_path)


def test_a_chip_that_goes_deaf_without_a_sign_is_reset():
    seen = run((NTAG, 600, FOREVER), until=5500, events=[(500, "deaf")])
    assert seen.scans == [NTAG]
    assert seen.status == [READY]


def test_a_missing_chip_blinks_the_led_and_is_named_again_for_a_late_listener():
    seen = run(until=6000, events=[(0, "miso-low")])
    assert ["does not answer" in line for line in seen.status] == [True, True]
    assert len(seen.led_changes) > 20
    assert "does not answer" in str(seen.problem)
    assert seen.scans == []


def test_a_clone_chip_with_no_reset_wire_works():
    wiring = {name: pin for name, pin in WIRING.items() if name != "RST"}
    assert run((NTAG, 0, FOREVER), version=0xB2, wiring=wiring).scans == [NTAG]


def test_a_crash_is_reported_and_restarts_the_pico():
    seen = run(until=3000, events=[(500, "bug")])
    assert "MemoryError" in seen.status[-1]
    assert seen.restarted


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("(TX_ASK, 0x40)", "(TX_ASK, 0x00)"),
        ("TAG_POWER_UP_MS = 6", "TAG_POWER_UP_MS = 1"),
        ("ALL_IRQS = 0x7F", "ALL_IRQS = 0xFF"),
        ("self._write(BIT_FRAMING, framing)", "pass"),
        ("last_bits=7", "last_bits=0"),
        ("crc = 0x6363", "crc = 0xFFFF"),
        ("sent, spare, spare", "sent, spare, 0"),
    ],
)
def test_the_model_reads_no_pile_for_firmware_with_a_classic_mistake(right, wrong, tmp_path):
    for source in FIRMWARE.glob("*.py"):
        (tmp_path / source.name).write_text(source.read_text().replace(right, wrong))
    assert run((NTAG, 0, FOREVER), (CLASSIC, 0, FOREVER), until=400, firmware=tmp_path).scans == []
