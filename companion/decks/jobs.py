"""Whole PDFs, for a process of their own. Only that process imports the slow PDF library."""

from typing import Any

from companion.decks.paper import Grid, WiFi
from companion.games.deck_format import DeckFormat
from companion.panel import Fittings


def cards_pdf(deck_format: DeckFormat[Any], name: str, deck: object, paper: str, language: str) -> bytes:
    from companion.decks.printing import print_cards

    return print_cards(deck_format, name, deck, paper, language).finish()


def labels_pdf(
    deck_format: DeckFormat[Any], name: str, deck: object, grid: Grid, outlines: bool, language: str
) -> bytes:
    from companion.decks.printing import print_labels

    return print_labels(deck_format, name, deck, grid, outlines=outlines, language=language).finish()


def table_card_pdf(
    paper: str, site: str, code: str, link: str, wifi: WiFi | None, fittings: Fittings, language: str
) -> bytes:
    from companion.decks.table_card import print_table_card

    return print_table_card(paper, site, code, link, wifi, fittings, language).finish()
