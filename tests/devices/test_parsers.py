import pickle
import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.devices.readers import models, pn532
from companion.devices.readers.lines import LinesParser
from companion.devices.readers.pn532 import Pn532Parser
from companion.devices.readers.rdm6300 import Rdm6300Parser
from companion.games.labels import label
from companion.language.catalogue import words

h = bytes.fromhex

RDM6300 = h("02 30 44 30 30 33 31 39 43 44 30 37 30 03")
ID_20LA = h("02 30 35 30 30 32 30 37 42 33 32 36 43 0D 0A 03")
PN532_CARD = h("00 00 FF 0F F1 D5 4B 01 01 00 44 00 07 04 7B CB 51 96 22 80 C0 00")


def polling_pn532():
    parser = Pn532Parser()
    for reply in ("", "00 00 FF 02 FE D5 15 16 00", "00 00 FF 02 FE D5 33 F8 00"):
        parser.feed(h(reply), 0)
    return parser


def primed_rdm6300():
    """It has had one frame of each tag, so the next confirms it."""
    parser = Rdm6300Parser()
    parser.feed(RDM6300 + models.rdm6300_scan("01C8F00800"), 0)
    return parser


FRAMES = [
    (LinesParser, b"C017\r", "C017"),
    (LinesParser, models.gm65_scan("C017"), "C017"),
    (LinesParser, b"UID 047BCB51962280\r\n", "047BCB51962280"),
    (LinesParser, models.rc522_sketch_scan("8A4CB512"), "8A4CB512"),
    (primed_rdm6300, RDM6300, "0D00319CD0"),
    (Rdm6300Parser, ID_20LA, "0500207B32"),
    (primed_rdm6300, h("02 30 31 43 38 46 30 30 38 30 30 33 31 03"), "01C8F00800"),
    (polling_pn532, models.PN532_ACK + PN532_CARD, "047BCB51962280"),
    (polling_pn532, h("00 00 FF 0C F4 D5 4B 01 01 00 02 18 04 8A 4C B5 12 23 00"), "8A4CB512"),
]


def read(parser, *pieces):
    """The tags in pieces that arrive together, followed by silence."""
    return [tag for piece in pieces for tag in parser.feed(piece, 0)] + parser.feed(b"", 0.2)


@pytest.mark.parametrize(("make", "frame", "tag"), FRAMES)
def test_a_frame_split_at_any_byte_is_one_scan(make, frame, tag):
    for cut in range(len(frame)):
        assert read(make(), frame[:cut], frame[cut:]) == [tag]
    assert read(make(), *(bytes([byte]) for byte in frame)) == [tag]


@pytest.mark.parametrize(("make", "frame", "tag"), FRAMES)
def test_a_frame_cut_short_does_not_spoil_the_next(make, frame, tag):
    # Bare text has no start mark, so only a pause can part its half from what follows.
    pause = 0.2 if make is LinesParser else 0
    for cut in range(len(frame)):
        parser = make()
        tags = parser.feed(frame[:cut], 0) + parser.feed(frame, pause) + parser.feed(b"", pause + 0.03)
        assert tags[-1] == tag


@pytest.mark.parametrize(("make", "frame", "tag"), FRAMES)
def test_a_flood_with_no_terminator_is_forgotten(make, frame, tag):
    parser = make()
    for _ in range(100):
        assert parser.feed(b"A" * 1000, 0) == []
    assert len(pickle.dumps(parser)) < 1500
    assert parser.feed(frame, 0.2) + parser.feed(b"", 0.23) == [tag]


