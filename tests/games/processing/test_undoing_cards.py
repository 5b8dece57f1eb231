"""The deck keeps what a game taught it only while the move that taught it stands."""

import pytest

from tests.games.processing.knowing import (
    COW,
    HERD,
    again,
    cows_on_belt,
    describe_own,
    hand,
    known,
    questions,
    tap,
)
from tests.games.processing.playing import PROBES, owned
from tests.support.processing import sit_and_begin

SLIP = COW | {"cows": 2}
TAGS = [None, "AA05", "L05"]


def known_cows(table):
    return sorted(lot.cows for lot in known(owned(table).lots))


def offered_cows(table):
    cards = table.table.cards()
    return sorted(lot.cows for lot in known(cards.lots) if lot.id in cards.next)


def enter(table, lot, tag=None):
    if tag:
        table.scan(tag)
    tap(table, lot)
    if chosen := table.view()["details"].get("chosen_lot"):
        table.post({"do": "send", "card": chosen["id"], "fate": "free"})


def undo(table, count=1):
    for _ in range(count):
        table.post({"do": "undo", "confirm": True})


@pytest.mark.parametrize("voting", ["refereed", "tokens"])
@pytest.mark.parametrize("tag", TAGS)
def test_an_undone_lot_leaves_the_deck_as_it_was_and_a_redo_brings_it_back(table, tag, voting):
    sit_and_begin(table, deck="my-box", voting=voting)
    before = owned(table)
    enter(table, SLIP, tag)
    after = owned(table)

    undo(table)
    assert owned(table) == before != after

    table.restart()
    table.post({"do": "redo"})
    assert owned(table) == after


def test_with_real_tokens_a_lot_that_is_dropped_before_its_fate_is_not_learnt(table):
    sit_and_begin(table, deck="my-box", voting="tokens")
    tap(table, SLIP)
    undo(table)
    assert known_cows(table) == []


@pytest.mark.parametrize("tag", TAGS[1:])
def test_an_undone_lot_is_known_by_its_tag_when_it_comes_again(table, tag):
    sit_and_begin(table, deck="my-box")
    enter(table, COW, tag)
    learnt = owned(table)
    undo(table)
    table.scan(tag)
    assert (cows_on_belt(table), owned(table)) == ([1], learnt)


@pytest.mark.parametrize("was_known", [False, True])
@pytest.mark.parametrize("tag", TAGS[1:])
def test_a_tag_that_an_undone_slip_gave_to_another_cards_face_is_asked_about_again(table, tag, was_known):
    sit_and_begin(table, deck="my-box")
    if was_known:
        enter(table, COW)
        again(table)
    enter(table, COW, tag)
    undo(table)
    enter(table, COW)
    assert "corrected" not in table.notice

    again(table)
    table.scan(tag)
    assert (known_cows(table), "asked" in questions(table)) == ([1], True)


@pytest.mark.parametrize(("real", "left"), [(HERD, [1]), (SLIP, [1, 4])], ids=["undone too", "new"])
def test_an_undone_lot_that_is_tapped_by_mistake_is_still_offered(table, real, left):
    sit_and_begin(table, deck="my-box")
    for lot in (COW, HERD):
        enter(table, lot)
    undo(table, 2)
    tap(table, COW)

    tap(table, real, slot="A")

    assert (cows_on_belt(table), offered_cows(table)) == ([real["cows"]], left)
    assert known_cows(table) == [real["cows"]]


def test_an_undone_slip_makes_way_for_the_last_lot_of_the_box(table):
    sit_and_begin(table, deck="my-box", voting="tokens")
    enter(table, SLIP)
    undo(table)
    for spaces in range(3, 30):
        enter(table, COW | {"spaces": spaces})
    assert (known_cows(table), len(table.table.cards().lots)) == ([1] * 27, 27)


def test_a_known_lot_that_is_corrected_twice_is_not_taken_for_a_slip(table):
    sit_and_begin(table, deck="my-box")
    for lot in (COW, HERD):
        enter(table, lot)
    again(table)
    enter(table, COW, "AA05")
    table.post({"do": "describe-lot", "lot": SLIP | {"id": table.game["belt"][0]["card"]}})
    tap(table, HERD, slot="A")
    assert known_cows(table) == [2, 4]


def test_an_undone_lot_that_another_game_has_learnt_meanwhile_is_not_learnt_twice(table):
    sit_and_begin(table, deck="my-box")
    enter(table, COW, "AA05")
    undo(table)
    again(table)
    enter(table, COW)
    table.do(lambda table, _: table.lifecycle.resume(1, abandon=True))
    enter(table, COW, "AA05")
    assert (known_cows(table), list(owned(table).tags)) == ([1], ["AA05"])


@pytest.mark.parametrize("tag", TAGS)
def test_an_undo_in_a_resumed_game_leaves_the_lot_that_other_games_have_played_with(table, tag):
    sit_and_begin(table, deck="my-box")
    enter(table, COW, tag)
    again(table)
    before = owned(table)
    table.do(lambda table, _: table.lifecycle.resume(1, abandon=True))
    undo(table)
    assert owned(table) == before
    enter(table, HERD)
    undo(table)
    assert owned(table) == before


