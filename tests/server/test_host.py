import re

import pypdfium2
import pytest
import zxingcpp
from click.testing import CliRunner

from companion.cli.main import main
from companion.server.auth import GUESSES
from tests.host.fake_pi import HOTSPOT, NETWORKS, FakePi
from tests.stress.served import GONE
from tests.support.served import wait_until

DEALT = {"lots": "dealt", "agendas": "dealt"}


def key_of(server):
    return (server.data / "host/key").read_text()


def host(server, method, path, body=None):
    return server.call(method, f"/api/host/{path}", body, key_of(server))


def restarted_by(server, path):
    run = host(server, "GET", "status").json["run"]
    assert host(server, "POST", path).status == 202

    def back():
        try:
            return host(server, "GET", "status").json["run"] != run
        except GONE:
            return False

    wait_until(back, "the restart")


def test_every_route_refuses_the_table_code_and_seats(table):
    table.join(1)
    rules = [rule for rule in table.app.url_map.iter_rules() if rule.rule.startswith("/api/host/")]
    assert len(rules) > 10
    for rule in rules:
        for method in rule.methods:
            assert {table.call(method, rule.rule, seat=seat).status_code for seat in (None, 1)} == {403}


@pytest.mark.parametrize("wrong", ["short", "long" * 20])
def test_guessing_the_key_is_limited(table, wrong):
    key = table.host.key.renew()
    statuses = [table.call("GET", "/api/host/settings", secret=wrong).status_code for _ in range(GUESSES + 1)]
    assert statuses == [401] * GUESSES + [429]
    assert table.call("GET", "/api/host/settings", secret=key).status_code == 429
    assert table.app.test_client().get("/api/host/settings").status_code == 401


def test_a_tv_gets_the_code_only_once_its_digits_are_typed(table):
    tv = table.app.test_client()
    offer = tv.post("/tv/digits").json

    def collect(ticket=offer["ticket"]):
        return tv.post("/tv/code", json={"ticket": ticket})

    assert tv.post("/api/tv", json={"digits": offer["digits"]}).status_code == 401
    assert collect().json == {"code": None}
    assert table.call("POST", "/api/tv", {"digits": offer["digits"]}).status_code == 200
    assert (collect().json, collect(offer["digits"]).status_code) == ({"code": table.table.code}, 404)
    statuses = [table.call("POST", "/api/tv", {"digits": "x"}).status_code for _ in range(GUESSES + 1)]
    assert statuses == [404] * GUESSES + [429]


def test_the_key_is_printed_once_and_can_be_shown_and_renewed(server):
    first = key_of(server)
    wait_until(lambda: f"/host#key={first}" in server.printed)
    restarted_by(server, "restart")
    assert (key_of(server), server.printed.count(first)) == (first, 1)
    assert server.call("GET", "/api/view", secret=first).status == 401
    assert server.call("GET", "/api/hardware", secret=first).status == 200
    second = host(server, "POST", "key").json["key"]
    shown = CliRunner().invoke(main, ["host-key", "--data", str(server.data)]).output
    renewed = CliRunner().invoke(main, ["host-key", "--renew", "--data", str(server.data)]).output
    assert second in shown
    keys = first, second, re.search(r"Host key: +(\S+)", renewed)[1]
    assert [server.call("GET", "/api/host/log", secret=key).status for key in keys] == [401, 401, 200]


def test_settings_apply_in_mid_game_and_last(serve):
    server = serve('host_key = "my-own-key"\ntable_code = "OLDCODE"')

    def settings(method, body=None):
        return server.call(method, "/api/host/settings", body, "my-own-key")

    def brightest():
        return max(max(bytes.fromhex(pixel[1:])) for pixel in server.leds()["seat1"])

    server.join(1, 2, 3)
    server.begin(**DEALT)
    wait_until(lambda: brightest() > 30)
    changes = {"leds": {"brightness": 0.1}, "table_code": "NEWCODE", "address": "table.local"}
    assert settings("PATCH", changes).status == 200
    assert server.call("GET", "/api/view").status == 401
    server.code = "NEWCODE"
    assert server.ok("GET", "/api/table")["link"].startswith("http://table.local:")
    wait_until(lambda: 0 < brightest() <= 26)
    assert [settings("PATCH", body).status for body in ({"leds": {"brightness": 9}}, [], b"{")] == [400] * 3
    server.kill()
    server.start()
    wait_until(lambda: 0 < brightest() <= 26)
    assert settings("GET").json["leds"]["brightness"] == 0.1
    assert not re.search(b"NEWCODE|my-own-key", settings("GET").body)
    assert server.call("POST", "/api/host/key", secret="my-own-key").status == 409


