import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import panel
from companion.config import DEFAULT_PINS, Buttons, Config, Leds, Reader
from companion.config_file import check_pins, load_config
from companion.errors import Malformed

MANUAL = (Path(__file__).parents[1] / "docs/config.md").read_text()
KEYS = [
    prefix + key
    for prefix, section in {"": Config, "buttons.": Buttons, "reader.": Reader, "leds.": Leds}.items()
    for key in section.__struct_fields__
]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "config.toml"

    def load(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_config(path)

    return load


def test_the_defaults_are_the_reference_build(load):
    config = load("")
    assert config == load_config(None)
    assert config.leds.layout() == panel.default_segments()
    assert (config.table_code, config.shutdown_command, config.real_devices) == (None, [], frozenset())
    assert list(DEFAULT_PINS) == list(panel.WIRED_BUTTONS)
    check_pins(DEFAULT_PINS.items(), config)


def test_a_file_saved_by_notepad_reads_the_same(load):
    text = 'table_code = "K7QF2M9X"\n[leds]\ndriver = "wled"\nhost = "wled.local"\n'
    assert load("\ufeff" + text.replace("\n", "\r\n")) == load(text)
    assert load(text).table_code == "K7QF2M9X"


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ('leds.order = "BGR"', 'leds.order = "bgr"'),
        ('reader.baud = "9600"', "reader.baud = 9600"),
        ('reader = {port = "None", protocol = "PN532"}', 'reader = {port = "none", protocol = "pn532"}'),
        ('leds = {brightness = "0.5", simulate = "False"}', "leds.brightness = 0.5"),
        ('buttons.pins.undo = "4"', "buttons.pins.undo = 4"),
        ('leds.segments.vp = {first = "0", count = "9"}', "leds.segments.vp = {first = 0, count = 9}"),
    ],
)
def test_capitals_and_numbers_in_quotes_read_the_same(load, typed, clean):
    assert load(typed) == load(clean)


def test_a_named_device_is_real_unless_it_asks_to_be_simulated(load):
    assert load("[reader]\n[leds]\nsimulate = true").real_devices == {"reader"}


def test_any_subset_of_segments_and_lanes_will_do(load):
    leds = load(
        "[leds.segments]\nvp2 = {first = 9, count = 3, reverse = true}\nmad = {first = 0, count = 9}"
    ).leds
    assert leds.layout() == {"vp2": panel.Segment(9, 3, True), "mad": panel.Segment(0, 9)}
    assert leds.pixel_count() == 12


@pytest.mark.parametrize(
    ("device", "pins"),
    [
        ("/dev/spidev0.0", {8, 10, 11}),
        ("spidev0.0", {8, 10, 11}),
        ("/dev/spidev0.1", {7, 8, 10, 11}),
        ("/dev/spidev0.2", {7, 8, 10, 11}),
        ("/dev/spidev1.0", {18, 19, 20, 21}),
        ("/dev/spidev1.1", {17, 18, 19, 20, 21}),
        ("/dev/spidev1.2", {16, 17, 18, 19, 20, 21}),
        ("/dev/spidev2.1", {0, 1, 2, 3, 24}),
        ("/dev/spidev3.0", set(range(8))),
        ("/dev/spidev4.1", {4, 5, 6, 7, 25}),
        ("/dev/spidev5.0", {12, 13, 14, 15}),
        ("/dev/spidev6.1", {18, 19, 20, 21, 27}),
    ],
)
def test_every_chip_select_owns_the_pins_of_its_bus(load, device, pins):
    assert set(Config(leds=Leds(device=device)).reserved_pins()) == pins
    with pytest.raises(Malformed, match="belongs to SPI"):
        load(f'leds.device = "{device}"\nbuttons.pins.undo = {max(pins)}')


@pytest.mark.parametrize("buttons", ["buttons.pins.undo = 4", 'buttons.driver = "none"'])
def test_spi_bus_5_and_a_reader_on_the_uart_are_refused(load, buttons):
    with pytest.raises(Malformed, match="both need GPIO14"):
        load(f'leds.device = "/dev/spidev5.0"\nreader.port = "/dev/serial0"\n{buttons}')


@pytest.mark.parametrize("reader", ['{ port = "1-1.4" }', '{ port = "/dev/ttyACM0", protocol = "keyboard" }'])
def test_a_port_must_suit_its_protocol(load, reader):
    with pytest.raises(Malformed, match="do not go together"):
        load(f"reader = {reader}")


