import csv
import io
from collections import Counter
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.decks import sheets
from companion.decks.problems import SheetError
from companion.decks.sheets import Sheet, check_deck, read_sheet, write_sheet
from companion.errors import Malformed
from companion.games.processing.cards import FATES, KINDS, Agenda, Deck, Lot, Score
from companion.games.processing.sheet import ProcessingDecks
from companion.tags import normalise_tag

HEADER = "type,id,name,hipsters,cows,spaces,printed,mark,vp,mad,tags"
CLEAN = f"""{HEADER}
lot,L01,"Café, Señor; Müller’s",2,1,5,probe + free,,,,8A4CB512
lot,L02,Plain,0,1,3,,,,,
agenda,A01,Velvet Envoys,,,,,6,probe hipsters + 2 process cows,free cows,
"""
ROWS = list(csv.reader(io.StringIO(CLEAN)))
SCORES = (Score("hipsters", "probe", 1), Score("cows", "process", 2), Score("cows", "free", 0, 1))
DECK = Deck(
    (Lot("L01", "Café, Señor; Müller’s", 2, 1, 5, ("probe", "free")), Lot("L02", "Plain", 0, 1, 3)),
    (Agenda("A01", "Velvet Envoys", 6, SCORES),),
    {"8A4CB512": "L01"},
)


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def problems(read, sheet):
    with pytest.raises(SheetError) as refused:
        read(sheet)
    return refused.value


SAVED_FORMS = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows Excel": saved(ROWS, delimiter=";").encode("cp1252"),
    "Unicode text": saved(ROWS, delimiter="\t").encode("utf-16"),
    "pipes": saved(ROWS, delimiter="|"),
    "separator hint": "sep=;\n" + saved(ROWS, delimiter=";"),
    "all quoted": saved(ROWS, quoting=csv.QUOTE_ALL),
    "carriage returns": saved(ROWS, lineterminator="\r"),
    "no last line break": CLEAN.rstrip(),
    "title": saved([["My deck, by type; and id"], [], *ROWS], delimiter=";"),
    "empty rows": saved([each for row in ROWS for each in (row, [], [""] * 11)]),
    "reordered": saved([row[::-1] for row in ROWS]),
    "extra columns": saved([["", *row, "notes"] for row in ROWS] + [[""] * 12 + ["a note alone"]]),
    "repeated header": saved([*ROWS[:3], ROWS[0], ROWS[3]]),
    "padded": saved([[f" {cell} " for cell in row] for row in ROWS]),
    "short rows": "\n".join(line.rstrip(",") for line in CLEAN.splitlines()),
    "capitals": saved(
        [[cell if at in (1, 2) else cell.upper() for at, cell in enumerate(row)] for row in ROWS]
    ),
    "formatted numbers": CLEAN.replace(",2,1,5,", ',2.0,"1,00",5E+00,').replace(",6,", ",6.0,"),
    "empty for none": CLEAN.replace("Plain,0,", "Plain,,"),
    "plain speech": CLEAN.replace("2 process cows", "2x cows processed").replace("free cows", "freed cow"),
    "spaced tag": CLEAN.replace("8A4CB512", "8a:4c:b5:12 + l01"),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_sheets_as_people_save_them_give_the_same_deck(read, form):
    assert read(SAVED_FORMS[form]) == DECK


