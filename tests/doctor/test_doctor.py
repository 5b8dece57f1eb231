import errno
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
import serial
from click.testing import CliRunner

from companion import network
from companion.cli.doctor import doctor
from companion.devices.leds import discovery, strip
from companion.devices.readers import pn532
from companion.devices.readers.models import GM65_ACK, PN532_ACK, Pn532Chip, rdm6300_scan
from companion.doctor import devices, machine, system
from companion.doctor.checkup import check_up
from companion.doctor.machine import BOOT_CONFIG, Machine
from companion.language.catalogue import words
from companion.paths import SERVICE_CONFIG
from companion.storage import schema
from companion.storage.folder import FILE_NAME, SPARE_NAME

SERVICE = "/opt/companion/current/bin/python\0/opt/companion/current/bin/companion\0serve\0"
FRAME = rdm6300_scan("008A4CB512")


class Pi:
    """A scratch root that starts as a healthy, installed Pi Zero 2 W."""

    def __init__(self, root):
        self.machine = Machine(root)
        self.model("Zero 2 W Rev 1.0")
        self.write("/proc/cmdline", "console=tty1 rootwait")
        self.write(
            "/etc/passwd", f"companion:x:{os.getuid() or 990}:990::/var/lib/companion:/usr/sbin/nologin"
        )
        self.write("/etc/group", "dialout:x:20:red,companion\nspi:x:989:companion\ngpio:x:990:")
        self.write(BOOT_CONFIG, "[pi02]\ncore_freq=250\n[pi4]\ncore_freq=500\ncore_freq_min=500\n[all]")
        self.write(SERVICE_CONFIG, "")
        self.data = root / "var/lib/companion"
        self.data.mkdir(parents=True)
        os.chown(self.data, os.getuid() or 990, -1)
        self.throttled("0x0")
        strip.BUFFER_SIZE_FILE.write_text("4096\n")

    def write(self, name, text):
        path = self.machine.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n")
        return path

    def model(self, name):
        self.write("/proc/device-tree/model", f"Raspberry Pi {name}\0")

    def throttled(self, flags):
        self.write("/usr/bin/vcgencmd", f"#!/bin/sh\necho throttled={flags}").chmod(0o755)

    def report(self, *verdicts):
        findings = check_up(self.machine, None, None)
        return "\n".join(
            f"{finding.verdict} {words(subject)}: {words(finding.message)} {words(finding.fix)}"
            for subject, finding in findings
            if finding.verdict in verdicts
        )

    def complaint(self):
        """The one thing that is wrong."""
        (line,) = self.report("warn", "fail").splitlines()
        return line


@pytest.fixture
def pi(tmp_path, monkeypatch, lgpio, spidev, plug_in):
    monkeypatch.setattr(devices, "LISTEN_SECONDS", 0)
    monkeypatch.setattr(network, "local_address", lambda: "192.168.1.50")
    monkeypatch.setattr(system.shutil, "disk_usage", lambda path: SimpleNamespace(free=9e9))
    pi = Pi(tmp_path)
    pi.reader = plug_in(chip=Pn532Chip())
    return pi


def test_a_healthy_pi_passes_everything_and_is_left_as_it_was(pi, lgpio):
    assert pi.report("skip", "warn", "fail") == ""
    assert "lgpio, on gpiochip0" in pi.report("ok")
    assert (lgpio.handles, lgpio.watched(), list(pi.data.iterdir())) == ([], set(), [])


@pytest.mark.parametrize(
    ("name", "text", "start", "fix"),
    [
        (SERVICE_CONFIG, "[led]", "fail Config", "Did you mean leds?"),
        (
            "/etc/group",
            "gpio:x:5:red\nspi:x:6:\ndialout:x:7:companion",
            "fail Groups",
            "-aG gpio,spi companion",
        ),
        ("/proc/cmdline", "console=ttyS0,115200", "fail Serial console", "slot-c and slot-d"),
        ("/dev/spidev0.1", "", "fail Buttons: SPI", "spi0-1cs,no_miso"),
        ("/sys/bus/i2c/devices/i2c-1/name", "", "fail Buttons: I2C", "i2c_arm=off"),
        (BOOT_CONFIG, "core_freq=250\nenable_uart=1", "fail Buttons: The UART", "enable_uart=0"),
        (BOOT_CONFIG, "#core_freq=250\n[pi3]\ncore_freq=250", "fail SPI clock", "core_freq_min=250"),
        (SERVICE_CONFIG, "leds.segments.vp = {first=0, count=400}", "fail SPI buffer", "bufsiz=32768"),
        (SERVICE_CONFIG, 'address = "192.168.1.9"', "warn Address", "is at 192.168.1.50"),
        ("/var/lib/companion/button-pins.json", "{", "fail Wiring", "Learn it again"),
        ("/dev/ttyUSB0", "", "warn Reader", "/dev/serial/by-id/"),
    ],
)
def test_each_fault_is_found_with_its_fix(pi, name, text, start, fix):
    pi.write(name, text)
    assert pi.complaint().startswith(start)
    assert fix in pi.complaint()


