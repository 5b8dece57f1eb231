"""Readers that send a code as text: barcode modules, RC522 sketches and our own firmware.

Text has no checksum, and a blank deck learns whatever it is given. So what may be part of a code, or
noise that happens to be printable, is only passed on as doubtful: it counts if it names a known card.
"""

import binascii
import math
import re
from collections import Counter

from companion.devices.device import DeviceProblem
from companion.devices.readers.parser import Parser
from companion.language.message import say
from companion.tags import normalise_tag

SILENCE_SECONDS = 0.1
# The longest gap inside one scan. A USB serial adapter may hold bytes back for 16 ms.
GAP_SECONDS = 0.025
MAX_LINE_BYTES = 512
GM65_ACK = bytes.fromhex("02 00 00 01 00 33 31")

# A line's end, or the start of a GM65's binary reply up to its length byte.
_BOUNDARY = re.compile(rb"[\r\n\t]|[\x02\x03]\x00\x00[\x01-\x08]")
_NOISE = re.compile("[\x00-\x1f\x7f-\x9f\ufffd]+")
_LABELLED_UID = re.compile(
    r"(?:UID(?: tag| value)?\s*[: ]|In hex:)\s*((?:(?:0x)?[0-9A-F]{2}[ :-]*)+)\Z", re.I
)
# Sketches that print each byte with no leading zero.
_LOOSE_UID = re.compile(
    r"(?:(?P<label>UID(?: tag| value)?\s*[: ]|In hex:)\s*|\A)"
    r"(?P<bytes>(?:0x)?[0-9A-F]{1,2}(?:[ :-](?:0x)?[0-9A-F]{1,2}){3,9})\Z",
    re.I,
)
# Says which character set a QR code uses. It comes after the symbology prefix, if there is one.
_ECI_MARKER = re.compile(r"\A(?:\][A-Za-z]\w)?\\\d{6}")
# A line such as a vCard or a calendar entry has.
_FIELD = re.compile(rb"(?:\A|(?<=[\r\n]))[A-Za-z-]{3,}:(?!//)\S[^\r\n]*[\r\n]")
_LINE_ENDS = re.compile(rb"[\r\n\t]+")
# A reader ends every scan alike, so a line end of another kind is part of the code.
_MIXED_ENDS = re.compile(rb"[^\r\n](?:\r?\n.*[^\r\n]\r|(?:\n|\r(?!\n)).*[^\r\n]\r\n)\Z", re.DOTALL)
# What the companion prints has one line, so it need not wait for another.
_OUR_LABEL = re.compile(r"TC[A-Z]{13}")
_NOT_A_QR_CODE = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\bUID\b|In hex:|\A\s*# ", re.I)
# A reply that the end of listening cut short, and the marks that some readers put round a code.
_FRAMING = re.compile(rb"[\x02\x03]\x00{0,2}\Z|\A[\x02\x03]")
_TELLING_LINE = 6
_UID_DIGITS = (8, 14, 20)
_SHORTEST_PROMPT_CODE = 3
_MOST_DOUBTS = 4
_ENDED_BY_ETX = re.compile(rb"\x02?([ -~]{3,})\x03")
_UNLIKE_NOISE = re.compile(r"[0-9A-Z][0-9A-Z_.-]{2,}|[!-~]{10,}")


