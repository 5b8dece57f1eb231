"""Joining a network, with a real busctl on a bus of the test's own. nmcli and iw are stand-ins."""

import os
import shutil
import subprocess
import tempfile
import time

import pytest

from companion.host import radio
from tests.install.tools import require

# NetworkManager's device states and reasons.
NEED_AUTH, FAILED, DISCONNECTED = 60, 120, 30
NONE, NO_SECRETS, NO_ADDRESS, NOT_FOUND = 0, 7, 5, 53
SIGNAL = [
    "/org/freedesktop/NetworkManager/Devices/3",
    "org.freedesktop.NetworkManager.Device",
    "StateChanged",
]


@pytest.fixture
def join(tmp_path, monkeypatch):
    """Gives what came of a join in which the device went through `changes`, and the profiles brought up."""
    require(shutil.which("dbus-daemon") and shutil.which("busctl"), "dbus-daemon and busctl")
    monkeypatch.setattr(radio, "PROFILES", tmp_path)
    monkeypatch.setattr(radio, "_SIGNAL_SECONDS", 0.2)
    monkeypatch.setattr(radio, "scan", lambda: [radio.Network(b"Home", -50, "wpa-psk")])

    def join(name, changes=(), stay=True):
        raised = []

        def nmcli(*command):
            failed = False
            if "up" in command:
                raised.append(command[-1])
                if failed := bool(changes) and command[-1] != radio.HOTSPOT:
                    time.sleep(0.4)
                    for state, reason in changes:
                        emit = ["busctl", "--system", "emit", *SIGNAL, "uuu", str(state), "50", str(reason)]
                        subprocess.run(emit, check=True)
            output = "192.168.7.51/24\n" if "IP4.ADDRESS" in command else ""
            return subprocess.CompletedProcess(command, 4 * failed, output, "")

        monkeypatch.setattr(radio, "_run", nmcli)
        return radio.join(name, "a password", stay=stay), raised

    with tempfile.TemporaryDirectory() as folder:  # pytest's own are too deep for a socket's name.
        address = f"unix:path={folder}/bus"
        command = ["dbus-daemon", "--session", f"--address={address}", "--print-address"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as bus:
            bus.stdout.readline()
            monkeypatch.setitem(os.environ, "DBUS_SYSTEM_BUS_ADDRESS", address)
            yield join
            bus.terminate()


@pytest.mark.parametrize(
    ("name", "changes", "outcome"),
    [
        ("Home", [(NEED_AUTH, 8), (FAILED, NO_SECRETS), (DISCONNECTED, NONE)], "wrong-password"),
        ("Home", [(NEED_AUTH, NONE), (FAILED, NO_ADDRESS), (FAILED, NO_SECRETS)], "no-answer"),
        ("Nowhere", [(FAILED, NOT_FOUND), (DISCONNECTED, NONE)], "not-found"),
    ],
)
def test_a_failure_is_known_by_its_code_and_brings_the_hotspot_back(join, tmp_path, name, changes, outcome):
    attempt, raised = join(name, changes)
    assert (attempt, raised[1:], list(tmp_path.iterdir())) == ((outcome, None), [radio.HOTSPOT], [])


@pytest.mark.parametrize("stay", [False, True])
def test_only_a_join_that_stays_is_saved(join, tmp_path, stay):
    attempt, raised = join("Home", stay=stay)
    assert attempt == ("joined", "192.168.7.51")
    assert (radio.HOTSPOT in raised, len(list(tmp_path.iterdir()))) == (not stay, stay)


def test_networks_are_found_though_the_scan_hangs(tmp_path, monkeypatch):
    require(shutil.which("timeout"), "coreutils")
    found = r"BSS 02:00:00:00:01:00\n\tSSID: Home\n"
    scripts = {"nmcli": "", "iw": f'[ "$4" = dump ] || exec sleep 600; printf "{found}"'}
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(radio, "_SCAN_SECONDS", 0.1)
    assert [each.name for each in radio.scan()] == ["Home"]