@pytest.mark.parametrize("name", ["é", "Øl", "Łódź", "Größe", "Коровы", "Αγελάδα", "Þú", "ñandú ¡sí!", "🐄"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_lone_accented_name_is_not_misread(read, name, encoding):
    name = name.encode(encoding, "replace").decode(encoding)
    assert read(f"{HEADER}\nlot,L01,{name},1,1,3\n".encode(encoding)).lots[0].name == name


def test_valid_utf8_is_never_taken_for_another_encoding(decks):
    sheet = f"{HEADER}\nlot,L1,--out=牛,1,0,3,,,,,\n".encode()
    assert read_sheet(sheet, {"processing": decks}).deck.lots[0].name == "--out=牛"


def test_the_record_form_is_the_documented_one(decks):
    record = msgspec.json.decode(msgspec.json.encode(decks.record_form(DECK)))

    assert list(record) == ["lots", "agendas"]
    assert record["agendas"][0]["scores"][1] == {"kind": "cows", "fate": "process", "vp": 2, "mad": 0}


def test_every_problem_is_listed_by_row_and_column(read):
    error = problems(
        read,
        f"""My deck

{HEADER}
lot,L01,,two,1,5,maybe,,,,
lot,l01,,0,0,1,free,,,,
goat,G1,,,,,,,,,
agenda,A01,,1,,,,7,probe goats,100 free cows,AB
agenda,,Named,,,,,,,,ab
lot,L02,,1,1,,,,free cows,,
""",
    )

    assert [(each.row, each.column) for each in error.problems] == [
        *[(4, "hipsters"), (4, "printed"), (5, "hipsters"), (5, "spaces"), (5, "id"), (6, "type")],
        *[(7, "vp"), (7, "mad"), (7, "hipsters"), (7, "mark"), (8, "vp"), (8, "id"), (8, "tags")],
        *[(9, "vp"), (9, "spaces")],
    ]
    assert 'Row 4 (L01), column hipsters: "two" will not do.' in error.message


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        (CLEAN.replace("8A4CB512", "1.23457E+19"), "Row 2 (L01), column tags: A spreadsheet took this tag"),
        (CLEAN.replace("8A4CB512", '"1,23457E+19"'), "Format the column as text"),
        (CLEAN.replace("8A4CB512", "a01"), 'already stands for "A01" in row 4'),
        (CLEAN.replace("8A4CB512", "AA,BB"), "Row 2: This row has more cells"),
        (CLEAN.replace("8A4CB512", "A" * 300), "at most 256 characters"),
        (CLEAN.replace("Plain", '"Plain'), "Row 3: A cell opens with a quote"),
        (CLEAN.replace("Plain", '"Big Cow').replace("Velvet Envoys", 'Vinyl 12"'), "Row 3: A cell opens"),
        (CLEAN.replace("8A4CB512", "+".join(f"T{each:09}" for each in range(10_000))), "characters in all"),
        (CLEAN.replace("Plain", "x" * 200_000), "Row 3: A cell is far too long"),
        (CLEAN.replace("Plain", "x" * 101), "Shorten it to 100"),
        (CLEAN.replace("Plain", "\x1b[31m"), "control character"),
        (CLEAN.replace("Plain,0", "Plain,1.000"), '"1.000" will not do'),
        (CLEAN.replace("probe + free", "999999999 probe"), "at most 99 printed votes"),
        (CLEAN.replace("printed", "preprinted"), 'Rename "preprinted"'),
        (CLEAN.replace("printed", "printed votes"), 'Rename "printed votes"'),
        (CLEAN.replace("cows,spaces", "cattle,spaces"), "Row 1, column cows: This column is missing"),
        (CLEAN.replace("tags", "name"), "Two columns have this name"),
        (CLEAN.removeprefix(HEADER), "No row names the columns"),
        (HEADER, "no cards"),
        ("", "No row names the columns"),
        (b"PK\x03\x04\x14\x00\x00\x08\x08\x00", "cannot be read as a workbook"),
        (CLEAN + " " * sheets.MOST_BYTES, "at most 2 MB"),
        (HEADER + ",x" * sheets.MOST_COLUMNS, "at most 200 columns"),
        (HEADER + "\nlot" * 5000, "at most 4000 cards"),
        (HEADER + "".join(f"\nlot,{number}" for number in range(2001)), "at most 2000 lots"),
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_a_bad_sheet_is_told_why(read, sheet, words):
    assert words in problems(read, sheet).message


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "note", ["one of:\nlot, agenda, or blank", "Which:\nbig, lot, small, or none?", "a\nlot,\nagenda,\nblank"]
)
def test_a_quoted_cell_may_list_card_types_over_several_lines(read, note, separator):
    assert (
        read(saved([[*ROWS[0], "notes"], *([*row, note] for row in ROWS[1:])], delimiter=separator)) == DECK
    )


@pytest.mark.parametrize("separator", [",", ", ", ";"])
@pytest.mark.parametrize("step", [1, -1], ids=["type first", "type last"])
@pytest.mark.parametrize(("opens", "closes"), [(2, 2), (2, 6), (6, 2), (10, 10)])
def test_a_stray_quote_is_named_in_any_column(read, separator, step, opens, closes):
    header, _, first, second = (list(row) for row in ROWS)
    first[opens], second[closes] = '"Big', 'Vinyl 12"'
    sheet = "\n".join(separator.join(row[::step]) for row in (header, first, second))
    assert "A cell opens with a quote" in problems(read, sheet).message


SEVERAL_CODES = [
    *(f"AA11BB22{between}CC33DD44" for between in (", ", ",", ";", " / ", "|", " ", "\u00a0")),
    "8a:4c:b5:12 8a:4c:b5:13",
    "8a-4c-b5-12, 04A1B2C3D4E5F6;",
    "8A 4C B5 12, 8A 4C B5 13",
    "8A 4C B5 12 8a:4c:b5:13",
    "0012345678 0012345679 0x0012345A",
]


@pytest.mark.parametrize("cell", [*SEVERAL_CODES, "EE55FF66 + AA11BB22 CC33DD44"])
def test_codes_with_no_plus_between_them_are_refused(read, cell):
    error = problems(read, CLEAN.replace("8A4CB512", f'"{cell}"'))

    assert [(each.row, each.column) for each in error.problems] == [(2, "tags")]
    assert "Put + between tags" in error.message


@pytest.mark.parametrize(
    ("cell", "tag"),
    [
        ("8A 4C B5 12", "8A4CB512"),
        ("04 A1 B2 C3 D4 E5 F6 07 18 29", "04A1B2C3D4E5F6071829"),
        *((same, same) for same in ("DEAD BEEF", "HTTP://A.B/AA11BB22/CC33DD44", "\\AA11BB22")),
        ("\\AA11BB22; CC33DD44", "AA11BB22; CC33DD44"),
    ],
)
def test_one_code_may_hold_separators(read, cell, tag):
    assert read(CLEAN.replace("8A4CB512", cell)).tags == {tag: "L01"}


@pytest.mark.parametrize("start", ["", "\\", "+"])
@pytest.mark.parametrize("scan", [each for each in SEVERAL_CODES if each.isprintable()])
def test_a_stored_tag_that_looks_like_several_survives_an_export(decks, read, start, scan):
    deck = msgspec.structs.replace(DECK, tags={"AB": "L01", normalise_tag(start + scan): "L01"})

    assert read(write_sheet(decks, deck)) == check_deck(decks, deck) == deck


def test_the_type_column_tells_whose_sheet_it_is(decks):
    class Other(ProcessingDecks):
        card_types = ("job",)

    assert read_sheet(CLEAN.encode(), {"other": Other(), "processing": decks}) == Sheet("processing", DECK)


@pytest.mark.parametrize(
    "text",
    ["=1+1", "+A1", "-A1", "@SUM(A1)", "0012345678", "1E5", "1E+19", "1/2", "3 MAY", "MAY 3", "TRUE", "'=1"],
)
def test_an_export_keeps_text_as_text(decks, read, text):
    deck = Deck((Lot("L01", text, 1, 1, 3), Lot(text + "0")), (), {text: "L01"})
    sheet = write_sheet(decks, deck)
    row = next(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))))

    assert row["name"] == f"'{text}"
    assert row["tags"] == f"'{text}" or "\\+" in row["tags"]
    assert read(sheet) == deck


