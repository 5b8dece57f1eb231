"""Who may wire what, and send keys."""

import json
from contextlib import closing

import pytest

from tests.support.served import wait_until

PHONE = {"environ_base": {"REMOTE_ADDR": "192.0.2.7"}}
KEYPAD = {"inputs": {"undo": [{"usb": "1-1.2", "key": "KEY_KP1"}]}}


def inputs(report):
    return {each["name"]: each["inputs"] for each in report["buttons"]}


def test_inputs_are_set_for_the_named_buttons_only_and_outlast_a_restart(table):
    before = inputs(table.call("GET", "/api/hardware").json)
    named = {"seat1-process": [{"pin": 4}, {"usb": "1-1.2", "key": "BTN_TRIGGER"}], "undo": []}
    assert table.call("PUT", "/api/hardware/wiring", {"inputs": named}, **PHONE).status_code == 200
    table.restart()
    assert inputs(table.call("GET", "/api/hardware").json) == before | named


@pytest.mark.parametrize(
    "wanted",
    [
        {"redo": []},
        {"undo": [{"pin": 4}]},
        {"undo": [{"pin": 10}]},
        {"undo": [{"pin": 1, "usb": "1-1.2", "key": "BTN_TOP"}]},
        {"undo": [{"usb": "1-1.2"}]},
        {"undo": [{"usb": "../x", "key": "BTN_TOP"}]},
        {"undo": [{"usb": "1-1.2", "key": "BTN_COW"}]},
        {"undo": [{"usb": "1-1.2", "key": "BTN_TOP"}], "doubler": [{"usb": "1-1.2", "key": "BTN_TOP"}]},
        {"undo": [{"usb": "1-1.2", "key": "BTN_TOP"}], "doubler": [{"pin": 99}]},
    ],
)
def test_bad_inputs_are_refused_and_change_nothing(table, wanted):
    before = inputs(table.call("GET", "/api/hardware").json)
    assert table.call("PUT", "/api/hardware/wiring", {"inputs": wanted}).status_code == 400
    assert inputs(table.call("GET", "/api/hardware").json) == before


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PUT", "wiring", KEYPAD),
        ("PUT", "scanner", {"usb": "1-1.2"}),
        ("POST", "tests", {"pins": True, "keyboards": ["1-1.2"]}),
        ("PUT", "keys", {"key": "KEY_1", "down": True}),
        ("PUT", "keys/pads", {"pads": {"0": "buzz"}}),
        ("POST", "keys/scan", {"keys": []}),
    ],
)
def test_a_phone_can_neither_assign_a_keyboard_nor_send_keys(table, method, path, body):
    assert table.call(method, f"/api/hardware/{path}", body, **PHONE).status_code == 403
    proxied = {"environ_base": {"HTTP_X_FORWARDED_FOR": "192.0.2.7"}}
    assert table.call(method, f"/api/hardware/{path}", body, **proxied).status_code == 403
    assert table.call(method, f"/api/hardware/{path}", body).status_code != 403


def test_the_host_key_assigns_a_keyboard_from_anywhere_but_sends_no_keys(serve):
    server = serve('host_key = "KEY-OF-THE-HOST"')

    def status(path, body):
        headers = {"Authorization": "Bearer KEY-OF-THE-HOST", "X-Forwarded-For": "192.0.2.7"}
        with closing(server.connect()) as connection:
            connection.request("PUT", f"/api/hardware/{path}", json.dumps(body), headers)
            return connection.getresponse().status

    assert status("wiring", KEYPAD) == 200
    assert status("keys", {"key": "KEY_1", "down": True}) == 403


def test_an_unassigned_keyboards_keys_are_never_reported(server):
    def press(port, key):
        for down in (True, False):
            server.ok("PUT", f"/api/simulator/usb/{port}", {"key": key, "down": down})

    server.ok("POST", "/api/hardware/tests", {"pins": True})
    press("1-1.2", "KEY_P")
    press("1-1.3", "ABS_X-")
    presses = wait_until(lambda: server.ok("GET", "/api/hardware")["presses"])
    assert presses == [{"number": 1, "usb": "1-1.3", "key": "ABS_X-"}]


def test_a_code_with_a_space_reaches_the_editor_only_as_a_doubt(table):
    table.loop.doubtful_scan("BIG COW", True)
    heard = table.call("GET", "/api/hardware/scan").json
    assert (heard["tag"], heard["doubt"]) == (None, {"number": 1, "tag": "BIG COW"})
