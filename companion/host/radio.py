"""The Pi's Wi-Fi, through NetworkManager and iw. This runs as root: see root.py."""

import json
import os
import re
import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

HOTSPOT = "6f1c0d0e-52b7-4f0a-9a41-7c3e8b1d2a65"  # The profile that the installer writes.
PROFILES = Path("/etc/NetworkManager/system-connections")
LONGEST_NAME = 32  # In bytes.
PASSWORD = re.compile(r"[^\x00-\x1f\x7f]{8,63}|[0-9A-Fa-f]{64}")

_JOIN_SECONDS = 45
_SCAN_SECONDS = 12
_TIMED_OUT = 124  # The exit status of timeout(1).
_SIGNAL_SECONDS = 0.5  # nmcli may hear of a failure just before busctl does.
_OURS = "companion-wifi-"
# NetworkManager's NM_DEVICE_STATE_FAILED and NM_DEVICE_STATE_REASON_NO_SECRETS.
_FAILED, _NO_SECRETS = 120, 7
_STATE_CHANGES = "type='signal',interface='org.freedesktop.NetworkManager.Device',member='StateChanged'"


class Network(NamedTuple):
    ssid: bytes
    signal: float  # In dBm.
    security: str  # "open", "wpa-psk", "sae", or "other" for those that need more than a password.

    @property
    def name(self) -> str:
        return self.ssid.decode(errors="replace")


class Attempt(NamedTuple):
    outcome: str  # "joined", or why not.
    address: str | None = None  # The one that the network gave the Pi.


def status() -> dict[str, object]:
    """The hotspot's password is for everyone at the table. No other network's is ever read."""
    active, hotspot = _active(), None
    if HOTSPOT in _profiles():
        hotspot = {"name": _name(HOTSPOT), "password": _field(HOTSPOT, "802-11-wireless-security.psk")}
    return {"name": active and _name(active), "on_hotspot": active == HOTSPOT, "hotspot": hotspot}


def scan() -> list[Network]:
    """By iw, since NetworkManager does not scan while it is a hotspot."""
    iw_scan = "iw", "dev", _device(), "scan"
    for _ in range(4):
        if _run(*iw_scan, "ap-force", seconds=_SCAN_SECONDS).returncode in (0, _TIMED_OUT):
            break
        time.sleep(2)  # The radio is busy with NetworkManager's own scan.
    # The iw that made the scan can hang as it reads the results. One that only reads them has not.
    return read_scan(_run(*iw_scan, "dump").stdout)


def read_scan(text: str) -> list[Network]:
    """Each name once, strongest first."""
    found = []
    for block in re.split(r"^BSS ", text, flags=re.MULTILINE):
        name = re.search(r"^\tSSID: (.*)", block, re.MULTILINE)
        signal = re.search(r"^\tsignal: (-?[\d.]+) dBm", block, re.MULTILINE)
        # iw writes every byte that is not plain ASCII, and the backslash, as \xNN.
        ssid = name[1].encode().decode("unicode_escape").encode("latin-1") if name else b""
        if ssid.strip(b"\0"):
            found.append(Network(ssid, float(signal[1]) if signal else -100, _security(block)))
    strongest = {each.ssid: each for each in sorted(found, key=lambda each: each.signal)}
    return sorted(strongest.values(), key=lambda each: -each.signal)


def _security(block: str) -> str:
    suites = " ".join(re.findall(r"^\t\t \* Authentication suites: (.*)", block, re.MULTILINE))
    if "PSK" in suites:
        return "wpa-psk"
    if "SAE" in suites:
        return "sae"
    return "other" if re.search(r"^\tcapability: .*Privacy", block, re.MULTILINE) else "open"


def join(name: str, password: str, *, stay: bool) -> Attempt:
    """After a failure, or if it is not to `stay`, the Pi is back on the network that it was on."""
    seen = next((each for each in scan() if each.name == name), None)
    network = seen or Network(name.encode(), -100, "wpa-psk" if password else "open")
    if network.security == "other":
        return Attempt("unsupported")
    if network.security != "open" and not password:
        return Attempt("needs-password")
    before, profile = _active(), str(uuid.uuid4())
    # Named by the network, so that its next password replaces this one.
    kept = PROFILES / f"{_OURS}{network.ssid.hex()}.nmconnection"
    trial = PROFILES / f"{_OURS}trial.nmconnection"
    try:
        with _failure_reasons() as reasons:
            # A power cut from here on must not leave a wrong password that the Pi keeps trying.
            _save(trial, keyfile(profile, network, password, hidden=not seen, automatic=False))
            joined = None if _up(profile).returncode else Attempt("joined", _address())
        if joined and stay:
            _save(kept, keyfile(profile, network, password, hidden=not seen, automatic=True), load=False)
            return joined
    finally:
        trial.unlink(missing_ok=True)
        _run("nmcli", "connection", "reload")
    if not before or _up(before).returncode:
        _up(HOTSPOT)
    # Any later failure is another network's, which NetworkManager went on to try.
    if not joined and reasons[:1] == [_NO_SECRETS]:
        return Attempt("wrong-password")
    return joined or Attempt("no-answer" if seen else "not-found")


