import configparser
import shutil
import subprocess

import pytest

from tests.install.tools import INSTALLER, require

PROFILE = "etc/NetworkManager/system-connections/companion-hotspot.nmconnection"


def rewritten_by_network_manager(profile, *changes):
    require(shutil.which("nmcli"), "nmcli, from NetworkManager")
    command = ["nmcli", "--offline", "connection", "modify", "connection.id", "checked", *changes]
    done = subprocess.run(command, input=profile, capture_output=True, text=True, check=True)
    keys = configparser.ConfigParser(interpolation=None)
    keys.read_string(done.stdout)
    return keys


@pytest.mark.parametrize(
    ("name", "password"),
    [
        ("Game Table", "moo moo moo"),
        ("1;2;3;", " spaces at both ends "),
        ("Łódź $(touch x) 'a' \\ #", '`touch x` $HOME \\s\\n & "q";%s'),
    ],
)
def test_network_manager_reads_the_name_and_password_as_typed(pi, name, password):
    done = pi.install("--hotspot", name, typed=password + "\n")
    read = rewritten_by_network_manager(pi.read(PROFILE))
    meant = rewritten_by_network_manager(pi.read(PROFILE), "wifi.ssid", name, "wifi-sec.psk", password)
    assert read == meant
    assert (read["wifi"]["mode"], read["ipv4"]["method"]) == ("ap", "shared")
    assert read["ipv4"]["address1"] == "10.42.0.1/24"
    assert read["connection"]["autoconnect"] == "false"
    assert (pi.root / PROFILE).stat().st_mode & 0o777 == 0o600
    assert password not in done.stdout + done.stderr + pi.log.read_text()
    assert not (pi.root / "x").exists()


def test_a_first_install_makes_up_a_hotspot_and_says_so_once(pi):
    said = pi.install().stdout
    password = rewritten_by_network_manager(pi.read(PROFILE))["wifi-security"]["psk"]
    assert len(password) == 12
    assert password in said
    assert password not in pi.install().stdout
    assert password in pi.read(PROFILE)
    pi.install("--remove")
    pi.install()
    assert password not in pi.read(PROFILE)


def test_no_hotspot_is_remembered_even_after_a_removal(pi):
    for options in (["--no-hotspot"], [], ["--remove"], []):
        pi.install(*options)
        assert PROFILE not in pi.files()


def test_the_hotspot_survives_updates_until_it_is_turned_off(pi):
    pi.install("--hotspot", "Table", typed="password")
    pi.install()
    assert PROFILE in pi.files()
    pi.install("--no-hotspot")
    assert not [path for path in pi.files() if "hotspot" in path]


@pytest.mark.parametrize(
    ("devices", "opens"),
    [
        ("ethernet:unavailable\nwifi:connected", False),
        ("loopback:connected (externally)\nwifi:disconnected\nwifi-p2p:disconnected", True),
        ("ethernet:connected\nwifi:connecting (configuring)", True),
    ],
)
def test_it_opens_only_when_no_wifi_connects(pi, devices, opens):
    assert pi.run("sh", INSTALLER.parent / "files/hotspot-fallback.sh", DEVICES=devices).returncode == 0
    assert ("nmcli connection up id companion-hotspot" in pi.commands()) == opens