class LinesParser(Parser):
    def __init__(self) -> None:
        self._line = b""
        self._gathered_at: float | None = None  # When `_line` last grew, if it holds several lines.
        self._opening = b""
        self._dropped = 0
        self._overflowed = False
        self._skipping = False  # The rest of a QR code whose lines are too many.
        self._noisy = False  # Since the last silence.
        self._shortest_sure_code = 0
        self._held: list[str] = []  # Very short codes, until it is clear that no noise follows.

    def feed(self, data: bytes, now: float) -> list[str]:
        self._opening += data[: len(GM65_ACK) - len(self._opening)]
        tags: list[str] = []
        if now >= self.deadline and self._gathered_at is not None:
            tags += self._take(self._as_one_code() or self._line, self._gathered_at)
        if now >= self.deadline:
            # A reply that was cut short would otherwise end in a scan of "3".
            tags += self._end_line(_BOUNDARY.split(self._line)[0], ended=False)
            tags += self._release()
            self._line = b""
            self._noisy = self._skipping = False
            self.deadline = math.inf
        if data:
            text = self._line + data
            if self._skipping or _is_overlong_code(text):
                self._line, self._gathered_at, self._skipping = b"", None, True
                self.deadline = now + GAP_SECONDS
            elif may_go_on(text):
                self._line, self._gathered_at, self.deadline = text, now, now + GAP_SECONDS
            else:
                tags += self._take(text, now)
        self.strays = max(0, self._dropped - self._cut_at_opening())
        return tags

    def _take(self, text: bytes, now: float) -> list[str]:
        self._gathered_at = None
        tags = self._split(text)
        unsettled = self._line or self._overflowed or self._noisy or self._held
        self.deadline = now + SILENCE_SECONDS if unsettled else math.inf
        return tags

    def _as_one_code(self) -> bytes | None:
        """The gathered lines without their spaces and line ends, if they are all one QR code."""
        text = _unframed(self._line)
        if not _MIXED_ENDS.search(text) and len(_FIELD.findall(text)) < 2 and not _would_fall_apart(text):
            return None
        return b"".join(text.split()) + b"\r"

    def _cut_at_opening(self) -> int:
        ends = (GM65_ACK[cut:] for cut in range(1, len(GM65_ACK)))
        return next((_count_noise(end) for end in ends if self._opening.startswith(end)), 0)

    def _split(self, data: bytes) -> list[str]:
        tags = []
        start = position = 0
        while boundary := _BOUNDARY.search(data, position):
            position = boundary.end()
            if len(boundary[0]) > 1:
                # A reply must go whole: the usual one ends in the printable characters "31".
                end = position + data[position - 1] + 2
                if end > len(data):
                    break
                if binascii.crc_hqx(data[boundary.start() + 2 : end], 0) != 0:
                    continue
                position, self.recognised = end, True
            tags += self._end_line(data[start : boundary.start()], ended=len(boundary[0]) == 1)
            start = position
        self._line = data[start:]
        if len(self._line) > MAX_LINE_BYTES + 16:
            self._line = self._line[-16:]
            self._overflowed = True
        return tags

    def _end_line(self, line: bytes, *, ended: bool) -> list[str]:
        overflowed, self._overflowed = self._overflowed, False
        if overflowed or len(line) > MAX_LINE_BYTES:
            return []
        noise = _count_noise(_FRAMING.sub(b"", line))
        self._dropped += noise
        self.recognised |= ended and not noise and len(line) >= _TELLING_LINE
        if framed := _ENDED_BY_ETX.fullmatch(line):
            line, ended = framed[1], True
        *before_noise, text = _NOISE.split(line.decode(errors="replace"))
        text, marked = _ECI_MARKER.subn("", text.strip())
        if marked:
            text = text.replace("\\\\", "\\")
        if before_noise:
            self._noisy, self._held = True, []
        tag = normalise_tag(text)
        intact = not any(before_noise) and not _BOUNDARY.search(line)
        if text.startswith("#"):
            self._read_status(text[1:].strip())
            return self._doubt(tag, whole=ended) if intact else []
        # Only a line's end shows that its last byte was not cut in half.
        if ended and (uid := _loose_uid(text, whole=intact and not self._noisy)):
            self.problem = None
            return self._if_whole(uid, sure=True)
        if labelled := _LABELLED_UID.search(text):
            uid = re.sub(r"0X|[ :-]", "", labelled[1].upper())
            if len(uid) not in _UID_DIGITS:
                return []
            self.problem = None
            return self._if_whole(uid, sure=ended)
        # "31" is how a damaged acknowledgement ends.
        if not tag or not intact or (b"\x00" in line and text.startswith("31")):
            return []
        if _is_chatter(text):
            return self._doubt(tag, whole=ended and not self._noisy)
        return self._if_whole(tag, sure=ended and not self._noisy)

    def _if_whole(self, tag: str, *, sure: bool) -> list[str]:
        if not sure:
            whole = len(tag) >= self._shortest_sure_code and _UNLIKE_NOISE.fullmatch(tag)
            return [*self._release(), tag] if whole else self._doubt(tag, whole=False)
        self._held.append(tag)
        return [] if len(self._held) == 1 and len(tag) < _SHORTEST_PROMPT_CODE else self._release()

    def _doubt(self, tag: str, *, whole: bool) -> list[str]:
        # A code of one or two characters in the midst of noise is far likelier to be noise.
        if not self._noisy or len(tag) >= _SHORTEST_PROMPT_CODE:
            self.doubtful = [*self.doubtful[-_MOST_DOUBTS:], (tag, whole)]
        return []

    def _release(self) -> list[str]:
        tags, self._held = self._held, []
        for tag in tags:
            self._shortest_sure_code = min(len(tag), self._shortest_sure_code or len(tag))
        return tags

    def _read_status(self, status: str) -> None:
        if status.startswith("ready"):
            self.problem = None
        elif status.startswith("error"):
            cause = status.removeprefix("error").strip(" :.")[:160] or say("devices.no-cause")
            self.problem = DeviceProblem(
                say("devices.reader-fault", cause=cause), say("devices.reader-fault-fix")
            )


