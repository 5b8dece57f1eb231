"""The Pi's Wi-Fi, through NetworkManager and iw. This runs as root: see root.py."""

import os
import re
import subprocess
import time
import uuid
from pathlib import Path
from typing import NamedTuple

HOTSPOT = "6f1c0d0e-52b7-4f0a-9a41-7c3e8b1d2a65"  # The profile that the installer writes.
PROFILES = Path("/etc/NetworkManager/system-connections")
LONGEST_NAME = 32  # In bytes.
PASSWORD = re.compile(r"[^\x00-\x1f\x7f]{8,63}|[0-9A-Fa-f]{64}")

_JOIN_SECONDS = 45
_OURS = "companion-wifi-"


class Network(NamedTuple):
    ssid: bytes
    signal: float  # In dBm.
    security: str  # "open", "wpa-psk", "sae", or "other" for those that need more than a password.

    @property
    def name(self) -> str:
        return self.ssid.decode(errors="replace")


def status() -> dict[str, object]:
    """The hotspot's password is for everyone at the table. No other network's is ever read."""
    active, hotspot = _active(), None
    if HOTSPOT in _profiles():
        hotspot = {"name": _name(HOTSPOT), "password": _field(HOTSPOT, "802-11-wireless-security.psk")}
    return {"name": active and _name(active), "on_hotspot": active == HOTSPOT, "hotspot": hotspot}


def scan() -> list[Network]:
    """By iw, since NetworkManager does not scan while it is a hotspot."""
    for _ in range(4):
        done = _run("iw", "dev", _device(), "scan", "ap-force")
        if not done.returncode:
            break
        time.sleep(2)  # The radio is busy with NetworkManager's own scan.
    return read_scan(done.stdout)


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


def join(name: str, password: str) -> str:
    """Gives "joined", or why not. After a failure the Pi is back on the network that it was on."""
    seen = next((each for each in scan() if each.name == name), None)
    network = seen or Network(name.encode(), -100, "wpa-psk" if password else "open")
    if network.security == "other":
        return "unsupported"
    if network.security != "open" and not password:
        return "needs-password"
    before, profile = _active(), str(uuid.uuid4())
    # Named by the network, so that its next password replaces this one.
    kept = PROFILES / f"{_OURS}{network.ssid.hex()}.nmconnection"
    trial = PROFILES / f"{_OURS}trial.nmconnection"
    try:
        # A power cut from here on must not leave a wrong password that the Pi keeps trying.
        _save(trial, keyfile(profile, network, password, hidden=not seen, automatic=False))
        done = _up(profile)
        if not done.returncode:
            _save(kept, keyfile(profile, network, password, hidden=not seen, automatic=True), load=False)
            return "joined"
    finally:
        trial.unlink(missing_ok=True)
        _run("nmcli", "connection", "reload")
    if not before or _up(before).returncode:
        _up(HOTSPOT)
    # nmcli has one exit status for all of these.
    if "Secrets were required" in done.stderr:
        return "wrong-password"
    return "no-answer" if seen else "not-found"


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


def _run(*command: str) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=environment,
    )