def test_pins_are_free_when_their_bus_is_not_used(load):
    assert load('leds.driver = "none"\nbuttons.pins.undo = 10').buttons.pins == {"undo": 10}
    assert load('reader.port = "/dev/serial0"\nbuttons.driver = "none"').reader.on_header


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('tablecode = "ABCD"', "tablecode is not a known key. Did you mean table_code?"),
        ("[led]", "Did you mean leds?"),
        ("[leds]\nBrightnes = 1", "leds.Brightnes is not a known key. Did you mean brightness?"),
        ("real_devices = []", "not a known key"),
        ('[leds]\ntable_code = "ABCD"', "Move it to the top of the file"),
        ('protocol = "lines"', "Move it under [reader]"),
        ("port = 8080", "companion serve --port. Otherwise move it under [reader] or under [leds]."),
        ('host = "0.0.0.0"', "companion serve --host. Otherwise move it under [leds]."),
        ("simulate = true", "companion serve --simulate. Otherwise move it under [buttons]"),
        ('data = "/srv/table"', "companion serve --data."),
        ("[buttons]\nport = 1", "buttons.port is in the wrong place. Move it under [reader]"),
        ("[buttons]\nundo = 4", "Move it under [buttons.pins]"),
        ("leds = false", "leds is a section"),
        ('table_code = "no"', "4 to 32 letters and digits"),
        ('table_code = "ABCD\\n"', "table_code cannot be that"),
        ("table_code = 1234", "in quotes"),
        ('address = "http://table:8080"', "a host name or IPv4 address alone"),
        ('shutdown_command = "poweroff"', "a list of words"),
        (
            'reader.protocol = "gm65"',
            'cannot be "gm65". Set it to one of "lines", "rdm6300", "pn532", "keyboard".',
        ),
        ('reader.port = "ttyACM0"', "a full path"),
        ('leds.order = "rgbw"', 'one of "rgb", "rbg"'),
        ("leds.brightness = 50", "leds.brightness cannot be 50. Set it to a number above 0 and up to 1."),
        ("leds.brightness = nan", "leds.brightness cannot be nan"),
        ("leds.max_milliamps = 200", "386 or more"),
        ('leds.driver = "wled"', "leds.host is missing"),
        ("buttons.pins.seat1_probe = 4", "Did you mean seat1-probe?"),
        ("buttons.pins.undo = 40", "BCM number from 0 to 27"),
        ('buttons.pins.undo = "four"', 'buttons.pins.undo cannot be "four"'),
        ("buttons.pins.undo = true", "buttons.pins.undo cannot be true"),
        ('host_key = "no spaces"', "host_key cannot be that."),
        ('host_key = "abcd"\ntable_code = "ABCD"', "must differ"),
        ("buttons.pins = {undo = 4, doubler = 4}", "undo and doubler are both on GPIO4"),
        ("buttons.pins.undo = 10", "undo is on GPIO10, which belongs to SPI"),
        ('reader.port = "/dev/serial0"', "slot-c is on GPIO14, which belongs to the UART"),
        ("leds.segments.vp7 = {first = 0, count = 1}", "vp7 is not a known key"),
        ("leds.segments.vp = {first = 0, cont = 1}", "Did you mean count?"),
        ("leds.segments.vp = [0, 60]", "leds.segments.vp cannot be that list"),
        ("leds.segments.vp = {first = 0}", "first = 0, count = 8"),
        ("leds.segments.vp = {first = 0, count = 0}", "vp is not on the strip"),
        ("leds.segments.vp = {first = 0, count = 999999999}", "vp is not on the strip"),
        (
            "leds.segments = {vp = {first = 0, count = 60}, mad = {first = 59, count = 30}}",
            "leds.segments.vp and leds.segments.mad both use pixel 59",
        ),
        ("[reader]\nport = auto", "line 2"),
        ("[reader]\nport = “auto”", "straight quotes"),
        pytest.param("[leds]".encode("utf-16"), "UTF-8", id="utf-16"),
        pytest.param("#" * 70_000, "at most 64 kB", id="large"),
        pytest.param("a = " + "[" * 20_000, "nested too deeply", id="brackets"),
        pytest.param("a." * 20_000 + "a = 1", "nested so deeply", id="dots"),
        pytest.param("leds.port = 0x" + "f" * 9000, "so large a number", id="number"),
    ],
)
def test_a_fault_names_the_file_the_cause_and_the_next_step(load, content, message):
    with pytest.raises(Malformed, match=rf"config\.toml: .*{re.escape(message)}"):
        load(content)


@pytest.mark.parametrize("name", ["missing.toml", "."])
def test_a_file_that_cannot_be_read_is_named(tmp_path, name):
    with pytest.raises(Malformed, match="Check the path"):
        load_config(tmp_path / name)


def test_the_manual_has_every_key_and_its_examples_load(load):
    undocumented = {key for key in KEYS if f"`{key.rpartition('.')[2]}`" not in MANUAL}
    assert undocumented <= {"real_devices", "buttons", "reader", "leds"}
    examples = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    assert examples
    for example in examples:
        load(example)


scalars = st.sampled_from(
    [
        "true",
        "-1",
        "0",
        "0.5",
        "inf",
        "10",
        "9" * 30,
        '""',
        '"none"',
        '"wled"',
        '"/dev/serial0"',
        "2027-01-01",
        "07:30:00",
    ]
)
values = st.recursive(
    scalars,
    lambda inner: (
        inner.map("[{}]".format)
        | st.dictionaries(st.sampled_from(["first", "count", "vp", "mad", "undo", "x"]), inner).map(
            lambda table: "{" + ", ".join(f"{key} = {value}" for key, value in table.items()) + "}"
        )
    ),
    max_leaves=6,
)
documents = st.dictionaries(st.sampled_from(KEYS), values, max_size=3).map(
    lambda table: "\n".join(f"{key} = {value}" for key, value in table.items())
)


@settings(max_examples=400)
@given(documents | st.binary())
def test_any_file_gives_a_usable_config_or_one_plain_line(load, content):
    try:
        assert load(content).leds.pixel_count() > 0
    except Malformed as fault:
        assert "\n" not in fault.message
        assert fault.message.endswith((".", "?"))