@pytest.mark.parametrize(
    ("model", "boot", "fix"),
    [
        ("4 Model B Rev 1.4", "core_freq=500", "core_freq_min=500"),
        ("4 Model B Rev 1.4", "[pi4]\ncore_freq_min=500", ""),
        ("3 Model B Plus Rev 1.3", "[pi3+]\ncore_freq=250", ""),
        ("3 Model B Rev 1.2", "[pi3+]\ncore_freq=250", "core_freq=250"),
        ("5 Model B Rev 1.0", "", ""),
    ],
)
def test_the_clock_is_judged_by_the_model(pi, model, boot, fix):
    pi.model(model)
    pi.write(BOOT_CONFIG, boot)
    assert fix in pi.complaint() if fix else pi.report("fail") == ""


def test_a_pi_5s_debug_socket_is_no_clash_and_no_place_for_the_reader(pi, dev, monkeypatch):
    pi.model("5 Model B Rev 1.0")
    pi.write("/proc/cmdline", "console=ttyAMA10,115200")
    assert pi.report("fail") == ""
    (dev / "serial0").symlink_to("ttyAMA10")
    pi.write(SERVICE_CONFIG, 'reader.port = "/dev/serial0"\nbuttons.driver = "none"')
    monkeypatch.setattr(devices, "reader", lambda *_: [])
    assert "uart0-pi5" in pi.complaint()


def test_pin_faults_are_named_by_button(pi, lgpio, monkeypatch):
    lgpio.busy.add(4)
    assert "seat1-process (GPIO4): GPIO busy" in pi.complaint()
    lgpio.busy.clear()
    lgpio.held.add(17)
    assert "Held down: seat1-probe (GPIO17)" in pi.complaint()
    pi.write("/var/lib/companion/button-pins.json", '{"undo": 17}')
    assert "Held down: undo (GPIO17)" in pi.complaint()
    monkeypatch.setitem(sys.modules, "lgpio", None)
    assert "apt install python3-lgpio" in pi.complaint()


def test_spi_that_is_off(pi, spidev):
    spidev.refusal = errno.ENOENT
    assert pi.report("warn", "fail") == ""
    assert "can play without it. There is no /dev/spidev0.0, so SPI is off" in pi.report("skip")
    pi.write(SERVICE_CONFIG, "leds.count = 60")
    assert "SPI is off" in pi.complaint()


def test_a_scanner_that_types_is_named_until_it_is_chosen(pi, linux):
    pi.reader.unplug()
    assert pi.report("warn", "fail") == ""
    keyboard = linux.plug("1-1.2", "keypad")
    assert 'If "HID 04d9:1203" is your scanner' in pi.report("warn")
    keyboard.unplug()
    linux.plug("1-1.4", "scanner")
    assert 'protocol = "keyboard" and port = "1-1.4"' in pi.complaint()
    pi.write(SERVICE_CONFIG, 'reader = { protocol = "keyboard", port = "1-1.4" }')
    assert pi.report("warn", "fail") == ""
    pi.write(SERVICE_CONFIG, 'reader = { protocol = "keyboard", port = "1-1.3" }')
    assert "no scanner on USB port 1-1.3" in pi.complaint()


def test_usb_buttons_are_tried_and_a_strangers_keyboard_is_not(pi, linux):
    buzzers = linux.plug("1-1.2", "buzz")
    linux.plug("1-1.3", "keypad", refusal=errno.EIO)
    for lamp in buzzers.folder.glob("leds/*/brightness"):
        lamp.chmod(0o444)
    assert "lamps" in pi.complaint()
    for lamp in buzzers.folder.glob("leds/*/brightness"):
        lamp.chmod(0o664)
    assert pi.report("warn", "fail") == ""
    assert "20 keys" in pi.report("ok")

    buzzers.key("BTN_TRIGGER_HAPPY3", True)
    assert "BTN_TRIGGER_HAPPY3" in pi.complaint()
    buzzers.refusal = errno.EACCES
    assert "input group" in pi.complaint()
    buzzers.unplug()
    linux.plug("1-1.2", "encoder")
    assert "has no buttons yet" in pi.complaint()
    pi.write("/var/lib/companion/usb-inputs.json", '{"keys": {"undo": [{"usb": "1-1.5", "key": "BTN_TOP"}]}}')
    assert "1-1.5 are not plugged in" in pi.report("fail")


