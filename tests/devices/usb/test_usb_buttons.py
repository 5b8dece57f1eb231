"""USB buttons through sysfs and evdev, as on a real machine."""

import errno
import sys

import pytest

from companion.config_file import convert_config
from companion.devices import rewiring
from companion.devices.buttons.router import Key
from companion.devices.readers.keyboard import keystrokes
from companion.errors import Forbidden, Malformed
from companion.games.lights import SEAT_COLORS, Scene, dim, steady
from tests.support.served import wait_until

USB_ONLY = 'buttons.driver = "none"\n'


@pytest.fixture
def devices(start, linux):
    return start(USB_ONLY)


def press(heard, gadget, key):
    """The button that it turns out to be."""
    wait_until(lambda: gadget.grabbed and gadget.pipe)
    heard.edges.clear()
    gadget.key(key, True)
    gadget.key(key, False)
    wait_until(lambda: len(heard.edges) == 2)
    assert [down for _, down in heard.edges] == [True, False]
    return heard.edges[0][0]


def plug(devices, linux, *arguments, **more):
    gadget = linux.plug(*arguments, **more)
    devices.look_at_usb()
    return gadget


def unplug(devices, gadget):
    gadget.unplug()
    devices.look_at_usb()


def wire(devices, by_owner=True, **named):
    inputs = {name.replace("_", "-"): each for name, each in named.items()}
    rewiring.set_inputs(devices, inputs, by_owner=by_owner)


def test_two_buzz_sets_need_no_set_up(devices, linux, heard):
    first, second = plug(devices, linux, "1-1.3", "buzz"), plug(devices, linux, "1-1.2", "buzz")
    keys = [press(heard, first, f"BTN_TRIGGER_HAPPY{number}") for number in (1, 2, 3, 4, 5, 14)]
    assert keys == [
        "seat1-next",
        "seat1-doubler",
        "seat1-free",
        "seat1-process",
        "seat1-probe",
        "seat3-process",
    ]
    assert press(heard, second, "BTN_TRIGGER_HAPPY6") == "seat6-next"
    assert heard.buzzer_seats == [1, 2, 3, 4, 5, 6]

    devices.close()
    assert not first.grabbed


def test_sets_keep_their_seats_over_a_restart_whatever_their_order(start, devices, linux, heard):
    first, _ = plug(devices, linux, "1-1.3", "buzz"), plug(devices, linux, "1-1.2", "buzz")
    devices.close()
    start(USB_ONLY).look_at_usb()
    assert press(heard, first, "BTN_TRIGGER_HAPPY1") == "seat1-next"


@pytest.mark.parametrize(("playing", "button"), [(False, "seat1-next"), (True, "seat5-next")])
def test_the_second_set_alone_is_the_first_but_never_in_mid_game(
    start, devices, linux, heard, playing, button
):
    first, second = plug(devices, linux, "1-1.2", "buzz"), plug(devices, linux, "1-1.3", "buzz")
    devices.close()
    first.unplug()
    heard.playing = playing
    start(USB_ONLY).look_at_usb()
    assert press(heard, second, "BTN_TRIGGER_HAPPY1") == button
    assert not heard.problems.get("usb")


def test_a_spare_buzzer_of_a_lone_set_gets_a_seat_between_games(devices, linux, heard):
    first, second = plug(devices, linux, "1-1.2", "buzz"), plug(devices, linux, "1-1.3", "buzz")
    unplug(devices, first)
    assert press(heard, second, "BTN_TRIGGER_HAPPY1") == "seat5-next"
    assert press(heard, second, "BTN_TRIGGER_HAPPY11") == "seat3-next"


def test_a_set_pulled_out_lets_go_is_named_and_comes_back_on_another_port(devices, linux, heard):
    first, second = plug(devices, linux, "1-1.2", "buzz"), plug(devices, linux, "1-1.3", "buzz")
    heard.playing = True
    first.key("BTN_TRIGGER_HAPPY4", True)
    wait_until(lambda: heard.edges)
    unplug(devices, first)
    wait_until(lambda: heard.edges == [("seat1-process", True), ("seat1-process", False)])
    assert "seats 1, 2, 3 and 4" in heard.problem("usb")
    assert press(heard, second, "BTN_TRIGGER_HAPPY1") == "seat5-next"

    assert press(heard, plug(devices, linux, "1-1.4", "buzz"), "BTN_TRIGGER_HAPPY4") == "seat1-process"
    heard.recovery("usb")


