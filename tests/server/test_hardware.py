import json

import pytest

from companion.config import Buttons, Config, Leds
from companion.devices.buttons.wiring import pins_in_use
from companion.games.lights import BLACK, WHITE
from companion.panel import Segment
from companion.table.selftest.monitor import IDLE_SECONDS, LEASE_SECONDS
from tests.support.scenario import Scenario
from tests.support.served import wait_until


def begin_test(table, **wanted):
    return table.call("POST", "/api/hardware/tests", wanted).json["test"]["id"]


def keep(table, test, seconds):
    for _ in range(round(seconds)):
        table.wait(1)
        table.call("PUT", f"/api/hardware/tests/{test}")


def report(table):
    return table.call("GET", "/api/hardware").json


def seated(table):
    return [each["seat"] for each in table.view()["table"]["seats"]]


def begin_game(table):
    table.join(1, 2, 3)
    table.begin()


def test_a_press_in_a_test_is_reported_and_does_nothing_else(table):
    table.join(1, 2, 3)
    begin_test(table)
    table.press("seat4-probe", "undo")
    table.press("doubler", seconds=2)

    assert [each["button"] for each in report(table)["presses"]] == ["seat4-probe", "undo", "doubler"]
    assert seated(table) == [1, 2, 3]
    assert (table.game, table.notice) == (None, "")


def test_a_button_still_held_when_the_test_ends_starts_nothing(table):
    table.join(1, 2, 3)
    test = begin_test(table)
    table.down("doubler")
    table.call("DELETE", f"/api/hardware/tests/{test}")
    table.wait(2)
    table.up("doubler")
    assert table.game is None

    table.press("doubler", seconds=2)
    assert table.game is not None


def test_a_test_lasts_while_it_is_kept_and_ends_when_its_page_goes(table):
    test = begin_test(table)
    keep(table, test, 3 * LEASE_SECONDS)
    table.press("seat1-free")
    assert seated(table) == []

    table.wait(LEASE_SECONDS)
    table.press("seat1-free")
    assert seated(table) == [1]
    assert report(table)["ending"] == "left"


def test_a_page_left_open_does_not_keep_the_table_deaf(table):
    test = begin_test(table)
    keep(table, test, IDLE_SECONDS - 10)
    table.press("undo")
    keep(table, test, IDLE_SECONDS - 10)
    assert report(table)["test"]

    keep(table, test, 11)
    assert (report(table)["test"], report(table)["ending"]) == (None, "idle")


def test_an_old_page_neither_keeps_nor_ends_a_newer_test(table):
    old, new = begin_test(table), begin_test(table)
    table.call("DELETE", f"/api/hardware/tests/{old}")
    assert report(table)["test"]["id"] == new

    keep(table, old, LEASE_SECONDS + 1)
    assert report(table)["test"] is None


def test_a_game_ends_a_test_and_refuses_another(table):
    begin_test(table, pattern="red")
    begin_game(table)

    assert report(table)["ending"] == "game"
    assert table.lights("vp").count(BLACK) > 50
    assert table.call("POST", "/api/hardware/tests", {}).json["error"]["code"] == "in-progress"
    assert table.call("PUT", "/api/hardware/wiring", {"pins": {"undo": 4}}).status_code == 409


def test_a_button_that_sticks_in_a_test_is_named_until_it_is_freed(table):
    test = begin_test(table)
    table.down("slot-c")
    keep(table, test, 46)
    assert [each["name"] for each in report(table)["buttons"] if each["stuck"]] == ["slot-c"]

    table.up("slot-c")
    assert not any(each["stuck"] or each["down"] for each in report(table)["buttons"])


def test_nothing_from_the_reader_is_shown_during_a_game_or_kept_from_one(table):
    def read(tag):
        table.loop.reader_bytes(tag.encode())
        table.scan(tag)

    def heard():
        scan = table.call("GET", "/api/hardware/scan").json
        return report(table)["reader_bytes"], report(table)["tag"], scan["tag"], scan["number"]

    read("AB12")
    assert heard() == (b"AB12".hex(), "AB12", "AB12", 1)

    begin_game(table)
    assert heard() == ("", None, None, 1)
    read("A07")
    assert heard() == ("", None, None, 1)
    table.call("DELETE", "/api/games/live")
    assert heard() == ("", None, None, 1)