def test_a_backup_waits_for_the_game_is_logged_and_restores(server):
    server.join(1, 2, 3)
    game = server.begin(**DEALT)
    assert [host(server, *call).status for call in (("GET", "backup"), ("POST", "restore"))] == [409, 409]
    server.ok("DELETE", "/api/games/live")
    backup = host(server, "GET", "backup").body
    key = host(server, "POST", "key").json["key"]
    server.ok("DELETE", f"/api/games/{game}")

    assert host(server, "PUT", "backup?offset=9999", b"late").status == 400
    host(server, "PUT", "backup?offset=0", backup[:-100])
    assert host(server, "POST", "restore").status == 400
    for start, end in ((0, 500), (500, 900), (500, None)):
        assert host(server, "PUT", f"backup?offset={start}", backup[start:end]).status == 200
    restarted_by(server, "restore")

    assert (key_of(server), host(server, "GET", "status").json["restore_failed"]) == (key, False)
    server.ok("POST", f"/api/games/{game}/resume")
    assert any("downloaded a backup" in each["message"] for each in server.ok("GET", "/api/log")["entries"])


def test_a_backup_is_logged_once_in_each_of_many_games_that_were_put_away(server):
    server.join(1)
    games = [server.begin(game="scoreboard", abandon=True) for _ in range(45)]
    server.ok("DELETE", "/api/games/live")
    assert host(server, "GET", "backup").status == 200
    for game in games:
        server.ok("POST", f"/api/games/{game}/resume", {"abandon": True})
        told = [each["message"] for each in server.ok("GET", "/api/log")["entries"]]
        assert sum("downloaded a backup" in each for each in told) == 1


def test_another_computer_has_no_wifi_or_updates(table):
    key = table.host.key.renew()
    for call in (("GET", "networks"), ("POST", "update"), ("POST", "reboot")):
        assert table.call(call[0], f"/api/host/{call[1]}", secret=key).json["error"]["code"] == "not-a-pi"
    assert table.call("POST", "/api/host/shutdown", secret=key).status_code == 200
    assert (table.powered_off, table.call("GET", "/api/wifi").json) == (1, {"name": None})


def test_on_a_pi(serve, monkeypatch):
    with FakePi() as pi:
        monkeypatch.setenv("COMPANION_ROOT", str(pi.root))
        server = serve()
        assert wait_until(lambda: server.ok("GET", "/api/wifi").get("password")) == HOTSPOT["password"]
        assert host(server, "GET", "networks").json == {"networks": NETWORKS}
        assert host(server, "GET", "log").json == {"lines": ["INFO From before the restart"]}

        with pypdfium2.PdfDocument(host(server, "POST", "table-card", {"hotspot": True}).body) as card:
            codes = {each.text for each in zxingcpp.read_barcodes(card[0].render(scale=2).to_pil())}
        link = f"http://10.42.0.1:{server.port}/?code={server.code}"
        assert codes == {link, r"WIFI:T:WPA;S:Game table 427;P:moo\;moo\:moo;;"}

        for name, password in (("", ""), ("ł" * 17, ""), ("Home", "short"), ("Home", "two\nlines here")):
            assert host(server, "POST", "networks", {"name": name, "password": password}).status == 400
        assert host(server, "POST", "networks", {"name": "--help", "password": "$(password)"}).status == 202
        wait_until(
            lambda: host(server, "GET", "status").json["wifi"]["last_join"]["outcome"] == "wrong-password"
        )
        assert ["try", "--help", "$(password)"] in pi.asked
        assert "$(password)" not in server.printed

        server.join(1, 2, 3)
        server.begin(**DEALT)
        assert host(server, "POST", "networks", {"name": "Cafe"}).status == 409
        assert host(server, "POST", "update").status == 409
        wait_until((pi.root / "run/companion/playing").exists)
        assert f"/display?code={server.code}\n" in (pi.root / "run/companion/screen").read_text()
        assert ["update"] not in pi.asked


def test_the_table_card_describes_the_buttons_that_the_table_has(serve):
    server = serve('reader.port = "none"')

    def card():
        with pypdfium2.PdfDocument(host(server, "POST", "table-card", {}).body) as document:
            return document[0].get_textpage().get_text_range()

    assert "Press the slot" in card()
    server.ok("PUT", "/api/simulator/usb/1-1", {"key": "BTN_TRIGGER_HAPPY1", "down": False})
    wait_until(lambda: server.view()["table"]["buzzers"])
    text = card()
    assert "Press Next" in text
    assert not re.search("slot|[Ss]can|Shut down", text)