def test_a_set_learnt_for_the_last_seats_beside_an_encoder_stays_there(start, devices, linux, heard):
    plug(devices, linux, "1-1.2", "encoder")
    buzzers = plug(devices, linux, "1-1.3", "buzz")
    wire(
        devices,
        **{name: [] for name in devices.usb.wiring.keys}
        | {
            "seat1-next": [Key("1-1.2", "BTN_TRIGGER")],
            "seat5-next": [Key("1-1.3", "BTN_TRIGGER_HAPPY1")],
            "seat6-next": [Key("1-1.3", "BTN_TRIGGER_HAPPY6")],
        },
    )
    devices.close()
    start(USB_ONLY).look_at_usb()
    assert press(heard, buzzers, "BTN_TRIGGER_HAPPY1") == "seat5-next"


@pytest.mark.parametrize("playing", [False, True])
def test_sets_keep_their_seats_when_their_hub_is_moved(devices, linux, heard, playing):
    sets = [plug(devices, linux, port, "buzz") for port in ("1-1.1.3", "1-1.1.2")]
    heard.playing = playing
    for each in sets:
        unplug(devices, each)
    sets = [plug(devices, linux, port, "buzz") for port in ("1-1.4.2", "1-1.4.3")]
    assert [press(heard, each, "BTN_TRIGGER_HAPPY1") for each in sets] == ["seat5-next", "seat1-next"]


@pytest.mark.parametrize("restart", [False, True])
def test_a_set_that_could_be_either_gets_no_seats_until_the_game_is_over(
    start, devices, linux, heard, restart
):
    sets = [plug(devices, linux, port, "buzz") for port in ("1-1.2", "1-1.3")]
    heard.playing = True
    for each in sets:
        unplug(devices, each)
    if restart:
        devices.close()
        devices = start(USB_ONLY)
    either = plug(devices, linux, "1-1.4", "buzz")
    assert [place.usb for place in devices.usb.wiring.places()] == ["1-1.2", "1-1.3"]
    assert "seats 1, 2, 3 and 4" in heard.problem("usb")
    heard.playing = False
    assert press(heard, either, "BTN_TRIGGER_HAPPY1") == "seat1-next"


def test_a_set_in_the_cupboard_does_not_put_the_one_in_play_in_doubt(start, devices, linux, heard):
    first, second = plug(devices, linux, "1-1.2", "buzz"), plug(devices, linux, "1-1.3", "buzz")
    devices.close()
    second.unplug()
    devices = start(USB_ONLY)
    devices.look_at_usb()
    heard.playing = True
    unplug(devices, first)
    assert press(heard, plug(devices, linux, "1-1.4", "buzz"), "BTN_TRIGGER_HAPPY1") == "seat1-next"


def test_a_page_that_loses_the_focus_lets_go_and_its_sets_keep_their_seats(devices, heard):
    devices.page.set_pads({0: "buzz", 1: "buzz"})
    devices.page.key("BTN_TRIGGER_HAPPY1", True, 0)
    devices.page.let_go()
    wait_until(lambda: heard.edges == [("seat1-next", True), ("seat1-next", False)])
    devices.page.key("BTN_TRIGGER_HAPPY11", True, 1)
    devices.page.key("BTN_TRIGGER_HAPPY1", True, 1)
    assert wait_until(lambda: heard.edges[2:]) == [("seat5-next", True)]


def test_a_lamp_is_lit_while_its_seats_light_is_bright(devices, linux):
    class Show:
        scene = Scene({"seat1": [steady(dim(SEAT_COLORS[1]))], "seat4": [steady(SEAT_COLORS[4])]})
        since, flashes = 0, ()

        def __call__(self, now):
            return b"", now + 1

    buzzers = plug(devices, linux, "1-1.2", "buzz")
    devices.play(Show())
    wait_until(lambda: buzzers.lamps() == ["0", "0", "0", "1"])
    devices.close()
    assert buzzers.lamps() == ["0"] * 4


def test_like_encoders_are_told_apart_by_port_and_never_guessed_at(devices, linux, heard):
    left, right = plug(devices, linux, "1-1.2", "encoder"), plug(devices, linux, "1-1.3", "encoder")
    assert not left.grabbed
    wire(devices, seat1_free=[Key("1-1.2", "BTN_TRIGGER")], seat2_free=[Key("1-1.3", "BTN_TRIGGER")])
    assert [press(heard, each, "BTN_TRIGGER") for each in (left, right)] == ["seat1-free", "seat2-free"]

    unplug(devices, left)
    unplug(devices, right)
    assert not plug(devices, linux, "1-1.4", "encoder").grabbed
    assert "1-1.2" in heard.problem("usb")