@pytest.mark.parametrize(
    "data",
    [
        b"8A4CB512\r",
        b"8A4CB512\n",
        b"8A4CB512\r\n",
        b"8A4CB512\t",
        b"8A4CB512",
        b"]Q18A4CB512\r",
        b"8A 4C B5 12\r",
        b"8a:4c:b5:12\r",
        b"\x028A4CB512\x03",
        b"8A4CB512\x03",
        b"\x028A4CB512\r\n\x03",
        b"\xff\x00\xfe8A4CB512\r",
        b"UID 04UID 8A4CB512\r\n",
        b"UID tag : 8A 4C B5 12\r\n",
        b"  UID Value: 0x8A 0x4C 0xB5 0x12\r\n",
        b"A new card has been detected.\r\nThe NUID tag is:\r\n"
        b"In hex:  8A 4C B5 12\r\nIn dec:  138 76 181 18\r\n",
        h("03 00 00 01 00 33 31") + b"8A4CB512\r",
        h("02 00 00 01 3E E4 AC") + b"8A4CB512" + models.GM65_ACK,
        h("02 00 00 01 0D E2 9C") + b"8A4CB512\r",
    ],
)
def test_every_spelling_is_the_same_card(data):
    assert read(LinesParser(), data) == ["8A4CB512"]


@pytest.mark.parametrize(
    "data",
    [
        models.GM65_ACK,
        models.GM65_ACK[:-1],
        b"Firmware Version: 0x92 = v2.0\r\nScan PICC to see UID, SAK, type, and data blocks...\r\n",
        b"Using the following key: FF FF FF FF FF FF\r\nHello!\r\n",
        b"  15     63   00 00 00 00  00 00 FF 07  80 69 FF FF  FF FF FF FF  [ 0 0 1 ]\r\n",
        b"# ready RC522 version 0x92\r\n#8A4CB512\r\n# lost UID 8A4CB512\r\n",
        b"UID 047BCB\r\n",
        b"Page  0  1  2  3\r\n 14   00 00 00 00\r\n 15   00 00 00 00\r\n\r\nq",
    ],
)
def test_chatter_is_not_a_scan(data):
    assert read(LinesParser(), data) == []


@pytest.mark.parametrize(
    "data",
    [
        b"x",
        b"~~~",
        b"q\r\xfe",
        b"\xf8x\xfe",
        b"L07\xffL08\r",
        b"8A4C\xc2512\r",
        b"L0\xb7\r",
        b"\xff\rq\r",
        b"\xcc07\r",
    ],
)
def test_noise_and_what_it_has_struck_are_not_scans(data):
    assert read(LinesParser(), data) == []


@pytest.mark.parametrize("frame", [frame for _, frame, _ in FRAMES[:4]] + [b"047BCB51962280\r"])
def test_part_of_a_code_is_not_another_card(frame):
    parser = LinesParser()
    (tag,) = read(parser, frame)
    for at in range(len(frame)):
        assert read(parser, frame[:at]) in ([], [tag])
        assert read(parser, frame[:at], b"\xfe", frame[at + 1 :]) in ([], [tag])


def test_a_damaged_acknowledgement_never_joins_the_code():
    for bit in range(8 * len(models.GM65_ACK)):
        damaged = (int.from_bytes(models.GM65_ACK) ^ 1 << bit).to_bytes(len(models.GM65_ACK))
        assert read(LinesParser(), damaged + b"C017\r") in ([], ["C017"])


def test_a_minute_of_random_bytes_is_no_scan_and_short_codes_are_read_after_it():
    parser = LinesParser()
    assert read(parser, b"047BCB51962280\r", random.Random(1).randbytes(60 * 960)) == ["047BCB51962280"]
    assert read(parser, b"7\r") == ["7"]
    assert read(parser, "Kühe/1\r".encode()) == ["KÜHE/1"]


def test_the_firmwares_error_stands_until_it_is_ready():
    parser = LinesParser()
    parser.feed(b"# error the RC522 does not answer: check its wires\r\n# something else\r\n", 0)
    assert (
        words(parser.problem.cause)
        == "The reader reports a fault: the RC522 does not answer: check its wires."
    )
    parser.feed(b"# ready RC522 version 0x92\r\n", 1)
    assert parser.problem is None


def test_the_125_khz_datasheets_examples_are_read():
    rdm630, id_12la = b"\x0262E3086CED08\x03", b"\x020C000621A58E\r\n\x03"
    assert read(Rdm6300Parser(), rdm630, rdm630, id_12la) == ["62E3086CED", "0C000621A5"]


