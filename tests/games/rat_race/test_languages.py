"""The shipped cards are translated, and an owner's are not."""

import pytest

from companion.games.rat_race import views
from companion.language.catalogue import words
from tests.games.rat_race.playing import details, start, step, upload


def test_every_shipped_card_is_in_the_catalogue_as_it_is_stored(table):
    start(table)
    match = table.table.lifecycle.match
    deck = match.state.header.deck
    cards = (*deck.jobs, *deck.schemas, *deck.fates)
    shipped = {(card.name, card.text): card.id for card in cards}
    for card in cards:
        said = views.card(card, shipped).said
        assert [each.key for each in said] == [f"day-job.{card.id}-name", f"day-job.{card.id}-text"]
        assert [words(each) for each in said] == [card.name, card.text]
    step(table)
    job = details(table)["review"]["scene"]["job"]
    assert job["said"][0] == {"say": f"day-job.{job['id']}-name"}


def test_an_owners_card_stays_as_typed_even_under_a_shipped_name(table):
    fates = "fate,,,Oh,1\n" * 4
    upload(table, "own", f"type,id,name,text,rating\njob,,Let Go,Tell of leaving.,\nschema,,,Hats,\n{fates}")
    start(table, deck="own")
    step(table)
    assert details(table)["review"]["scene"]["job"]["said"] == ["Let Go", "Tell of leaving."]


@pytest.mark.parametrize("schemas", ["dealt", "audience"])
def test_everything_that_a_phone_is_told_can_be_put_into_words(table, schemas):
    start(table, schemas=schemas)
    while True:
        shown = details(table)
        parts = [table.view(seat)["you"]["part"] for seat in (1, 2, 3, 4)]
        told = [shown["headline"], shown["advice"], *(each for part in parts for each in part.values())]
        assert all(words(each) and "{" not in words(each) for each in told)
        if table.game["phase"] == "over":
            break
        step(table, spend=table.game["players"][0]["tokens"] > 0)
