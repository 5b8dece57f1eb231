"""Checks of the operating system: groups, boot settings, power, disk, data and network."""

import ipaddress
import os
import re
import shutil
import sqlite3
import subprocess
from pathlib import Path

from companion import network
from companion.config import Config
from companion.devices.buttons.driver import Pins
from companion.devices.usb.bus import LinuxBus
from companion.doctor.findings import Finding
from companion.doctor.machine import BOOT_CONFIG, KERNEL_COMMAND_LINE, Machine
from companion.language.message import Text, say
from companion.storage import inspection
from companion.storage.schema import FORMAT

LOW_DISK_MB = 200
FULL_DISK_MB = 20

_NOT_A_PI = Finding("skip", say("doctor.not-a-pi"))
_UNDERVOLTAGE_NOW = 1 << 0
_UNDERVOLTAGE_SINCE_BOOT = 1 << 16


def groups(machine: Machine, config: Config) -> Finding:
    needs = {
        "gpio": config.buttons.driver != "none",
        "spi": config.leds.on_spi,
        "dialout": config.reader.port != "none" and config.reader.protocol != "keyboard",
        "input": config.reader.protocol == "keyboard"
        or any(device.kind != "keyboard" for device in LinuxBus(machine.root).plugged()),
    }
    user = machine.table_user()
    if user is None:
        return Finding("skip", say("doctor.unlisted-user"))
    name, user_id, group_id = user
    lacked = machine.groups_lacked(name, group_id, [group for group, needed in needs.items() if needed])
    if lacked and user_id != 0:
        return Finding(
            "fail",
            say("doctor.groups-lacked", user=name, groups=", ".join(lacked)),
            say("doctor.groups-lacked-fix", user=name, groups=",".join(lacked)),
        )
    return Finding("ok", say("doctor.groups-sound", user=name))


def spi_clock(machine: Machine, config: Config) -> Finding:
    if machine.pi_model is None:
        return _NOT_A_PI
    if config.leds.driver != "ws2812":
        return Finding("skip", say("doctor.only-ws2812"))
    if "pi5" in machine.boot_filters:
        return Finding("ok", say("doctor.clock-pi5"))
    stock_fastest, stock_slowest, advised = (
        ("500", "200", 500) if "pi4" in machine.boot_filters else ("400", "250", 250)
    )
    settings = machine.boot_settings()
    fastest = settings.get("core_freq", stock_fastest)
    if fastest == settings.get("core_freq_min", stock_slowest) or settings.get("force_turbo") == "1":
        return Finding("ok", say("doctor.clock-held", path=BOOT_CONFIG, speed=fastest))
    return Finding(
        "fail",
        say("doctor.clock-moves"),
        say("doctor.clock-moves-fix", speed=str(advised), path=BOOT_CONFIG),
    )


def serial_console(machine: Machine, config: Config, pins: Pins) -> Finding:
    if machine.pi_model is None:
        return _NOT_A_PI
    victims: list[Text] = [name for name, each in pins.items() if {14, 15} & set(each)]
    if config.reader.on_header:
        victims.append(say("doctor.the-reader"))
    # A Pi 5's usual console is ttyAMA10, a socket of its own, and leaves the header alone.
    console = re.search(r"console=(ttyS0|ttyAMA0|serial0)\b", machine.read("/proc/cmdline"))
    if console and victims:
        return Finding(
            "fail",
            say("doctor.console", victims=victims),
            say("doctor.console-fix", console=console[1], path=KERNEL_COMMAND_LINE),
        )
    if config.reader.port == "/dev/serial0" and machine.path("/dev/serial0").resolve().name == "ttyAMA10":
        return Finding(
            "fail",
            say("doctor.debug-socket"),
            say("doctor.debug-socket-fix", path=BOOT_CONFIG),
        )
    return Finding("ok", say("doctor.no-console"))


def power(machine: Machine) -> Finding:
    if machine.pi_model is None:
        return _NOT_A_PI
    alarms = [
        machine.read(sensor / "in0_lcrit_alarm")
        for sensor in machine.path("/sys/class/hwmon").glob("hwmon*")
        if machine.read(sensor / "name") == "rpi_volt"
    ]
    flags = _throttle_flags(machine)
    fix = say("doctor.undervoltage-fix")
    if "1" in alarms or (flags or 0) & _UNDERVOLTAGE_NOW:
        return Finding("fail", say("doctor.undervoltage-now"), fix)
    if flags is None:
        return (
            Finding("ok", say("doctor.voltage-sound-now"))
            if alarms
            else Finding("skip", say("doctor.voltage-unread"))
        )
    if flags & _UNDERVOLTAGE_SINCE_BOOT:
        return Finding("warn", say("doctor.undervoltage-earlier"), fix)
    return Finding("ok", say("doctor.voltage-sound"))


def _throttle_flags(machine: Machine) -> int | None:
    command = [str(machine.path("/usr/bin/vcgencmd")), "get_throttled"]
    try:
        answer = subprocess.run(command, capture_output=True, text=True, timeout=5, check=True).stdout
        return int(answer.partition("=")[2], 16)
    except (OSError, subprocess.SubprocessError, ValueError):
        return None


def disk(machine: Machine, data_dir: Path) -> Finding:
    folder = next(path for path in (data_dir, *data_dir.parents) if os.path.exists(path))  # noqa: PTH110
    if not folder.is_dir():
        return Finding("fail", say("doctor.data-is-file", path=str(folder)), say("doctor.data-is-file-fix"))
    if os.statvfs(folder).f_flag & os.ST_RDONLY:
        return Finding(
            "fail",
            say("doctor.read-only", path=str(data_dir)),
            say("doctor.read-only-fix"),
        )
    name, user_id, _ = machine.table_user() or ("$USER", os.getuid(), 0)
    mine = user_id == os.getuid()
    if not (os.access(folder, os.W_OK) if mine else folder.stat().st_uid == user_id):
        return Finding(
            "fail",
            say("doctor.cannot-save", user=name, path=str(data_dir)),
            say("doctor.cannot-save-fix", user=name, path=str(data_dir)),
        )
    free = shutil.disk_usage(folder).free // 1_000_000
    if free >= LOW_DISK_MB:
        return Finding("ok", say("doctor.disk-free", megabytes=free, path=str(data_dir)))
    return Finding(
        "fail" if free < FULL_DISK_MB else "warn",
        say("doctor.disk-low", megabytes=free, path=str(data_dir)),
        say("doctor.disk-low-fix"),
    )


def data_format(data_dir: Path) -> Finding:
    try:
        if data_dir.is_dir():
            inspection.refuse_newer_folder(data_dir)
    except inspection.TooNew as newer:
        return Finding(
            "fail",
            say("doctor.data-too-new", path=str(data_dir), theirs=newer.version, ours=FORMAT),
            say("doctor.data-too-new-fix"),
        )
    except (OSError, sqlite3.Error):
        return Finding("skip", say("doctor.data-unread", path=str(data_dir)))
    return Finding("ok", say("doctor.data-sound", path=str(data_dir)))


def address(config: Config) -> Finding:
    local = network.local_address()
    if local == network.LOOPBACK:
        return Finding(
            "warn",
            say("doctor.no-network"),
            say("doctor.no-network-fix"),
        )
    if config.address in (None, local):
        return Finding("ok", say("doctor.address", address=local))
    try:
        ipaddress.ip_address(str(config.address))
    except ValueError:
        return Finding("ok", say("doctor.address-named", name=config.address, address=local))
    return Finding(
        "warn",
        say("doctor.address-wrong", wanted=config.address, address=local),
        say("doctor.address-wrong-fix", wanted=config.address),
    )