def test_an_rdm6300_gives_each_sound_frame_but_never_zeros():
    assert models.rdm6300_scan("0D00319CD0") == RDM6300
    assert read(Rdm6300Parser(), RDM6300 * 77) == ["0D00319CD0"] * 76
    assert read(Rdm6300Parser(), models.rdm6300_scan("0000000000")) == []


@pytest.mark.parametrize(("make", "frame", "tag"), FRAMES[4:])
def test_one_wrong_bit_never_gives_another_card(make, frame, tag):
    for bit in range(8 * len(frame)):
        damaged = (int.from_bytes(frame) ^ 1 << bit).to_bytes(len(frame))
        assert read(make(), damaged) in ([], [tag])


def test_a_pn532_is_woken_configured_and_polled_with_the_documented_bytes():
    parser = Pn532Parser()
    poll = h("00 00 FF 04 FC D4 4A 01 00 E1 00")
    for now, reply, command in [
        (0, "", b"\x55\x55" + bytes(24) + h("00 00 FF 05 FB D4 14 01 00 01 16 00")),
        (0, "00 00 FF 00 FF 00", b""),
        (0, "00 00 FF 02 FE D5 15 16 00", h("00 00 FF 06 FA D4 32 05 FF 01 02 F3 00")),
        (0, "00 00 FF 00 FF 00 00 00 FF 02 FE D5 33 F8 00", poll),
        (0, "00 00 FF 00 FF 00 00 00 FF 03 FD D5 4B 00 E0 00", b""),
        (0.06, "", poll),
    ]:
        assert parser.feed(h(reply), now) == []
        assert parser.take_output() == command


def test_a_pn532_misses_a_command_sent_while_it_wakes():
    configure = pn532.frame(pn532.TO_CHIP, pn532.CONFIGURE)
    assert models.Pn532Chip().answer(b"\x55\x55" + bytes(15) + configure) == b""
    assert models.Pn532Chip().answer(pn532.WAKE_UP + configure).startswith(models.PN532_ACK)


def test_a_pn532_that_loses_power_is_named_and_then_set_up_again():
    parser, chip = polling_pn532(), models.Pn532Chip()
    for now in (1, 2, 3):
        parser.feed(b"", now)
    assert "HSU" in str(parser.problem)
    chip.card = "8A4CB512"
    tags = [parser.feed(chip.answer(parser.take_output()), 3) for _ in range(3)]

    assert tags == [[], [], ["8A4CB512"]]
    assert parser.problem is None


@pytest.mark.parametrize(
    ("target", "tags"),
    [("04 08 11 22 33", []), ("04 8A 4C B5 12 05 78 80 70 02", ["8A4CB512"]), ("07 04 7B", [])],
)
def test_a_pn532_goes_by_the_uids_length_and_ignores_phones(target, tags):
    assert read(polling_pn532(), pn532.frame(0xD5, h("4B 01 01 00 04 20" + target))) == tags


fragments = st.sampled_from(
    [frame[start:end] for _, frame, _ in FRAMES for start, end in [(0, 4), (0, 11), (3, 99)]]
)


@pytest.mark.parametrize(("make", "frame", "tag"), [FRAMES[1], FRAMES[4], FRAMES[7]])
@settings(max_examples=150)
@given(noise=st.lists(st.binary(max_size=700) | fragments, max_size=12))
def test_after_any_noise_the_next_card_is_read(make, frame, tag, noise):
    parser = make()
    for piece in noise:
        assert all(0 < len(found) <= 1536 for found in parser.feed(piece, 0))
        assert len(pickle.dumps(parser)) < 1500
    parser.feed(b"", 0.2)
    assert (parser.feed(frame, 0.3) + parser.feed(b"", 0.33))[-1:] == [tag]


@pytest.mark.parametrize(
    ("data", "tag"),
    [
        (b"\\000026L02\r", "L02"),
        (b"]Q2\\000026L02\r", "L02"),
        (b"Card UID: 3C 9A 5 D1\r\n", "3C9A05D1"),
        (b"0x4 0xA1 0x2B 0x7\r\n", "04A12B07"),
        (b"  UID Value: 0x4 0xA1 0x2B 0x7\r\n", "04A12B07"),
        (b"L02\nL03\r", "L02L03"),
        (b"A cow\r\nin a field\r", "ACOWINAFIELD"),
        (b"one\ntwo\nthree\r\n", "ONETWOTHREE"),
        (b"BEGIN:VCARD\r\nFN:Cow\r\nEND:VCARD\r\n", "BEGIN:VCARDFN:COWEND:VCARD"),
    ],
)
def test_markers_unpadded_bytes_and_inner_line_ends_give_one_scan(data, tag):
    assert read(LinesParser(), data) == [tag]


