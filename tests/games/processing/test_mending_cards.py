"""Putting a slip right neither loses a learnt card nor doubles one."""

import pytest

from companion.errors import Refusal
from companion.games.labels import label
from tests.games.processing.knowing import COW, HERD, again, cows_on_belt, describe_own, hand, known, log, tap
from tests.games.processing.playing import PROBES, owned
from tests.support.processing import sit_and_begin

SLIP = {"id": "new", "cows": 2, "spaces": 3}


def known_cows(table):
    return sorted(lot.cows for lot in known(owned(table).lots))


def chosen(table):
    return table.view()["details"]["chosen_lot"]


def send(table):
    table.post({"do": "send", "card": chosen(table)["id"], "fate": "free"})


def with_known_lots(table, *lots, **settings):
    sit_and_begin(table, deck="my-box")
    for lot in lots:
        tap(table, lot)
    again(table, **{"overseer": 1, **settings})


@pytest.mark.parametrize("tags", [("L01", "L02"), ("AA01", "AA02")])
def test_scanned_lots_that_lie_in_each_others_slots_trade_places(table, tags):
    sit_and_begin(table, deck="my-box")
    for tag, lot in zip(tags, (COW, HERD), strict=True):
        table.scan(tag)
        tap(table, lot)

    tap(table, HERD | {"id": table.game["belt"][1]["card"]}, slot="A")

    assert (cows_on_belt(table), known_cows(table)) == ([4, 1], [1, 4])
    table.scan(tags[0])
    assert "already" not in table.notice


@pytest.mark.parametrize("real", [COW, HERD], ids=["known", "new"])
@pytest.mark.parametrize("tag", [None, "AA05", label("my-box", "L05")])
def test_with_real_tokens_the_right_face_replaces_a_slip(table, tag, real):
    with_known_lots(table, COW, voting="tokens")
    if tag:
        table.scan(tag)
    tap(table, SLIP)

    tap(table, real)

    assert chosen(table)["cows"] == real["cows"]
    send(table)
    assert known_cows(table) == sorted({1, real["cows"]})
    if tag:
        again(table, voting="tokens")
        table.scan(tag)
        assert chosen(table)["cows"] == real["cows"]


def test_after_a_switch_to_tokens_a_lot_that_was_on_the_belt_is_no_slip(table):
    sit_and_begin(table, deck="my-box")
    tap(table, COW)
    table.post({"do": "use-tokens"})
    tap(table, COW)
    tap(table, HERD)
    send(table)
    assert known_cows(table) == [1, 4]


@pytest.mark.parametrize(("tag", "cows"), [("AA05", [1, 4]), ("L05", [1, 4, 4])])
def test_with_real_tokens_a_scanned_tag_follows_the_right_face(table, tag, cows):
    with_known_lots(table, COW, HERD, voting="tokens")
    table.scan(tag)
    tap(table, COW if tag == "AA05" else SLIP)
    if tag == "L05":
        send(table)
        again(table, voting="tokens")
        table.scan(tag)

    tap(table, HERD)

    send(table)
    again(table, voting="tokens")
    table.scan(tag)
    assert (chosen(table)["cows"], known_cows(table)) == (4, cows)


def test_with_real_tokens_a_lot_that_has_been_sent_before_is_no_slip(table):
    sit_and_begin(table, deck="my-box", voting="tokens")
    tap(table, COW)
    send(table)
    table.post({"do": "end-voting"})
    for seat in (1, 2, 3):
        table.post({"do": "hold-unknown", "seat": seat, "agenda": {"id": "new", "scores": PROBES}}, seat)
        table.post({"do": "pick", "seat": seat, "card": f"sealed-{seat}-1"}, seat)
    tap(table, COW)
    tap(table, HERD)
    send(table)
    assert known_cows(table) == [1, 4]


@pytest.mark.parametrize("where", ["on the belt", "tallied", "sent"])
def test_a_new_lot_that_is_corrected_to_a_known_face_is_that_card(table, where):
    with_known_lots(table, COW, voting="tokens" if where == "sent" else "refereed")
    tap(table, SLIP)
    slip = chosen(table)["id"] if where == "sent" else table.game["belt"][0]["card"]
    if where == "sent":
        send(table)
    elif where == "tallied":
        for cows in (5, 6, 7):
            tap(table, HERD | {"cows": cows})
        for seat in (1, 2, 3):
            table.post({"do": "vote", "seat": seat, "lot": slip, "fate": "free"}, seat)

    table.post({"do": "describe-lot", "lot": COW | {"id": slip}})

    assert "corrected" in log(table)[-1]
    table.restart()
    cards = table.table.cards()
    assert [cows for cows in known_cows(table) if cows < 5] == [1]
    assert [lot for lot in known(cards.lots) if lot.id in cards.in_deck] == []
    assert len(table.game["tallied"]["free"]) == (where != "on the belt")


