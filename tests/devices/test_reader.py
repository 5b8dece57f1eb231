import threading
import time

import pytest
import serial

from companion import config
from companion.config import Reader
from companion.devices.readers import models
from companion.devices.readers.driver import exchange, open_port
from companion.devices.readers.lines import LinesParser
from companion.errors import Malformed
from companion.language.catalogue import words
from tests.support.served import wait_until

AUTO = '[reader]\nport = "auto"\n'


def test_the_simulated_reader_loses_nothing_sent_before_or_just_after_the_start(start, heard):
    codes = [f"{number:08X}" for number in range(5000)]
    devices = start(before=lambda devices: devices.simulated.reader.send(b"UID 8A4CB512\r"))
    devices.simulated.reader.send("".join(f"UID {code}\r" for code in codes).encode())
    wait_until(lambda: len(heard.scans) > len(codes))
    assert heard.scans == ["8A4CB512", *codes]


def test_the_simulated_reader_never_sits_on_a_scan(start, heard):
    arrived = threading.Semaphore(0)
    heard.scan = lambda tag: arrived.release()
    reader = start().simulated.reader
    for _ in range(300):
        reader.send(b"UID 8A4CB512\r")
        assert arrived.acquire(timeout=20)


def test_the_simulated_reader_makes_no_file_that_a_kill_would_leave_behind(start, heard):
    reader = start('[reader]\nsimulate = true\nprotocol = "pn532"').simulated.reader
    reader.chip.card = "8A4CB512"
    wait_until(lambda: heard.scans)
    assert reader.port.is_char_device()
    assert not reader.port.is_symlink()


def test_every_byte_value_arrives_unchanged(start, heard):
    start().simulated.reader.send(bytes(range(256)))
    wait_until(lambda: len(heard.raw) >= 256)
    assert heard.raw == bytes(range(256))


def test_the_simulated_reader_refuses_to_hoard(plug_in):
    with pytest.raises(Malformed, match="Send less"):
        plug_in().send(bytes(5_000_000))


def test_a_scan_ended_only_by_silence_arrives(start, heard):
    start().simulated.reader.send(b"l07")
    wait_until(lambda: heard.scans == ["L07"])


def test_a_stalled_thread_does_not_cut_a_scan_in_two(plug_in):
    reader, parser = plug_in(), LinesParser()
    parser.feed(b"L0", time.monotonic() - 5)
    with open_port(Reader()) as port:
        reader.send(b"7\r")
        wait_until(lambda: port.in_waiting == 2)
        assert exchange(port, parser, 1) == (b"7\r", [])
        assert exchange(port, parser, 1) == (b"", ["L07"])


@pytest.mark.parametrize(
    ("protocol", "scan"), [("lines", models.gm65_scan), ("rdm6300", lambda tag: 2 * models.rdm6300_scan(tag))]
)
def test_absent_at_boot_then_unplugged_and_back_under_another_name(
    start, heard, plug_in, dev, protocol, scan
):
    devices = start(AUTO + f'protocol = "{protocol}"')
    assert "No card reader" in heard.problem("reader")
    reader = plug_in("ttyACM0")
    reader.send(scan("0D00319CD0"))
    wait_until(lambda: heard.scans)
    reader.unplug()
    heard.problem("reader")
    reader.replug(dev / "ttyACM1")
    reader.send(scan("000414CD7E"))
    wait_until(lambda: len(heard.scans) == 2)

    assert heard.scans == ["0D00319CD0", "000414CD7E"]
    assert heard.problems["reader"] is None
    assert "ttyACM1, at 9600 baud" in words(devices.descriptions()["reader"])


def test_an_unplugged_reader_is_missed_and_not_swapped_for_the_board_beside_it(start, heard, plug_in, dev):
    reader = plug_in("ttyACM0")
    plug_in("ttyACM1")
    start(AUTO)
    reader.send(b"L07\r")
    wait_until(lambda: heard.scans)
    reader.unplug()
    wait_until(lambda: "No card reader" in (heard.problems.get("reader") or ""))
    reader.replug(dev / "ttyACM2")
    reader.send(b"L08\r")
    wait_until(lambda: heard.scans == ["L07", "L08"])


def test_a_reader_is_taken_once_the_board_that_hid_it_is_unplugged(start, heard, plug_in):
    board = plug_in("ttyACM0")
    board.send(b"\xff")
    plug_in("ttyUSB0").send(b"L07\r")
    start(AUTO)
    wait_until(lambda: heard.raw)
    board.unplug()
    wait_until(lambda: heard.scans == ["L07"])


def test_a_pn532_is_polled_and_set_up_again_after_a_replug(start, heard, plug_in):
    reader = plug_in(chip=models.Pn532Chip())
    start(f'[reader]\nport = "{reader.port}"\nprotocol = "pn532"')
    reader.chip.card = "047BCB51962280"
    wait_until(lambda: heard.scans)
    reader.unplug()
    heard.problem("reader")
    reader.chip.card = "8A4CB512"
    reader.replug()
    wait_until(lambda: heard.scans[-1] == "8A4CB512")
    assert set(heard.scans) == {"047BCB51962280", "8A4CB512"}


def test_a_port_held_by_another_program_is_named_and_taken_when_free(start, heard, plug_in):
    reader = plug_in()
    with serial.Serial(str(reader.port), exclusive=True):
        start(f'[reader]\nport = "{reader.port}"')
        assert "Another program" in heard.problem("reader")
    heard.recovery("reader")
    reader.send(b"L07\r")
    wait_until(lambda: heard.scans == ["L07"])


def test_a_missing_uart_is_not_blamed_on_the_cable(start, heard, dev, monkeypatch):
    monkeypatch.setattr(config, "_UART_PORTS", (f"{dev}/serial0",))
    start(f'buttons.driver = "none"\nreader.port = "{dev}/serial0"')
    assert "--reader uart" in heard.problem("reader")


def test_a_file_that_is_no_serial_port_is_named(start, heard, dev):
    (dev / "notes").touch()
    start(f'[reader]\nport = "{dev}/notes"')
    assert "does not open as a serial port" in heard.problem("reader")


def test_the_firmwares_fault_is_reported_once(start, heard):
    start().simulated.reader.send(b"# error no chip\r\n" * 3)
    assert "no chip" in heard.problem("reader")
    assert len(heard.statuses) == 1


def test_a_callback_that_raises_loses_no_other_scan_and_shows_no_code(start, heard):
    def scan(tag):
        if tag == "A01":
            raise KeyError(tag)
        heard.scans.append(tag)

    heard.scan = scan
    start().simulated.reader.send(models.gm65_scan("A01") + models.gm65_scan("L07"))
    wait_until(lambda: heard.scans == ["L07"])
    assert "KeyError" in heard.statuses[0][1]
    assert "A01" not in heard.statuses[0][1]