def reveal(table, in_private, tag=None):
    """Seat 1 enters an agenda worth 1, by `tag` if there is one, and the others theirs if they have none."""
    faces = {seat: {"scores": [PROBES[0] | {"vp": seat}]} for seat in (1, 2, 3)}
    for seat, face in faces.items():
        if not hand(table, seat):
            if tag and seat == 1:
                table.scan(tag, holding=seat)
            else:
                table.post({"do": "hold-unknown", "seat": seat}, seat)
        [held] = hand(table, seat)
        face["id"] = held["card"]
        if in_private and held["blank"]:
            table.post({"do": "describe-own", "seat": seat, "agenda": face}, seat)
    for seat, face in faces.items():
        table.post({"do": "pick", "seat": seat, "card": face["id"]}, seat)
    for shown in questions(table).get("undescribed", ()):
        table.post({"do": "describe-agenda", "agenda": faces[shown["seat"]], "new": True})


@pytest.mark.parametrize("in_private", [False, True])
@pytest.mark.parametrize("tag", [None, "AA05", "A05"])
def test_an_agenda_that_is_revealed_undone_given_up_and_entered_again_is_learnt_once(table, tag, in_private):
    sit_and_begin(table, deck="my-box", voting="tokens")
    table.post({"do": "end-voting"})
    before = owned(table)
    reveal(table, in_private, tag)
    undo(table)
    undone = owned(table)
    table.post({"do": "release", "seat": 1, "card": hand(table, 1)[0]["card"]}, 1)

    reveal(table, in_private, tag)

    deck = owned(table)
    assert (sorted(card.scores[0].vp for card in known(deck.agendas)), len(deck.agendas)) == ([1, 2, 3], 21)
    assert (set(undone.agendas), undone.tags) == (set(before.agendas), {})


def known_points(table):
    return sorted(card.scores[0].vp for card in known(owned(table).agendas))


def put_away_and_resume(table):
    again(table)
    table.do(lambda table, _: table.lifecycle.resume(1, abandon=True))


def give_up(table, seat):
    table.post({"do": "release", "seat": seat, "card": hand(table, seat)[0]["card"]}, seat)


def begin_at_the_picks(table):
    sit_and_begin(table, deck="my-box", voting="tokens")
    table.post({"do": "end-voting"})


@pytest.mark.parametrize("resumes", [1, 2])
@pytest.mark.parametrize("in_private", [False, True])
@pytest.mark.parametrize("tag", [None, "AA05", "A05"])
def test_an_undo_in_a_resumed_game_leaves_the_agendas_that_it_had_taught(table, tag, in_private, resumes):
    begin_at_the_picks(table)
    reveal(table, in_private, tag)
    before = owned(table)
    for _ in range(resumes):
        put_away_and_resume(table)

    undo(table)
    assert owned(table) == before
    give_up(table, 1)
    assert owned(table) == before

    if tag:
        table.scan(tag, holding=1)
    else:
        cards = table.table.cards()
        [face] = [each for each in cards.agendas if each.id in cards.unshown and each.scores[0].vp == 1]
        table.post({"do": "hold", "seat": 1, "card": face.id}, 1)
    assert not hand(table, 1)[0]["blank"]
    reveal(table, in_private)
    assert owned(table) == before


@pytest.mark.parametrize("in_private", [False, True])
def test_an_undo_in_a_resumed_game_leaves_the_tag_that_it_had_taught_a_known_agenda(table, in_private):
    begin_at_the_picks(table)
    reveal(table, in_private)
    game = again(table, voting="tokens")
    table.post({"do": "end-voting"})
    reveal(table, in_private, "AA05")
    before = owned(table)
    again(table)
    table.do(lambda table, _: table.lifecycle.resume(game, abandon=True))
    undo(table)
    give_up(table, 1)
    assert (owned(table).tags, list(before.tags)) == (before.tags, ["AA05"])


@pytest.mark.parametrize("in_private", [False, True])
@pytest.mark.parametrize("tag", [None, "AA05", "A05"])
def test_a_resumed_game_can_still_correct_an_agenda_that_it_had_taught(table, tag, in_private):
    begin_at_the_picks(table)
    reveal(table, in_private, tag)
    put_away_and_resume(table)
    card = table.table.lifecycle.match.state.player(1).scored[0]
    table.post({"do": "describe-agenda", "agenda": {"id": card, "scores": [PROBES[0] | {"vp": 4}]}})
    assert known_points(table) == [2, 3, 4]


@pytest.mark.parametrize("tag", ["AA05", "A05"])
@pytest.mark.parametrize("was_shown", [False, True])
def test_resuming_tells_nobody_what_was_said_of_an_agenda_in_private(table, tag, was_shown):
    begin_at_the_picks(table)
    if was_shown:
        reveal(table, True, tag)
        put_away_and_resume(table)
        undo(table)
    else:
        table.scan(tag, holding=1)
    before = owned(table)
    describe_own(table, 1, hand(table, 1)[0]["card"], name="Envoys")

    put_away_and_resume(table)

    assert owned(table) == before
    assert "Envoys" not in repr((table.table.cards(), table.view(), table.view(2)))


