import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.config import Config
from companion.errors import Malformed, Refusal
from companion.host.editing import merged, rewritten
from companion.host.fields import config_fields
from companion.host.settings import MOST_STARTS, Settings
from companion.language.catalogue import ENGLISH, read_area, words

OWNERS = """\
# Our table
host_key = "my-own-key"
shutdown_command = ["true"]

[leds]   # under the glass
brightness = 0.5  # any more hurts
order = "BGR"
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "config.toml").write_text(OWNERS)
    return tmp_path / "config.toml"


def start(path, simulate=False):
    settings = Settings(path, path.parent / "data", simulate)
    settings.starting()
    return settings


def change(settings, changes, apply=lambda config: None, playing=False):
    settings.change(changes, apply, [], playing)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_change_applies_and_lasts_and_keeps_the_owners_comments(path, line_end):
    path.write_bytes(OWNERS.replace("\n", line_end).encode())
    applied = []
    change(start(path), {"leds": {"brightness": 0.1}}, applied.append)
    assert path.read_bytes().decode() == OWNERS.replace("0.5", "0.1").replace("\n", line_end)
    assert applied == [start(path).config]
    assert applied[0].leds.brightness == 0.1


def test_an_edit_by_hand_since_the_start_is_kept(path):
    settings = start(path)
    path.write_text(OWNERS + "max_milliamps = 2000\n")
    change(settings, {"address": "table.local", "leds": {"order": None}})
    config = start(path).config
    assert (config.address, config.leds.max_milliamps, config.leds.order) == ("table.local", 2000, None)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"shutdown_command": ["true"]}, "only in the config file"),
        ({"host_key": None}, "only in the config file"),
        ({"reader": {"port": "/etc/hostname"}}, "plugged in"),
        ({"leds": {"device": "spidev0.0"}}, "plugged in"),
        ({"leds": {"device": ["/dev/spidev0.0"]}}, "plugged in"),
        ({"leds": {"brightness": 0.1, "order": "rgbw"}}, "leds.order cannot be"),
        ({"leds": {"brightnes": None}}, "Did you mean brightness"),
        ({"leds": None}, "is a section"),
        ({"real_devices": []}, "not a known key"),
        ({"buttons": {"pins": {"undo": 10}}}, "belongs to SPI"),
        ({"table_code": "a\"\nhost_key = 'mine'"}, "table_code cannot be"),
    ],
)
def test_a_refusal_changes_nothing(path, changes, cause):
    with pytest.raises(Malformed, match=cause):
        change(start(path), changes, pytest.fail)
    assert path.read_text() == OWNERS


def test_a_device_that_is_plugged_in_can_be_chosen(path, monkeypatch, tmp_path):
    monkeypatch.setattr("companion.host.fields._DEV", tmp_path)
    (tmp_path / "ttyACM3").touch()
    change(start(path), {"reader": {"port": str(tmp_path / "ttyACM3")}})
    assert start(path).config.reader.port == str(tmp_path / "ttyACM3")


def test_pins_cannot_be_moved_during_a_game_but_the_lights_can_be_dimmed(path):
    with pytest.raises(Refusal, match="until the game is over"):
        change(start(path), {"buttons": {"pins": {"undo": 4}}}, playing=True)
    change(start(path), {"leds": {"brightness": 0.1}}, playing=True)


def test_a_simulated_device_stays_simulated_and_a_real_one_real(path):
    change(start(path, simulate=True), {"reader": {"baud": 19200}, "leds": {"brightness": 0.1}})
    shown = start(path, simulate=True).shown()
    assert [shown[name]["simulate"] for name in ("buttons", "reader", "leds")] == [True, True, False]


def test_with_no_config_the_settings_are_kept_with_the_data(tmp_path):
    change(Settings(None, tmp_path, False), {"address": "table.local"})
    assert Settings(None, tmp_path, False).config.address == "table.local"


def test_a_change_that_cannot_be_applied_is_taken_back_at_once(path):
    applied = []

    def apply(config):
        applied.append(config.leds.brightness)
        if len(applied) == 1:
            raise OSError

    with pytest.raises(OSError):
        change(start(path), {"leds": {"brightness": 0.1}}, apply)
    assert (applied, path.read_text()) == ([0.1, 0.5], OWNERS)


def test_changes_that_stop_the_table_from_starting_are_rolled_back(path):
    settings = start(path)
    change(settings, {"leds": {"brightness": 0.1}})
    change(settings, {"address": "table.local"})
    settings.started_well()  # This start was before the changes, and says nothing about them.
    assert [start(path).rolled_back for _ in range(MOST_STARTS + 2)] == [*[False] * MOST_STARTS, True, False]
    assert path.read_text() == OWNERS


@pytest.mark.parametrize("since", ["a good start", "an edit by hand"])
def test_nothing_is_rolled_back_after(path, since):
    change(start(path), {"leds": {"brightness": 0.1}})
    if since == "a good start":
        start(path).started_well()
    else:
        path.write_text(path.read_text() + "# Better.\n")
    assert {start(path).config.leds.brightness for _ in range(MOST_STARTS + 2)} == {0.1}


def test_every_field_on_the_page_has_a_label():
    def labels(fields, prefix=""):
        for field in fields:
            if field.kind != "file":
                yield prefix + field.key.replace("_", "-")
            if field.kind == "section":
                yield from labels(field.parts, f"{field.key}-")
            if field.kind == "table":
                yield from (f"column-{each.key}" for each in field.parts[0].parts or [field])

    wanted = {f"setting.{label}" for label in labels(config_fields(Config(), []))}
    assert wanted == set(read_area(ENGLISH, "setting").messages)


LAYOUTS = [
    "",
    "# Only a comment",
    OWNERS,
    "leds.brightness = 0.5\nreader.baud = 300\nleds.port = 9\n",
    "leds = {brightness = 0.5, segments = {vp = {first = 0, count = 9}}}\n",
    "[leds.segments]\nvp = {first = 0, count = 9}\n\n[reader]\n\n[leds]\nport = 9\n",
    "[leds.segments.vp]\nfirst = 0\ncount = 9\n[buttons.pins]\nundo = 4",
    "[leds]\nsegments.vp.first = 0\nsegments.vp.count = 9\n",
]


def some(**keys):
    return st.fixed_dictionaries({}, optional={key: st.none() | value for key, value in keys.items()})


numbers = st.integers(0, 3)
segments = some(vp=some(first=numbers, count=numbers), mad=some(first=numbers))
patches = some(
    address=st.sampled_from(["a", 'b"\\\n#']),
    leds=some(brightness=numbers, port=numbers, segments=segments),
    reader=some(baud=numbers),
    buttons=some(chip=numbers, pins=some(undo=numbers, doubler=numbers)),
)


@given(st.sampled_from(LAYOUTS), st.lists(patches, min_size=1, max_size=3))
def test_any_layout_takes_any_changes(text, patches):
    for patch in patches:
        wanted = merged(tomllib.loads(text), patch)
        text = rewritten(text, wanted)
        assert merged({}, tomllib.loads(text)) == wanted


def start_unattended(path):
    return Settings(path, path.parent / "data", simulate=False, unattended=True)


@pytest.mark.parametrize(("slip", "cause"), [("brightnes = 1", "brightnes"), ('host = "a', "line 8")])
def test_an_installed_table_starts_on_its_last_good_settings_and_names_the_fault(path, slip, cause):
    first = start_unattended(path)
    change(first, {"leds": {"brightness": 0.1}})
    path.write_text(faulty := f"{OWNERS}{slip}\n")
    first.started_well()  # As it does when it is stopped.
    for _ in range(2):
        settings = start_unattended(path)
        settings.started_well()
        assert (settings.config.host_key, settings.config.leds.brightness) == ("my-own-key", 0.1)
        assert cause in words(settings.fault)
    assert path.read_text() == faulty
    with pytest.raises(Malformed):
        start(path)
    path.write_text(OWNERS)
    assert start_unattended(path).fault is None


def test_with_no_good_settings_to_go_back_to_it_does_not_start(path):
    path.write_text("colour = 1")
    with pytest.raises(Malformed, match="colour"):
        start_unattended(path)
