import pytest

from companion.decks.sheets import read_sheet, shipped_deck
from companion.games.processing.sheet import ProcessingDecks


@pytest.fixture(scope="session")
def decks():
    return ProcessingDecks()


@pytest.fixture(scope="session")
def starter(decks):
    return shipped_deck(decks, "starter")


@pytest.fixture(scope="session")
def blank_box(decks):
    return shipped_deck(decks, "my-box")


@pytest.fixture(scope="session")
def read(decks):
    """The deck in a sheet, given as bytes or text."""

    def read(sheet):
        return read_sheet(sheet.encode() if isinstance(sheet, str) else sheet, {"processing": decks}).deck

    return read