def test_the_reader_is_listened_to_and_its_codes_are_not_shown(pi, monkeypatch):
    monkeypatch.setattr(devices, "LISTEN_SECONDS", 20)
    pi.reader.send(b"# error the RC522 does not answer: check its wires\r\n")
    assert "check its wires" in pi.complaint()
    pi.write(SERVICE_CONFIG, 'reader.protocol = "pn532"')
    pi.reader.chip.card = "8A4CB512"
    report = pi.report("ok")
    assert "read a card" in report
    assert "8A4CB512" not in report
    monkeypatch.setattr(pn532, "REPLY_SECONDS", 0.001)
    pi.reader.chip = None
    assert "HSU" in pi.complaint()


def test_a_reader_at_the_wrong_speed_is_not_passed_as_sound(pi, monkeypatch):
    monkeypatch.setattr(devices, "LISTEN_SECONDS", 2)
    pi.reader.send(b"\xf8x\x80\xfex")
    assert "9600 baud" in pi.complaint()


@pytest.fixture
def hear(pi, monkeypatch):
    """What the doctor says of a reader that sends these bytes."""
    monkeypatch.setattr(devices, "LISTEN_SECONDS", 0.5)
    monkeypatch.setattr(pn532, "REPLY_SECONDS", 0.1)
    pi.reader.chip = None

    def hear(protocol, data):
        pi.write(SERVICE_CONFIG, f'reader.protocol = "{protocol}"')
        pi.reader.send(data)
        (line,) = [line for line in pi.report("ok", "warn", "fail").splitlines() if " Reader: " in line]
        assert "L01" not in line
        assert "8A4CB512" not in line
        return line

    return hear


@pytest.mark.parametrize(
    ("protocol", "data", "verdict", "fix"),
    [
        ("rdm6300", b"L01\r", "fail", 'protocol = "lines"'),
        ("rdm6300", b"8A4CB512\r\n", "fail", 'protocol = "lines"'),
        ("rdm6300", b"# ready\r\n", "fail", "protocol"),
        ("rdm6300", b"\xf8x\x80\xfex", "fail", "protocol"),
        ("rdm6300", b"\xff", "warn", "ground wire"),
        ("rdm6300", FRAME.replace(b"00", b"01"), "warn", "ground wire"),
        ("pn532", b"L01\r", "fail", 'protocol = "lines"'),
        ("pn532", FRAME, "fail", 'protocol = "rdm6300"'),
        ("pn532", b"\x00", "fail", "HSU"),
        ("lines", FRAME * 5, "fail", 'protocol = "rdm6300"'),
        ("lines", FRAME, "warn", 'protocol = "rdm6300"'),
        ("lines", PN532_ACK, "fail", "protocol"),
        ("lines", bytes(20), "fail", "protocol"),
        ("lines", b"\xf8\x80\xfe\x00\r\n# ready\r\n", "warn", "ground wire"),
    ],
)
def test_bytes_that_do_not_fit_the_protocol_are_blamed_on_it(hear, protocol, data, verdict, fix):
    line = hear(protocol, data)
    assert line.startswith(verdict)
    assert all(words in line for words in (fix, "protocol", "baud"))


@pytest.mark.parametrize(
    ("protocol", "data"),
    [
        ("lines", "# ready\r\nLecteur prêt\r\nScan PICC to see UID...\r\nCard U".encode()),
        ("lines", GM65_ACK[1:] + GM65_ACK + GM65_ACK[:5]),
        ("lines", GM65_ACK[:3]),
        ("lines", GM65_ACK + b"L01\r"),
        ("rdm6300", FRAME[1:]),
        ("rdm6300", FRAME[:-1]),
        ("rdm6300", b"\n\x03" + rdm6300_scan("00" * 5) + FRAME[:-1] + b"\r"),
        ("rdm6300", b"\xfe" + FRAME[5:] + FRAME * 2),
    ],
)
def test_chatter_acks_and_cut_frames_are_no_fault(hear, protocol, data):
    assert hear(protocol, data).startswith("ok")


def test_a_pn532_with_no_card_passes_after_a_cut_frame(pi, hear):
    pi.reader.chip = Pn532Chip()
    assert hear("pn532", PN532_ACK[3:]).startswith("ok")