def test_an_agenda_that_is_undone_by_its_label_and_revealed_by_its_chip_is_learnt(table):
    begin_at_the_picks(table)
    reveal(table, False, "A05")
    undo(table)
    give_up(table, 1)

    reveal(table, False, "AA05")
    assert (known_points(table), owned(table).tags) == ([1, 2, 3], {"AA05": "A05"})

    learnt = owned(table)
    put_away_and_resume(table)
    undo(table)
    assert owned(table) == learnt


def reveal_like_agendas(table, tags, in_private):
    """Seats with a tag scan it. Every agenda is worth 1, but for seat 3's."""
    for seat, tag in tags.items():
        table.scan(tag, holding=seat)
        if in_private:
            describe_own(table, seat, hand(table, seat)[0]["card"])
    if not hand(table, 3):
        table.post(
            {"do": "hold-unknown", "seat": 3, "agenda": {"id": "new", "scores": [PROBES[0] | {"vp": 3}]}}, 3
        )
    for seat in (1, 2, 3):
        table.post({"do": "pick", "seat": seat, "card": hand(table, seat)[0]["card"]}, seat)
    for shown in questions(table).get("undescribed", ()):
        face = {"id": shown["agenda"]["id"], "scores": PROBES}
        table.post({"do": "describe-agenda", "agenda": face, "new": True})


def take_a_twins_chip_for_the_known_agendas(table, in_private):
    """The deck knows A05, whose chip is AA05. Its twin has the label A06 and the chip AA06."""
    begin_at_the_picks(table)
    table.scan("A05", holding=1)
    describe_own(table, 1, "A05")
    reveal(table, True)
    again(table, voting="tokens")
    table.post({"do": "end-voting"})
    reveal_like_agendas(table, {1: "AA06", 2: "AA05"}, in_private)
    undo(table)
    give_up(table, 1)


@pytest.mark.parametrize("in_private", [False, True])
def test_a_twin_that_is_undone_by_its_chip_and_revealed_by_its_label_is_learnt_once(table, in_private):
    take_a_twins_chip_for_the_known_agendas(table, in_private)

    reveal_like_agendas(table, {1: "A06"}, in_private=True)

    twins = [card.id for card in known(owned(table).agendas) if card.scores[0].vp == 1]
    assert (sorted(twins), owned(table).tags) == (["A05", "A06"], {"AA05": "A05"})


@pytest.mark.parametrize("in_private", [False, True])
def test_nobody_sees_their_agenda_filed_again_because_of_a_private_description(table, in_private):
    take_a_twins_chip_for_the_known_agendas(table, in_private)
    table.scan("A06", holding=1)
    before = table.view_bytes(2), table.table.cards(), owned(table)
    describe_own(table, 1, "A06")
    assert (table.view_bytes(2), table.table.cards(), owned(table)) == before


def test_the_chip_of_a_twin_that_was_given_up_does_not_join_another_chip_when_the_game_is_final(table):
    take_a_twins_chip_for_the_known_agendas(table, False)
    reveal_like_agendas(table, {1: "A06"}, in_private=True)
    for _ in range(2):
        table.post({"do": "end-voting"})
        reveal(table, False)
    again(table)
    assert owned(table).tags == {"AA05": "A05"}


WORTH_4 = {"scores": [PROBES[0] | {"vp": 4}]}


def offered_points(table):
    cards = table.table.cards()
    return sorted(each.scores[0].vp for each in known(cards.agendas) if each.id in cards.unshown)


@pytest.mark.parametrize("in_private", [False, True])
def test_an_agenda_that_a_resumed_game_has_corrected_is_offered_as_corrected(table, in_private):
    begin_at_the_picks(table)
    reveal(table, in_private)
    put_away_and_resume(table)
    card = table.table.lifecycle.match.state.player(1).scored[0]
    table.post({"do": "describe-agenda", "agenda": {"id": card, **WORTH_4}})
    undo(table)
    give_up(table, 1)
    assert offered_points(table) == known_points(table) == [2, 3, 4]


@pytest.mark.parametrize(("resumed", "points"), [(False, [1, 2, 3]), (True, [2, 3, 4])])
def test_a_private_correction_goes_with_its_reveal_unless_the_game_was_resumed(table, resumed, points):
    begin_at_the_picks(table)
    reveal(table, False)
    game = again(table, voting="tokens")
    table.post({"do": "end-voting"})
    cards = {each.scores[0].vp: each.id for each in known(table.table.cards().agendas)}
    for seat in (1, 2, 3):
        table.post({"do": "hold", "seat": seat, "card": cards[seat]}, seat)
    table.post({"do": "describe-own", "seat": 1, "agenda": {"id": cards[1], **WORTH_4}}, 1)
    reveal(table, True)
    assert known_points(table) == [2, 3, 4]
    if resumed:
        again(table)
        table.do(lambda table, _: table.lifecycle.resume(game, abandon=True))

    undo(table)
    give_up(table, 1)
    assert offered_points(table) == known_points(table) == points