@pytest.mark.parametrize("voting", ["refereed", "tokens"])
@pytest.mark.parametrize(("then", "lots"), [(COW, 27), (SLIP, 28)], ids=["another", "the same"])
def test_a_lot_too_many_that_is_undone_stays_only_if_it_is_entered_again(table, voting, then, lots):
    sit_and_begin(table, deck="my-box", voting="tokens")
    for spaces in range(3, 30):
        tap(table, COW | {"spaces": spaces})
        send(table)
    again(table, voting=voting)
    tap(table, SLIP)
    table.post({"do": "undo"})

    tap(table, then)

    if voting == "tokens":
        send(table)
    assert len(owned(table).lots) == len(table.table.cards().lots) == lots


def test_an_undescribed_lot_that_is_missing_strikes_out_no_label(table):
    sit_and_begin(table, deck="my-box")
    table.post({"do": "missing", "card": "L27"})
    table.scan("L27")
    tap(table, HERD)
    again(table)
    table.scan("L27")
    assert (cows_on_belt(table), len(owned(table).lots)) == ([4], 27)


def worth(vp):
    return [PROBES[0] | {"vp": vp}]


def known_points(table):
    return sorted(card.scores[0].vp for card in known(owned(table).agendas))


def pick_new(table, seat, vp):
    table.post({"do": "hold-unknown", "seat": seat, "agenda": {"id": "new", "scores": worth(vp)}}, seat)
    table.post({"do": "pick", "seat": seat, "card": f"sealed-{seat}-1"}, seat)


@pytest.fixture
def agendas(table):
    """The ids of three known agendas, by their points, in a game that has come to its first picks."""
    sit_and_begin(table, deck="my-box", voting="tokens")
    table.post({"do": "end-voting"})
    for seat in (1, 2, 3):
        pick_new(table, seat, seat)
    again(table, voting="tokens")
    table.post({"do": "end-voting"})
    return {card.scores[0].vp: card.id for card in known(owned(table).agendas)}


def pick_known(table, seat, card):
    table.post({"do": "hold", "seat": seat, "card": card}, seat)
    table.post({"do": "pick", "seat": seat, "card": card}, seat)


def test_correcting_an_agenda_whose_picture_was_tapped_by_mistake_frees_that_card(table, agendas):
    pick_known(table, 1, agendas[1])

    describe_own(table, 1, agendas[1], scores=worth(2))

    assert table.view(1)["you"]["chosen"] == agendas[2]
    pick_known(table, 2, agendas[1])
    pick_known(table, 3, agendas[3])
    assert known_points(table) == [1, 2, 3]


def test_a_correction_cannot_find_out_unnoticed_whether_an_agenda_is_in_another_hand(table, agendas):
    pick_known(table, 1, agendas[1])
    pick_known(table, 2, agendas[2])
    before = len(log(table))
    with pytest.raises(Refusal, match="already in a hand"):
        describe_own(table, 1, agendas[1], scores=worth(2))
    assert (len(log(table)), hand(table, 1)[0]["card"]) == (before + 1, agendas[1])


@pytest.mark.parametrize("sealed", [False, True])
def test_a_revealed_agenda_that_is_corrected_to_a_known_face_is_that_card(table, agendas, sealed):
    card = "sealed-1-1" if sealed else agendas[1]
    table.post({"do": "hold-unknown", "seat": 1} if sealed else {"do": "hold", "seat": 1, "card": card}, 1)
    table.post({"do": "pick", "seat": 1, "card": card}, 1)
    pick_new(table, 2, 8)
    pick_new(table, 3, 9)
    if sealed:
        wrong = {"id": card, "scores": worth(1)}
        table.post({"do": "describe-agenda", "agenda": wrong, "known": True, "new": True})

    table.post({"do": "describe-agenda", "agenda": {"id": card, "scores": worth(2)}})

    assert known_points(table) == [1, 2, 3, 8, 9]


@pytest.mark.parametrize(("last", "points"), [(1, [1, 2, 3, 8, 9]), (5, [2, 3, 5, 8, 9])])
def test_correcting_a_revealed_agenda_again_adds_no_card(table, agendas, last, points):
    pick_known(table, 1, agendas[1])
    pick_new(table, 2, 8)
    pick_new(table, 3, 9)
    for vp in (2, last):
        table.post({"do": "describe-agenda", "agenda": {"id": agendas[1], "scores": worth(vp)}})
    assert known_points(table) == points