def test_devices_that_the_service_holds_are_not_faults(pi, lgpio):
    lgpio.busy.update(range(28))
    with serial.Serial(str(pi.reader.port), exclusive=True):
        assert len(pi.report("fail").splitlines()) == 2
        pi.write("/proc/412/cmdline", SERVICE)
        assert pi.report("warn", "fail") == ""
        assert pi.report("skip").count("The running table holds") == 2
    pi.reader.unplug()
    pi.write(SERVICE_CONFIG, 'reader.protocol = "rdm6300"')
    assert "No card reader" in pi.complaint()


def test_undervoltage_now_or_earlier(pi):
    pi.throttled("0x50000")
    assert pi.complaint().startswith("warn Power")
    pi.throttled("0x50005")
    assert pi.complaint().startswith("fail Power")
    pi.machine.path("/usr/bin/vcgencmd").unlink()
    assert "could not be read" in pi.report("skip")
    pi.write("/sys/class/hwmon/hwmon1/name", "rpi_volt")
    pi.write("/sys/class/hwmon/hwmon1/in0_lcrit_alarm", "1")
    assert pi.complaint().startswith("fail Power")


def test_a_disk_that_is_full_read_only_or_someone_elses(pi, monkeypatch):
    for free, start in [(100e6, "warn Disk"), (1e6, "fail Disk")]:
        monkeypatch.setattr(system.shutil, "disk_usage", lambda path, free=free: SimpleNamespace(free=free))
        assert pi.complaint().startswith(start)
    pi.write("/etc/passwd", "companion:x:54321:990:::")
    assert "chown -R companion:" in pi.complaint()
    monkeypatch.setattr(os, "statvfs", lambda path: SimpleNamespace(f_flag=os.ST_RDONLY))
    assert "read-only" in pi.complaint()


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        (FILE_NAME, "file.close()"),
        (FILE_NAME, "os._exit(0)"),
        (SPARE_NAME, "file.close()"),
        (f"replaced-1.ready/{FILE_NAME}", "file.close()"),
    ],
)
def test_data_in_a_newer_format_fails_and_is_left_untouched(pi, name, ending):
    path = pi.data / name
    path.parent.mkdir(exist_ok=True)
    schema.create(path).close()
    assert pi.report("warn", "fail") == ""
    newer = f"PRAGMA journal_mode = WAL; PRAGMA user_version = {schema.FORMAT + 1}"
    script = f"import os, sqlite3, sys; file = sqlite3.connect(sys.argv[1]); file.executescript('{newer}')"
    subprocess.run([sys.executable, "-c", f"{script}; {ending}", path], check=True)
    before = {each: each.is_file() and each.read_bytes() for each in pi.data.rglob("*")}

    assert pi.complaint().startswith("fail Data")
    assert "Update this companion" in pi.complaint()
    assert {each: each.is_file() and each.read_bytes() for each in pi.data.rglob("*")} == before


def test_no_network(pi, monkeypatch):
    monkeypatch.setattr(network, "local_address", lambda: network.LOOPBACK)
    assert "phones cannot join" in pi.complaint()


def test_a_laptop_with_no_devices_has_nothing_to_fix(pi):
    pi.write("/proc/device-tree/model", "")
    pi.write("/etc/group", "dialout:x:20:")
    pi.write(SERVICE_CONFIG, 'buttons.driver = "none"\nreader.port = "none"\nleds.driver = "none"')
    assert pi.report("warn", "fail") == ""


def test_the_command_prints_fixes_and_fails_only_when_a_check_does(pi, monkeypatch):
    monkeypatch.setattr(machine, "Machine", lambda: pi.machine)
    assert CliRunner().invoke(doctor).exit_code == 0
    config = pi.write("/other.toml", "leds.segments.vp = {first=0, count=400}")
    result = CliRunner().invoke(doctor, ["--config", str(config), "--data", str(pi.data)])

    assert result.exit_code == 1
    assert "FAIL  SPI buffer" in result.stdout
    assert "Fix: Add spidev.bufsiz=32768" in result.stdout
    assert "Make the fixes" in result.stderr


def test_a_wled_controller_passes_only_if_it_answers(pi, monkeypatch):
    switched_on = {}
    monkeypatch.setattr(discovery, "controller_at", switched_on.get)
    pi.write(SERVICE_CONFIG, '[leds]\ndriver = "wled"\nhost = "127.0.0.1"\ncount = 60')
    assert "warn LEDs: No WLED controller answers at 127.0.0.1." in pi.complaint()
    switched_on["127.0.0.1"] = discovery.Controller("WLED", "127.0.0.1", 60, by_rows=False)
    assert pi.report("warn", "fail") == ""
