from msgspec.structs import replace

from companion.decks.sheets import check_deck
from companion.games.processing.cards import Agenda, Lot, Score
from companion.games.processing.learning import Bears, Shows

QUEUE = Lot("L03", "Queue", 2, 1, 5)
ENVOYS = Agenda("A7-1", "Envoys", 6, (Score("cows", "free", 1),))


def test_a_labelled_lot_and_its_tag_go_over_the_card_with_its_id(decks, blank_box):
    owned = decks.learn(blank_box, [Shows(QUEUE), Bears("L03", "L03"), Bears("L03", "AA")])

    assert owned.lots == (*blank_box.lots[:2], QUEUE, *blank_box.lots[3:])
    assert owned.tags == {"AA": "L03"}


def test_a_card_with_no_label_replaces_a_blank_under_its_own_id_and_is_corrected_there(decks, blank_box):
    owned = decks.learn(blank_box, [Shows(ENVOYS), Shows(replace(ENVOYS, mark=5))])

    assert owned.agendas == (*blank_box.agendas[:-1], replace(ENVOYS, mark=5))


def test_a_blank_that_has_a_tag_is_left_for_its_own_card(decks, blank_box):
    owned = decks.learn(replace(blank_box, tags={"BB": "A21"}), [Shows(ENVOYS)])

    assert [agenda.id for agenda in owned.agendas[-2:]] == ["A7-1", "A21"]
    assert owned.tags == {"BB": "A21"}


def test_a_full_deck_grows(decks, starter):
    assert decks.learn(starter, [Shows(ENVOYS)]).agendas == (*starter.agendas, ENVOYS)


def test_a_label_found_on_a_known_card_leaves_its_blank_for_another(decks, blank_box):
    owned = decks.learn(blank_box, [Shows(ENVOYS), Bears("A7-1", "A02")])

    assert owned.tags == {"A02": "A7-1"}
    assert sum(agenda.blank for agenda in owned.agendas) == 20
    assert check_deck(decks, owned) == owned


def test_a_late_fact_gives_way_to_whatever_the_deck_has_learnt_since(decks, blank_box):
    late = Shows(replace(ENVOYS, id="A01", name="Older"), since=(Agenda("A01"),))
    assert decks.learn(blank_box, [late]).agendas[0].name == "Older"

    edited = decks.learn(blank_box, [Shows(replace(ENVOYS, id="A01")), Bears("A01", "AA")])
    sealed = [Shows(ENVOYS, (Agenda("sealed-1-1"),), ("AA",)), Bears("A7-1", "AA", late=True)]
    assert decks.learn(edited, [late, *sealed]) == edited


def test_learning_never_spoils_the_deck(decks, starter):
    odd_tags = [Bears("A7-1", tag) for tag in ("L01", "A\nB", "A" * 300)]
    facts = [
        Shows(replace(ENVOYS, name=" Bell\x07 ")),
        *odd_tags,
        Bears("GONE", "AA"),
        Shows(replace(QUEUE, id="A01")),
    ]

    owned = decks.learn(starter, facts)

    assert (
        check_deck(decks, owned)
        == owned
        == replace(starter, agendas=(*starter.agendas, replace(ENVOYS, name="Bell")))
    )