def test_a_name_is_no_formula_where_lines_are_split_at_semicolons(decks):
    sheet = write_sheet(decks, Deck((Lot("L01", "Cow;=1+1;", 1, 1, 3),), ()))

    assert b"Cow;'=1+1;" in sheet


def test_an_export_leaves_ordinary_cells_alone(decks):
    assert write_sheet(decks, DECK).decode("utf-8-sig").splitlines() == CLEAN.splitlines()


texts = st.text("'\"=+-@\\,;|\t\n 0159EeaŁ", max_size=8) | st.text(st.characters(codec="utf-8"), max_size=8)
counts = st.integers(1, 40)
lots = st.builds(Lot, texts, texts, counts, counts, st.integers(3, 99), st.tuples(st.sampled_from(FATES)))
scores = st.builds(Score, st.sampled_from(KINDS), st.sampled_from(FATES), st.integers(0, 2), counts)
agendas = st.builds(Agenda, texts, texts, st.sampled_from([None, 5, 6]), st.tuples(scores, scores))


@settings(max_examples=150)
@given(lots, agendas, st.lists(texts, max_size=3))
def test_a_round_trip_loses_nothing(decks, read, lot, agenda, tags):
    lot, agenda = (
        msgspec.structs.replace(card, id=card.id + end) for card, end in ((lot, "L"), (agenda, "A"))
    )
    try:
        deck = check_deck(decks, Deck((lot,), (agenda,), dict.fromkeys(tags, lot.id)))
    except SheetError:
        return

    assert deck.lots[0].name == lot.name.strip().replace("\r\n", "\n").replace("\r", "\n")
    assert read(write_sheet(decks, deck)) == deck


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 4), st.binary(max_size=3)), max_size=3))
def test_a_damaged_sheet_is_refused_or_gives_a_sound_deck(decks, read, edits):
    data = bytearray(CLEAN.encode())
    for at, length, replacement in edits:
        data[at : at + length] = replacement
    deck = DECK
    with suppress(SheetError):
        deck = read(bytes(data))

    assert check_deck(decks, deck) == deck