def test_a_lone_device_keeps_its_buttons_on_any_port(start, devices, linux, heard):
    encoder = plug(devices, linux, "1-1.2", "encoder")
    wire(devices, undo=[Key("1-1.2", "BTN_THUMB")])
    devices.close()
    encoder.unplug()
    encoder = linux.plug("1-1.5", "encoder")
    start(USB_ONLY).look_at_usb()
    assert press(heard, encoder, "BTN_THUMB") == "undo"


def test_a_keyboard_is_opened_only_once_the_owner_assigns_it(devices, linux, heard):
    keypad, twin = plug(devices, linux, "1-1.2", "keypad"), plug(devices, linux, "1-1.3", "keypad")
    mouse = plug(devices, linux, "1-1.4", "mouse")
    devices.watch_inputs(lambda *_: None)
    assert (keypad.pipe, mouse.pipe) == (None, None)
    devices.watch_inputs(None)
    for key in (Key("1-1.2", "KEY_KP1"), Key("1-1.2", "BTN_TRIGGER"), Key("1-1.7", "KEY_KP1")):
        with pytest.raises(Forbidden):
            wire(devices, by_owner=False, undo=[key])

    wire(devices, undo=[Key("1-1.2", "KEY_KP1")])
    wire(devices, by_owner=False, doubler=[Key("1-1.2", "KEY_KP2")])
    assert press(heard, keypad, "KEY_KP2") == "doubler"
    unplug(devices, keypad)
    assert twin.pipe is None


def test_a_port_wired_for_a_pad_does_not_take_a_keyboard(devices, linux):
    wire(devices, by_owner=False, undo=[Key("1-1.2", "BTN_TRIGGER")])
    assert plug(devices, linux, "1-1.2", "keypad").pipe is None


def test_a_button_is_down_while_any_of_its_inputs_is(start, linux, lgpio, heard):
    devices = start("[buttons.pins]\nundo = 5")
    encoder = plug(devices, linux, "1-1.2", "encoder")
    wait_until(lambda: devices.can_press(["undo"]))
    wire(devices, undo=[5, 6, Key("1-1.2", "BTN_TOP")], doubler=[Key("1-1.2", "BTN_BASE")])
    lgpio.set(5, True)
    lgpio.set(6, True)
    lgpio.set(5, False)
    encoder.key("BTN_TOP", True)
    encoder.key("BTN_BASE", True)
    wait_until(lambda: len(heard.edges) == 2)
    lgpio.set(6, False)
    assert heard.edges == [("undo", True), ("doubler", True)]
    encoder.key("BTN_TOP", False)
    wait_until(lambda: heard.edges[-1] == ("undo", False))


def test_a_jammed_key_is_named_and_does_not_silence_the_buttons_other_input(devices, linux, heard):
    wire(devices, undo=[Key("1-1.2", "BTN_TOP"), Key("1-1.2", "BTN_BASE")])
    encoder = plug(devices, linux, "1-1.2", "encoder", held=["BTN_TOP"])
    assert heard.stuck_buttons == ["undo"]
    encoder.key("BTN_BASE", True)
    encoder.key("BTN_BASE", False)
    wait_until(lambda: heard.edges == [("undo", False)])
    assert press(heard, encoder, "BTN_BASE") == "undo"


def test_a_key_that_is_another_buttons_is_refused_unless_it_came_by_default(devices, linux, heard):
    buzzers = plug(devices, linux, "1-1.2", "buzz")
    wire(devices, undo=[Key("1-1.2", "BTN_TRIGGER_HAPPY16"), Key("1-1.3", "BTN_TOP")])
    assert [press(heard, buzzers, f"BTN_TRIGGER_HAPPY{key}") for key in (16, 17)] == ["undo", "seat4-doubler"]
    with pytest.raises(Malformed, match="undo and doubler"):
        wire(devices, doubler=[Key("1-1.3", "BTN_TOP")])


