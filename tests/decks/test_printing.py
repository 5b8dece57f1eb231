import os
import subprocess

import pypdfium2
import pytest
import zxingcpp

from companion.decks.paper import LABEL_SHEETS, PAPERS, WiFi
from companion.decks.printing import print_cards, print_labels
from companion.decks.table_card import print_table_card
from companion.errors import Refusal
from companion.games.faces import CARD_HEIGHT, CARD_WIDTH
from companion.games.labels import label
from companion.games.processing.cards import FATES, KINDS, Agenda, Deck, Lot, Score
from companion.panel import Fittings

DOTS_PER_MM = 8
NAMES = ["Łódź őrült şoför", "Þórður Ħal Għargħur", "Αγελάδες", "Корови їдять", "Ŵyn și Čáhppes Ǥ"]
LINK = "http://10.42.0.1:8080/?code=K7QF2M9X"


def ids(deck):
    return sorted(label("ours", card.id) for card in (*deck.lots, *deck.agendas))


def pages(document):
    """Each page's size in millimetres, its text, and its codes with their centres."""
    found = []
    with pypdfium2.PdfDocument(document.finish()) as pdf:
        for page in pdf:
            image = page.render(scale=DOTS_PER_MM * 25.4 / 72, grayscale=True).to_pil()
            codes = {}
            for code in zxingcpp.read_barcodes(image, formats=zxingcpp.BarcodeFormat.QRCode):
                start, end = code.position.top_left, code.position.bottom_right
                codes[code.text] = ((start.x + end.x) / 2 / DOTS_PER_MM, (start.y + end.y) / 2 / DOTS_PER_MM)
            size = tuple(side * 25.4 / 72 for side in page.get_size())
            found.append((size, " ".join(page.get_textpage().get_text_bounded().split()), codes))
    return found


@pytest.mark.parametrize("paper", PAPERS)
def test_every_printed_card_scans_as_itself(decks, starter, paper):
    printed = pages(print_cards(decks, "ours", starter, paper))

    assert sorted(code for _, _, codes in printed for code in codes) == ids(starter)
    assert [size for size, _, _ in printed] == [pytest.approx(PAPERS[paper], abs=0.1)] * 6


# The first label's top left corner and the pitch, from the templates of these sheets.
@pytest.mark.parametrize(
    ("stock", "left", "top", "across", "down"),
    [
        ("L7651", 4.7, 10.9, 40.6, 21.2),
        ("L7160", 7.2, 15.15, 66.04, 38.1),
        ("5195", 7.6, 12.7, 52.07, 16.93),
        ("5160", 4.76, 12.7, 69.85, 25.4),
    ],
)
def test_a_blank_box_gets_labels_where_the_sheet_has_them(decks, blank_box, stock, left, top, across, down):
    grid = LABEL_SHEETS[stock]
    printed = pages(print_labels(decks, "ours", blank_box, grid))

    assert sorted(code for _, _, codes in printed for code in codes) == ids(blank_box)
    assert grid.place(grid.columns + 2) == pytest.approx((left + 2 * across, top + down), abs=0.3)
    x, y = printed[0][2][label("ours", "L01")]
    assert left < x < left + across / 2
    assert y == pytest.approx(top + down / 2, abs=0.5)


def test_a_part_used_sheet_of_labels_is_carried_on(decks, blank_box):
    printed = pages(print_labels(decks, "ours", blank_box, LABEL_SHEETS["L7651"], skip=63))

    assert [len(codes) for _, _, codes in printed] == [2, 46]


def test_european_names_print_as_written(decks):
    deck = Deck(tuple(Lot(f"Ł{number}", name, 1, 1, 3) for number, name in enumerate(NAMES)), ())

    for document in (
        print_cards(decks, "ours", deck, "a4"),
        print_labels(decks, "ours", deck, LABEL_SHEETS["L7160"]),
    ):
        [(_, text, codes)] = pages(document)
        assert [name for name in NAMES if name not in text] == []
        assert sorted(codes) == ids(deck)


@pytest.mark.parametrize(
    ("name", "read_back"), [("牛の行列", "牛の行列"), ("Cow 🐄", "🐄"), ("بقرة Cow", "Cow")]
)
def test_other_scripts_print_in_a_font_of_the_machine(decks, name, read_back):
    if not subprocess.run(["fc-list", f":charset={ord(max(name)):x}"], capture_output=True).stdout:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This machine has no font for it.")

    [(_, text, _)] = pages(print_cards(decks, "ours", Deck((Lot("L1", name, 1, 1, 3),), ()), "a4"))

    assert read_back in text
    assert "?" not in text


def test_a_name_that_no_font_can_print_is_refused_by_name(decks, monkeypatch):
    monkeypatch.setenv("PATH", "")

    with pytest.raises(Refusal, match=r'"Big 牛" cannot be printed.* no font with 牛'):
        print_cards(decks, "ours", Deck((Lot("L1", "Big 牛", 1, 1, 3),), ()), "a4").finish()


def test_the_fullest_and_emptiest_cards_stay_within_their_edges_and_scan(decks):
    scores = tuple(Score(kind, fate, 99, 99) for kind in KINDS for fate in FATES)
    deck = Deck(
        (Lot("W" * 40, "W" * 100, 99, 99, 99, FATES * 30), Lot("L2", "Cow", 4, 4, 8, FATES), Lot("L3")),
        (Agenda("A1", "long words " * 9, 6, scores), Agenda("A2")),
    )
    document = print_cards(decks, "ours", deck, "letter")

    assert sorted(pages(document)[0][2]) == ids(deck)
    for shape in (shape for face in decks.faces("ours", deck) for shape in face.shapes):
        assert 0 < shape.x < shape.x + shape.width < CARD_WIDTH
        assert 0 < shape.y < shape.y + shape.height < CARD_HEIGHT


@pytest.mark.parametrize(
    ("wifi", "wifi_codes"),
    [
        (None, []),
        (WiFi("Open"), ["WIFI:T:nopass;S:Open;;"]),
        (WiFi("Café; 2", 'a:b"c\\d;e'), ['WIFI:T:WPA;S:Café\\; 2;P:a\\:b\\"c\\\\d\\;e;;']),
    ],
)
def test_the_table_card_carries_its_codes(wifi, wifi_codes):
    [(_, text, codes)] = pages(
        print_table_card("letter", "10.42.0.1:8080", "K7QF2M9X", LINK, wifi, Fittings())
    )

    assert sorted(codes) == [*wifi_codes, LINK]
    assert "K7QF2M9X" in text