def test_a_deck_from_the_editor_gets_the_checks_of_a_sheet(decks):
    def check(**changes):
        return check_deck(decks, msgspec.to_builtins(DECK) | changes)

    assert check(tags={"8a 4c b5 12": "L01", "l02": "L02"}) == DECK
    assert "already stands for" in problems(lambda tags: check(tags=tags), {"ab": "L01", "AB": "L02"}).message
    assert "L09, which is not in the deck" in problems(lambda tags: check(tags=tags), {"AB": "L09"}).message
    assert "$.lots[0].cows" in problems(lambda lots: check(lots=lots), [{"id": "L01", "cows": -1}]).message
    assert "voting spaces" in problems(lambda lots: check(lots=lots), [{"id": "L01", "cows": 1}]).message


def test_the_shipped_decks_have_the_size_of_the_box(starter, blank_box):
    assert Counter(lot.spaces for lot in starter.lots) == {3: 2, 4: 6, 5: 11, 6: 8}
    assert Counter(agenda.mark for agenda in starter.agendas) == {None: 12, 5: 3, 6: 6}
    assert blank_box == Deck(
        tuple(Lot(lot.id) for lot in starter.lots), tuple(Agenda(agenda.id) for agenda in starter.agendas)
    )


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1250", "Łódź"), ("cp1251", "Коровы"), ("cp1253", "Αγελάδα"), ("cp932", "牛の表"), ("cp936", "奶牛")],
)
def test_another_code_page_is_never_read_in_silence_and_can_be_named(decks, encoding, name):
    data, formats = f"{HEADER}\nlot,L01,{name},1,1,3\n".encode(encoding), {"processing": decks}

    try:
        assert read_sheet(data, formats).guessed
    except SheetError as error:
        assert "Name its encoding" in error.message
    assert read_sheet(data, formats, encoding) == Sheet("processing", Deck((Lot("L01", name, 1, 1, 3),), ()))


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("klingon", "no text encoding"), ("zlib", "no text encoding"), ("ascii", "not in")],
)
def test_a_wrong_encoding_is_named(decks, encoding, words):
    with pytest.raises(Malformed, match=words):
        read_sheet(CLEAN.encode(), {"processing": decks}, encoding)


def test_a_sheet_whose_export_could_not_be_imported_is_refused(decks):
    rows = (f"lot,L{each},,1,1,3,,,,,{each}{'Ü' * 250}+{each}{'Ö' * 250}" for each in range(2000))

    with pytest.raises(SheetError, match="too big to import again"):
        read_sheet("\n".join([HEADER, *rows]).encode("cp1252"), {"processing": decks}, "cp1252")
