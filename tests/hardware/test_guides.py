import re
from pathlib import Path

import pytest
from gpiozero.pins.mock import MockFactory

from companion.config import DEFAULT_PINS
from companion.config_file import load_config
from companion.panel import BUTTONS, default_segments
from hardware.drawings.wiring import CHIP_PINS, SEAT_GATES

ROOT = Path(__file__).parents[2]
TIERS = ROOT / "docs" / "building.md"
BUILDING = ROOT / "docs" / "wired-table.md"
WIRING = ROOT / "docs" / "wiring.md"
PARTS = ROOT / "hardware" / "README.md"
CONFIGS = [
    config
    for page in (BUILDING, WIRING)
    for config in re.findall(r"```toml\n(.*?)```", page.read_text("utf-8"), re.S)
]
BOARDS = {"Zero 2 W": "902120", "3B": "a02082", "4B": "c03111", "5": "c04170"}


def table(page, heading):
    """The rows of the first table under a heading."""
    section = page.read_text("utf-8").split(f"# {heading}\n")[1]
    lines = re.search(r"(^\|.*\n)+", section, re.M)[0].splitlines()[2:]
    return [[cell.strip(" `*") for cell in line.strip("|").split("|")] for line in lines]


def test_the_pin_table_is_the_default_config():
    assert {name: int(gpio) for name, gpio, *_ in table(WIRING, "Buttons")} == DEFAULT_PINS


@pytest.mark.parametrize("board", BOARDS)
def test_the_header_pins_are_right_on_every_supported_pi(board):
    pins = MockFactory(revision=BOARDS[board]).board_info.headers["J8"].pins

    for _, gpio, number, _ in table(WIRING, "Buttons"):
        assert pins[int(number)].name == f"GPIO{gpio}"
    assert [pins[number].name for number in (19, 20, 39)] == ["GPIO10", "GND", "GND"]


def test_the_led_table_is_the_default_chain():
    listed = [(name, int(first), int(count)) for name, first, count, *_ in table(WIRING, "The LED chain")]

    assert listed == [(name, segment.first, segment.count) for name, segment in default_segments().items()]


def test_each_seat_has_a_whole_gate_of_its_own():
    assert len({("U1", 2, 3), *SEAT_GATES.values()}) == 7
    for _, gate_in, gate_out in SEAT_GATES.values():
        gate = CHIP_PINS[gate_in - 1][0]
        assert (CHIP_PINS[gate_in - 1], CHIP_PINS[gate_out - 1]) == (f"{gate}A", f"{gate}Y")


@pytest.mark.parametrize("config", CONFIGS, ids=range(len(CONFIGS)))
def test_a_config_in_the_guides_loads(config, tmp_path):
    path = tmp_path / "config.toml"
    path.write_text(config, "utf-8")

    assert load_config(path) != load_config(None)


def test_the_smallest_build_is_three_seats_of_the_full_table_and_its_middle(tmp_path):
    path = tmp_path / "config.toml"
    path.write_text(CONFIGS[0], "utf-8")
    config = load_config(path)

    wired = {name: pin for name, pin in DEFAULT_PINS.items() if BUTTONS[name].seat in (None, 1, 2, 3)}
    assert config.buttons.pins == wired
    assert (config.reader.port, config.leds.driver) == ("none", "none")


@pytest.mark.parametrize(
    ("page", "heading"),
    [(PARTS, "Parts"), (TIERS, "Quiz buzzers and a scanner"), (TIERS, "Arcade buttons and lights")],
)
def test_the_prices_add_up(page, heading):
    *parts, total = table(page, heading)

    assert sum(int(row[-1]) for row in parts) == int(total[-1])


def test_every_build_step_ends_in_a_check():
    steps = re.findall(r"^## \d+\. .*?(?=^## |\Z)", BUILDING.read_text("utf-8"), re.S | re.M)

    assert steps
    assert all(step.strip().split("\n\n")[-1].startswith("**Check:**") for step in steps)


@pytest.mark.parametrize("page", [BUILDING, WIRING, PARTS], ids=lambda page: page.name)
def test_links_and_pictures_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))

    assert targets
    assert [target for target in targets if not (page.parent / target).exists()] == []