def may_go_on(text: bytes) -> bool:
    """Whether a line has ended that more lines of the same QR code may follow."""
    text = _unframed(text)
    if len(text) > MAX_LINE_BYTES or _NOT_A_QR_CODE.search(text) or not _LINE_ENDS.search(text):
        return False
    lines = _lines(text)
    return len(lines) > 1 or not all(_OUR_LABEL.fullmatch(normalise_tag(line)) for line in lines)


def _is_overlong_code(text: bytes) -> bool:
    text = _unframed(text)
    if len(text) <= MAX_LINE_BYTES or _NOT_A_QR_CODE.search(text):
        return False
    # The first and last lines may have been cut.
    return _would_fall_apart(b"\r".join(_LINE_ENDS.split(text)[1:-1]))


def _unframed(text: bytes) -> bytes:
    return text.removeprefix(GM65_ACK).removeprefix(b"\x02").removesuffix(b"\x03")


def _would_fall_apart(text: bytes) -> bool:
    """Whether it would give several scans, other than those of cards that are reported over and over."""
    lines = (line for line in _lines(text) if not _is_chatter(line) and not _NOISE.search(line))
    tags = Counter(map(normalise_tag, lines))
    return len(tags) > 1 and 1 in tags.values()


def _lines(text: bytes) -> list[str]:
    return [line.strip().decode(errors="replace") for line in _LINE_ENDS.split(text) if line.strip()]


def _is_chatter(line: str) -> bool:
    """Sketches also print sentences, and memory dumps in columns that could pass for spaced bytes."""
    tag = normalise_tag(line)
    return " " in tag or "  " in line or tag.endswith((":", "!", "..."))


def _count_noise(line: bytes) -> int:
    return sum(map(len, _NOISE.findall(line.decode(errors="replace"))))


def _loose_uid(text: str, *, whole: bool) -> str | None:
    found = _LOOSE_UID.search(text)
    # With no label, a row of small numbers could be anything.
    if not found or not (found["label"] or (whole and re.search("[A-FX]", found["bytes"], re.I))):
        return None
    uid = bytes(int(each, 16) for each in re.split("[ :-]", found["bytes"])).hex().upper()
    return uid if len(uid) in _UID_DIGITS else None
