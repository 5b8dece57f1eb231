import time

import pytest

from companion.host import radio
from companion.host import wifi as wifi_module
from companion.host.pi import Pi
from companion.host.wifi import LOOK_AGAIN_SECONDS, OFFLINE_SECONDS, Join, WiFi
from companion.network import LOOPBACK
from tests.host.fake_pi import HOTSPOT, FakePi
from tests.install.test_hotspot import rewritten_by_network_manager
from tests.support.served import wait_until


@pytest.fixture
def pi():
    with FakePi() as pi:
        yield pi


def watch(pi, *moments):
    """Each moment is (seconds, address, playing). Gives what was asked for, besides the status."""
    wifi = WiFi(Pi(pi.root), lambda: address)
    for now, address, playing in moments:  # noqa: B007
        wifi.watch(playing, now)
    return [action for action, *_ in pi.asked if action != "status"]


@pytest.mark.parametrize(
    ("hotspot", "moments", "opens"),
    [
        (HOTSPOT, [(OFFLINE_SECONDS - 1, LOOPBACK, False)], False),
        (HOTSPOT, [(OFFLINE_SECONDS, LOOPBACK, False), (OFFLINE_SECONDS + 3, LOOPBACK, False)], True),
        (HOTSPOT, [(9999, LOOPBACK, True)], False),
        (HOTSPOT, [(9999, LOOPBACK, True), (10_002, LOOPBACK, False)], True),
        (HOTSPOT, [(30, "192.168.7.5", False), (40, LOOPBACK, False), (70, LOOPBACK, False)], False),
        (None, [(9999, LOOPBACK, False)], False),
    ],
)
def test_the_hotspot_opens_after_a_minute_with_no_network_and_no_game(pi, hotspot, moments, opens):
    pi.answers["status"] = {"hotspot": hotspot}
    assert watch(pi, (0, LOOPBACK, False), *moments) == ["open-hotspot"] * opens


@pytest.mark.parametrize("playing", [False, True])
def test_between_games_it_looks_for_the_way_back(pi, playing):
    moments = [(now, "10.42.0.1", playing) for now in (0, 100, LOOK_AGAIN_SECONDS)]
    assert watch(pi, *moments) == ["leave-hotspot"] * (not playing)


def test_an_answer_given_while_the_network_was_changing_is_not_kept(pi):
    wifi, settled = WiFi(Pi(pi.root), lambda: "10.42.0.1"), pi.answers["status"]
    pi.answers["status"] = {"hotspot": {**HOTSPOT, "password": ""}}
    wifi.watch(True, 0)
    pi.answers["status"] = settled
    for now in range(3, 300, 3):
        wifi.watch(True, now)
    assert (wifi.status.on_hotspot, wifi.status.hotspot.password) == (True, HOTSPOT["password"])
    assert len(pi.asked) == 4


@pytest.fixture
def moving(pi, monkeypatch):
    """A Pi on its hotspot, which has tried the network Home and come back."""
    monkeypatch.setattr(wifi_module, "_ANSWER_SECONDS", 0)
    pi.answers["try"] = pi.answers["join"]
    wifi = WiFi(Pi(pi.root), lambda: "10.42.0.1")
    wifi.refresh()

    def begin():
        wifi.join("Home", "a password")
        wait_until(lambda: wifi.last_join.address)
        return wifi

    return begin


@pytest.mark.parametrize(("playing", "outcome"), [(False, "joined"), (True, "game-began")])
def test_the_pi_moves_once_the_host_has_its_next_address_unless_a_game_is_on(pi, moving, playing, outcome):
    wifi = moving()
    wifi.watch(playing, 0)
    time.sleep(0.05)
    assert pi.asked[-1] == ["try", "Home", "a password"]
    assert wifi.report()["last_join"] == Join("Home", "joining", "192.168.7.51")
    wait_until(lambda: wifi.last_join.outcome == outcome)
    assert (["join", "Home", "a password"] in pi.asked) != playing


def test_the_pi_moves_even_if_the_host_never_comes_back(moving, monkeypatch):
    monkeypatch.setattr(wifi_module, "TELLING_SECONDS", 0.01)
    wifi = moving()
    wait_until(lambda: wifi.last_join.outcome == "joined")


def access_point(ssid, signal, suites=None, privacy=True):
    lines = ["BSS 02:00:00:00:01:00(on wlan0)", f"\tcapability: ESS {'Privacy ' * privacy}(0x0411)"]
    lines += [f"\tsignal: {signal}.00 dBm", f"\tSSID: {ssid}"]
    return "\n".join(lines + [f"\t\t * Authentication suites: {suites}"] * bool(suites)) + "\n"


def test_a_scan_gives_each_name_once_with_its_kind_of_lock():
    scan = [
        access_point("Home", -70, "PSK SAE"),
        access_point("Home", -40, "PSK SAE"),
        access_point(r"\x20\xc5\x81\x5cn", -50, "SAE"),
        access_point("Work", -60, "IEEE 802.1X"),
        access_point("Authentication suites: PSK", -80, privacy=False),
        access_point("", -30, "PSK"),
        access_point(r"\x00\x00", -30, "PSK"),
    ]
    assert [(each.name, each.signal, each.security) for each in radio.read_scan("".join(scan))] == [
        ("Home", -40, "wpa-psk"),
        (" Ł\\n", -50, "sae"),
        ("Work", -60, "other"),
        ("Authentication suites: PSK", -80, "open"),
    ]


@pytest.mark.parametrize(
    ("name", "password"),
    [("1;2;3;", " spaces at both ends "), ("Łódź\n[ipv4] $(x) \\ #", '`x` $HOME \\s\\n & "q";%s ü')],
)
def test_network_manager_reads_the_name_and_password_as_typed(name, password):
    network = radio.Network(name.encode(), -50, "wpa-psk")
    profile = radio.keyfile(radio.HOTSPOT, network, password, hidden=False, automatic=True)
    meant = rewritten_by_network_manager(profile, "wifi.ssid", name, "wifi-sec.psk", password)
    assert rewritten_by_network_manager(profile) == meant