@contextmanager
def _failure_reasons() -> Iterator[list[int]]:
    """On leaving, the list holds NetworkManager's code for each failure meanwhile.

    They must be heard as they happen: nmcli has one exit status for them all, and a device that has failed
    goes straight on to "disconnected", with no reason.
    """
    reasons: list[int] = []
    command = ["busctl", "--system", "--json=short", f"--match={_STATE_CHANGES}", "monitor"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as monitor:
        try:
            yield reasons
            time.sleep(_SIGNAL_SECONDS)
        finally:
            monitor.terminate()
        # The last piece is empty, or a line that was cut short.
        for message in map(json.loads, monitor.communicate()[0].split(b"\n")[:-1]):
            if message.get("member") == "StateChanged":
                state, _, reason = message["payload"]["data"]
                if state == _FAILED:
                    reasons.append(reason)


def keyfile(profile: str, network: Network, password: str, *, hidden: bool, automatic: bool) -> str:
    """A file keeps the password off every command line, and bytes keep the name from being read as syntax."""
    lines = [
        *("[connection]", f"id={_OURS}{network.ssid.hex()}", f"uuid={profile}", "type=wifi"),
        f"autoconnect={str(automatic).lower()}",
        *("[wifi]", "mode=infrastructure", f"hidden={str(hidden).lower()}"),
        "ssid=" + "".join(f"{byte};" for byte in network.ssid),
    ]
    if network.security != "open":
        escaped = password.replace("\\", "\\\\").replace(" ", "\\s")
        lines += ["[wifi-security]", f"key-mgmt={network.security}", f"psk={escaped}"]
    return "\n".join([*lines, "[ipv4]", "method=auto", "may-fail=false", "[ipv6]", "method=auto", ""])


def open_hotspot() -> None:
    if not _active():
        _up(HOTSPOT)


def leave_hotspot() -> None:
    """Goes back to a known network that has returned, unless someone is using the hotspot."""
    if _active() != HOTSPOT or _run("iw", "dev", _device(), "station", "dump").stdout:
        return
    near = {each.name for each in scan()}
    known = [each for each in _profiles() if each != HOTSPOT and _name(each) in near]
    if known and all(_up(each).returncode for each in known):
        _up(HOTSPOT)


def _save(path: Path, text: str, load: bool = True) -> None:
    draft = path.with_suffix(".tmp")
    draft.touch(0o600)
    with draft.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    if load:
        _run("nmcli", "connection", "load", str(path))


def _up(profile: str) -> subprocess.CompletedProcess[str]:
    return _run("nmcli", "--wait", str(_JOIN_SECONDS), "connection", "up", "uuid", profile)


def _rows(fields: str, *subject: str) -> list[list[str]]:
    return [line.split(":") for line in _run("nmcli", "--get-values", fields, *subject).stdout.splitlines()]


def _device() -> str:
    return next((row[1] for row in _rows("TYPE,DEVICE", "device") if row[0] == "wifi"), "wlan0")


def _address() -> str | None:
    rows = _rows("IP4.ADDRESS", "device", "show", _device())
    return (rows[0][0].partition("/")[0] or None) if rows else None


def _profiles() -> list[str]:
    return [row[1] for row in _rows("TYPE,UUID", "connection") if row[0] == "802-11-wireless"]


def _active() -> str | None:
    rows = _rows("TYPE,STATE,UUID", "connection")
    return next((row[2] for row in rows if row[:2] == ["802-11-wireless", "activated"]), None)


def _name(profile: str) -> str:
    return _field(profile, "802-11-wireless.ssid")


def _field(profile: str, field: str) -> str:
    options = ["--show-secrets", "--escape", "no", "--get-values", field]
    return _run("nmcli", *options, "connection", "show", "uuid", profile).stdout.removesuffix("\n")


def _run(*command: str, seconds: float = _JOIN_SECONDS + 5) -> subprocess.CompletedProcess[str]:
    """A tool that takes longer has failed."""
    return subprocess.run(
        ["timeout", str(seconds), *command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, "LC_ALL": "C.UTF-8"},
    )
