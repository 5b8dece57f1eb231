import pytest

from companion.cli.games import GAMES
from companion.decks.problems import SheetError
from companion.decks.sheets import read_sheet, shipped_deck, write_sheet
from companion.language.catalogue import words

FORMATS = {name: game.deck_format for name, game in GAMES.items() if game.deck_format}
FORMAT = FORMATS["rat-race"]
SHIPPED = shipped_deck(FORMAT, "day-job")
HEADER = "type,id,name,text,rating"
FATES = [f"fate,F{number},,Doom,3" for number in range(4)]


def read(*rows, header=HEADER):
    sheet = read_sheet("\n".join([header, *rows]).encode(), FORMATS)
    assert sheet.game == "rat-race"
    return sheet.deck


def test_the_shipped_deck_is_complete_and_survives_a_sheet():
    assert len(SHIPPED.jobs) == 10
    assert len({card.text for card in SHIPPED.schemas}) >= 24
    assert [fate.rating for fate in SHIPPED.fates] == [1, 2, 2, 3]
    assert read_sheet(write_sheet(FORMAT, SHIPPED), FORMATS).deck == SHIPPED


def test_a_sheet_of_schemas_adds_to_the_shipped_cards():
    deck = read("Schema,,Hats are lies", "schema,,Socks are eggs", header="type,id,text")

    assert (deck.jobs, deck.schemas[:-2], deck.fates) == (SHIPPED.jobs, SHIPPED.schemas, SHIPPED.fates)
    assert [card.text for card in deck.schemas[-2:]] == ["Hats are lies", "Socks are eggs"]
    assert read_sheet(write_sheet(FORMAT, deck), FORMATS).deck == deck


def test_a_shipped_id_rewords_that_card():
    deck = read("job,job-boss,Summoned,Tell of the boss.,", "job,J1,Commute,Tell of the bus.,")

    assert len(deck.jobs) == 11
    assert [card.name for card in deck.jobs if card.id == "job-boss"] == ["Summoned"]


def test_four_fates_replace_the_shipped_set():
    assert [fate.id for fate in read(*FATES).fates] == ["F0", "F1", "F2", "F3"]


def test_a_sheet_with_every_type_stands_alone():
    assert (
        words(FORMAT.summary(read("job,,,Topic,", "schema,,,View,", *FATES))) == "1 Job, 1 Schema and 4 Fates"
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["schema,S1,,,"], "Row 2.*says nothing"),
        (["schema,S1,,One,", "job,S1,,Two,"], "Row 3.*Row 2 has this id"),
        (["fate,F1,,Doom,4"], "Row 2.*1, 2 or 3"),
        (["fate,F1,,Doom,"], "Row 2.*1, 2 or 3"),
        (["job,J1,,Topic,2"], "Row 2.*not for job cards"),
        (["shema,S1,,View,"], "Row 2.*job, schema or fate"),
        ([f"job,J1,,{'x' * 301},"], "Row 2.*Shorten it to 300"),
        (["job,,,Topic,", "schema,,,View,", FATES[0]], "draws 4 Fates"),
        (["schema,,,View,"] * 300, "at most 300 Schemas"),
    ],
)
def test_a_fault_is_named(rows, message):
    with pytest.raises(SheetError, match=message):
        read(*rows)
