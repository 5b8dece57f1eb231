import io

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from companion.decks.problems import SheetError
from companion.games.processing.cards import Deck, Lot

HEADER = ["type", "id", "name", "hipsters", "cows", "spaces", "vp", "mad", "tags"]
ROWS = [[], ["My box"], HEADER, ["lot", "L01", 'Коровы, "12"', 2, None, 5.0, None, None, 12345678]]
DECK = Deck((Lot("L01", 'Коровы, "12"', 2, 0, 5),), (), {"12345678": "L01"})


def xlsx(*tabs, far_cell=None):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append(row)
    if far_cell:
        tab[far_cell] = "x"
    book.save(saved)
    return saved.getvalue()


def ods(*tabs):
    book, saved = OpenDocumentSpreadsheet(), io.BytesIO()
    for number, rows in enumerate(tabs):
        book.spreadsheet.addElement(tab := Table(name=f"Tab {number}"))
        for row in rows:
            tab.addElement(line := TableRow())
            for value in row or [None]:
                if isinstance(value, str):
                    line.addElement(cell := TableCell(valuetype="string"))
                    cell.addElement(P(text=value))
                else:
                    line.addElement(TableCell(valuetype="float", value=value) if value else TableCell())
    book.write(saved)
    return saved.getvalue()


@pytest.mark.parametrize("save", [xlsx, ods])
def test_a_workbook_gives_the_deck_on_whichever_tab_has_it(read, save):
    assert read(save([["Notes"]], ROWS)) == DECK


@pytest.mark.parametrize("save", [xlsx, ods])
def test_a_rounded_tag_is_refused_by_the_row_that_the_spreadsheet_shows(read, save):
    with pytest.raises(SheetError, match=r"Row 5 \(L02\), column tags: A spreadsheet took"):
        read(save([*ROWS, ["lot", "L02", *[None] * 6, 1.2345678901234567e19]]))


def test_a_workbook_has_no_stray_quotes_whatever_its_cells_hold(read):
    assert read(xlsx([[*HEADER, "notes"], [*ROWS[-1], "It was:\nlot,L01,Cows,2,0,4"]])) == DECK


def test_cards_on_two_tabs_are_not_half_read(read):
    with pytest.raises(SheetError, match="More than one tab"):
        read(xlsx(ROWS, ROWS))


def test_a_small_file_that_unpacks_to_a_vast_grid_is_refused(read):
    with pytest.raises(SheetError, match="too large once unpacked"):
        read(xlsx(ROWS, far_cell="Z1048576"))