def test_a_card_left_on_the_reader_is_one_scan(table):
    for _ in range(20):
        table.loop.scan("AB12")
        table.wait(0.2)
    table.wait(2)
    table.scan("AB12")
    assert table.call("GET", "/api/hardware/scan").json["number"] == 2


@pytest.mark.parametrize(
    ("pattern", "color"),
    [("red", (255, 0, 0)), ("green", (0, 255, 0)), ("blue", (0, 0, 255)), ("white", WHITE), ("dark", BLACK)],
)
def test_a_solid_pattern_lights_all_193_in_the_colour_it_names(table, pattern, color):
    begin_test(table, pattern=pattern)
    assert table.painter(table.now)[0] == bytes(color) * 193


def test_the_dot_visits_every_led_in_order_and_follows_a_reversed_segment(tmp_path):
    segments = {"mad": Segment(3, 3, reverse=True), "vp": Segment(0, 3)}
    table = Scenario(tmp_path, Config(leds=Leds(segments=segments)))
    begin_test(table, pattern="chase")
    table.wait(0.05)
    visited = []
    for _ in range(7):
        visited.append((table.lights("vp") + table.lights("mad")).index(WHITE))
        table.wait(0.1)
    table.close()
    assert visited == [0, 1, 2, 5, 4, 3, 0]


def test_each_segment_is_shown_in_turn_and_named(table):
    begin_test(table, pattern="segments")
    table.wait(3.1)
    assert report(table)["test"]["segment"] == "fates"
    assert table.lights("fates") == [(0, 255, 0), WHITE, (255, 0, 0)]
    assert set(table.lights("mad")) == {BLACK}


def test_wiring_with_a_pin_used_twice_is_refused_by_name(table):
    answer = table.call("PUT", "/api/hardware/wiring", {"pins": {"undo": 4, "doubler": 4}})
    assert "undo and doubler are both on GPIO4" in answer.json["error"]["message"]
    assert not (table.folder / "button-pins.json").exists()


def test_learnt_wiring_outlasts_the_configs_pins_until_those_are_changed(tmp_path):
    config = Config(buttons=Buttons(pins={"undo": 4}))
    table = Scenario(tmp_path, config)
    answer = table.call("PUT", "/api/hardware/wiring", {"pins": {"undo": 5}}).json
    table.close()
    assert (answer, pins_in_use(config, table.folder)) == ({"until_restart": False}, {"undo": [5]})
    assert pins_in_use(Config(buttons=Buttons(pins={"undo": 6})), table.folder) == {"undo": [6]}
    (table.folder / "button-pins.json").unlink()
    assert pins_in_use(config, table.folder) == {"undo": [4]}


def test_pins_that_are_changed_and_changed_back_do_not_bring_back_learnt_wiring(tmp_path):
    first, second = (Config(buttons=Buttons(pins={"undo": pin})) for pin in (4, 6))
    table = Scenario(tmp_path, first)
    table.call("PUT", "/api/hardware/wiring", {"pins": {"undo": 5}})
    table.close()
    table = Scenario(tmp_path, second)
    table.call("GET", "/api/hardware")
    table.close()
    assert pins_in_use(first, table.folder) == {"undo": [4]}


def test_wiring_is_learnt_from_bare_pins_and_a_game_gives_the_buttons_back(server):
    def presses():
        return server.ok("GET", "/api/hardware")["presses"]

    server.ok("POST", "/api/hardware/tests", {"pins": True})
    server.press("seat1-probe")
    assert wait_until(presses) == [{"number": 1, "pin": 17}]
    server.ok("PUT", "/api/hardware/wiring", {"pins": {"seat5-free": 17}})
    assert json.loads((server.data / "button-pins.json").read_text()) == {"seat5-free": 17}

    server.join(1, 2, 3)
    server.begin()
    server.ok("DELETE", "/api/games/live")
    server.press("seat1-probe")
    wait_until(lambda: [each["seat"] for each in server.view()["table"]["seats"]] == [1, 2, 3, 5])


@pytest.mark.parametrize("unfitted", [False, True])
def test_a_device_that_was_never_there_is_not_fitted(table, unfitted):
    table.loop.device_status("leds", "There are none.", unfitted=unfitted)
    leds = table.call("GET", "/api/hardware").json["devices"]["leds"]
    assert (leds["fitted"], leds["said"]["problem"]) == (not unfitted, "There are none.")