@pytest.mark.parametrize(
    ("refusal", "advice"), [(errno.EACCES, "input group"), (errno.EBUSY, "other program")]
)
def test_a_device_that_cannot_be_read_is_named_while_the_others_work(devices, linux, heard, refusal, advice):
    first, second = (
        plug(devices, linux, "1-1.2", "buzz", refusal=refusal),
        plug(devices, linux, "1-1.3", "buzz"),
    )
    assert advice in heard.problem("usb")
    assert press(heard, second, "BTN_TRIGGER_HAPPY1") == "seat5-next"
    first.refusal = None
    heard.recovery("usb")


def test_without_evdev_the_remedy_is_named(devices, linux, heard, monkeypatch):
    monkeypatch.setitem(sys.modules, "evdev", None)
    linux.plug("1-1.2", "buzz")
    assert "python3-evdev" in heard.problem("usb")


def test_nonsense_is_named_until_a_real_key_comes(devices, linux, heard):
    buzzers = plug(devices, linux, "1-1.2", "buzz")
    buzzers.send(b"\xff" * 100)
    assert "nonsense" in heard.problem("usb")
    assert press(heard, buzzers, "BTN_TRIGGER_HAPPY1") == "seat1-next"
    heard.recovery("usb")


def test_damaged_usb_wiring_is_named_and_kept_while_buzzers_work(start, linux, heard, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/usb-inputs.json").write_text('{"keys": {"un')
    devices = start(USB_ONLY)
    assert press(heard, plug(devices, linux, "1-1.2", "buzz"), "BTN_TRIGGER_HAPPY1") == "seat1-next"
    assert "usb-inputs.json" in heard.problem("usb")
    assert (tmp_path / "data/usb-inputs.json").read_text() == '{"keys": {"un'


def test_a_laptop_with_buzzers_is_not_told_that_it_has_no_pins(start, linux, heard):
    start("[buttons]")
    assert "No pin library" in heard.problem("buttons")
    linux.plug("1-1.2", "buzz")
    heard.recovery("buttons")


def test_a_table_whose_pins_are_all_taken_away_opens_no_pin_library(start, linux, lgpio, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/button-pins.json").write_text("{}")
    devices = start("[buttons]")
    devices.pins.open_missing()
    assert lgpio.handles == []


def scan(heard, gadget, code):
    wait_until(lambda: gadget.grabbed and gadget.pipe)
    for key, down in keystrokes(code + "\r"):
        gadget.key(key, down)
    wait_until(lambda: heard.scans[-1:] == [code])


def test_the_keyboard_protocol_takes_the_port_it_is_given_and_no_other(start, linux, heard):
    other = linux.plug("1-1.3", "scanner")
    devices = start(USB_ONLY + 'reader = { protocol = "keyboard", port = "1-1.4" }')
    assert "1-1.4" in heard.problem("reader")
    scan(heard, plug(devices, linux, "1-1.4", "keypad"), "L07")
    assert (other.pipe, heard.problems["reader"]) == (None, None)


def test_with_no_port_it_takes_only_what_calls_itself_a_scanner(start, linux, heard):
    keyboard, scanner = linux.plug("1-1.2", "office"), linux.plug("1-1.3", "scanner")
    start(USB_ONLY + 'reader.protocol = "keyboard"').look_at_usb()
    scan(heard, scanner, "L07")
    assert keyboard.pipe is None


def test_a_scanner_chosen_on_the_page_replaces_the_serial_reader_and_may_move(start, linux, heard):
    devices = start(USB_ONLY + "[reader]")
    scanner = plug(devices, linux, "1-1.3", "scanner")
    assert "No card reader" in heard.problem("reader")
    rewiring.choose_scanner(devices, "1-1.3")
    devices.look_at_usb()
    scan(heard, scanner, "L07")
    heard.recovery("reader")
    unplug(devices, scanner)
    assert "1-1.3" in heard.problem("scanner")
    scan(heard, plug(devices, linux, "1-1.4", "scanner"), "L08")


def test_new_settings_restart_only_their_own_device(start, linux, heard):
    devices = start(USB_ONLY + "[reader]")
    buzzers, scanner = plug(devices, linux, "1-1.2", "buzz"), plug(devices, linux, "1-1.3", "scanner")
    heard.problem("reader")
    strip, pipe = devices.simulated.leds, buzzers.pipe
    settings = {"buttons": {"driver": "none"}, "reader": {"protocol": "keyboard"}}
    devices.reconfigure(convert_config(settings))
    devices.look_at_usb()

    scan(heard, scanner, "L07")
    assert (heard.problems["reader"], devices.simulated.leds, buzzers.pipe) == (None, strip, pipe)