@pytest.mark.parametrize("data", [b"L02\nL03\r", b"BEGIN:VCARD\r\nFN:Cow\r\nEND:VCARD\r\n"])
def test_a_qr_code_of_several_lines_is_one_scan_when_it_trickles_in(data):
    assert len(read(LinesParser(), *(bytes([byte]) for byte in data))) == 1


@pytest.mark.parametrize(
    "lines",
    [
        (b"Cow", b"17"),
        (b"one", b"two", b"three"),
        (b"https://a.example/1", b"7"),
        (b"L02", b"L03"),
        (b"L02", b"L03", b"L02"),
    ],
)
def test_lines_in_one_burst_are_one_scan_however_they_end_and_arrive(lines):
    ends = [b"\r", b"\n", b"\r\n", b"\t"]
    for start, inner, end in product([b"", models.GM65_ACK, b"\x02"], ends, [*ends, b"", b"\r\x03"]):
        data = start + inner.join(lines) + end
        whole = read(LinesParser(), data)
        parser = LinesParser()
        trickled = [tag for at in range(len(data)) for tag in parser.feed(data[at : at + 1], at / 960)]
        assert whole == trickled + parser.feed(b"", 1) == [b"".join(lines).decode().upper()], data


def test_words_stay_apart_if_they_repeat_or_follow_a_pause_or_are_chatter():
    assert read(LinesParser(), b"COW\rPIG\r" * 2) == ["COW", "PIG"] * 2
    assert read(LinesParser(), b"Card found\r\n8A4CB512\r\n") == ["8A4CB512"]
    parser = LinesParser()
    assert parser.feed(b"COW\r", 0) + parser.feed(b"PIG\r", 0.05) + parser.feed(b"", 1) == ["COW", "PIG"]


def test_our_labels_and_uid_lines_wait_for_nothing():
    printed = label("my-box", "A01")
    assert LinesParser().feed(models.gm65_scan(printed), 0) == [printed]
    assert LinesParser().feed(b"UID 8A4CB512\r\n", 0) == ["8A4CB512"]


@pytest.mark.parametrize("end", [b"\r", b"\n", b"\r\n", b"\t"])
def test_codes_with_a_pause_between_them_stay_apart(end):
    parser, codes = LinesParser(), ["L01", "L02", "L03"]
    tags = [tag for at, code in enumerate(codes) for tag in parser.feed(code.encode() + end, at * 0.03)]
    assert tags + parser.feed(b"", 1) == codes


@pytest.mark.parametrize("size", [1, 64, 4096])
def test_a_qr_code_of_too_many_lines_is_no_scan_but_a_card_reported_without_pause_is_read(size):
    def pieces(data):
        return [data[at : at + size] for at in range(0, len(data), size)]

    parser = LinesParser()
    assert read(parser, *pieces(b"".join(b"L%02d\r" % number for number in range(300)))) == []
    assert set(read(parser, *pieces(b"C017\r" * 300))) == {"C017"}


def test_a_burst_of_our_labels_is_no_card():
    labels = [label("starter", card) for card in ("L02", "L03")]
    assert read(LinesParser(), "\r".join([*labels, ""]).encode()) == ["".join(labels)]


def test_a_lone_rdm6300_frame_is_only_doubtful_but_an_id_12la_sends_once():
    parser = Rdm6300Parser()
    assert parser.feed(RDM6300, 0) + parser.feed(RDM6300, 5) == []
    assert parser.doubtful[-1] == ("0D00319CD0", True)
    assert parser.feed(RDM6300, 5.065) == ["0D00319CD0"]
    assert Rdm6300Parser().feed(ID_20LA, 0) == ["0500207B32"]
