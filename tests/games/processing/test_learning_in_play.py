"""Meeting unknown cards in a game, and keeping secret those that only their holder has seen."""

import pytest
from msgspec.structs import replace

from companion.cli.games import GAMES
from companion.errors import CompanionError, Forbidden, Refusal
from companion.games.processing.titles import title
from companion.language.catalogue import words
from companion.records import lines
from tests.games.processing.playing import PROBES, lay, owned, three_rounds_by_tokens
from tests.support.processing import agenda, sit_and_begin


def describe_lot(table, **icons):
    card = table.view()["details"]["describe"]["card"]
    table.post({"do": "describe-lot", "lot": {"id": card, "hipsters": 1, "spaces": 6, **icons}})


def to_the_picks_with_a_blank_box(table):
    sit_and_begin(table, deck="my-box", voting="tokens")
    table.scan("TAG-LOT")
    describe_lot(table, hipsters=3)
    table.press("seat1-probe")
    table.post({"do": "end-voting"})


def test_an_unknown_tag_at_a_flip_is_described_once_and_known_from_then_on(table):
    sit_and_begin(table, deck="my-box")
    table.scan("8A4CB512")
    assert b"8A4CB512" not in table.view_bytes()
    describe_lot(table, cows=2, printed=["free"])
    assert words(title(owned(table).lots[0])) == "Lot of 1 hipster and 2 cows"

    table.begin(deck="my-box", abandon=True)
    table.scan("8A4CB512")

    assert table.game["belt"] == [
        {"card": "L1-1", "slot": "A", "votes": {"process": 0, "probe": 0, "free": 1}, "open": 5}
    ]


def test_a_stray_code_or_an_impossible_card_teaches_nothing(table):
    sit_and_begin(table, deck="my-box")
    table.scan("CEREAL-BOX")
    with pytest.raises(Refusal, match="more spaces than printed"):
        describe_lot(table, spaces=1, printed=["free"])
    table.post({"do": "cancel"})
    assert "describe" not in table.view()["details"]
    assert owned(table).tags == {}


def test_sealed_agendas_are_described_in_private_or_at_the_reveal(table):
    to_the_picks_with_a_blank_box(table)
    table.scan("TAG-RED", holding=1)
    secret = {"id": "sealed-1-1", "name": "Secret Society", "scores": PROBES}
    others = [table.view_bytes(), table.view_bytes(2), table.table.cards(), owned(table)]
    table.post({"do": "describe-own", "seat": 1, "agenda": secret}, 1)
    assert table.view(1)["you"]["hand"][0]["vp"] == 3
    assert [table.view_bytes(), table.view_bytes(2), table.table.cards(), owned(table)] == others
    with pytest.raises(Refusal, match="Only its holder"):
        table.post({"do": "describe-agenda", "agenda": secret})

    table.scan("TAG-BLUE", holding=2)
    table.scan("TAG-YELLOW", holding=3)
    for seat in (2, 3):
        asked = table.view()["details"]["describe"]
        assert (asked["seat"], table.game["round"]) == (seat, 1)
        table.restart()
        table.post({"do": "describe-agenda", "agenda": {"id": asked["card"], "scores": PROBES}})

    assert [player["vp"] for player in table.game["players"]] == [3, 3, 3]
    assert set(owned(table).tags) == {"TAG-LOT", "TAG-RED", "TAG-BLUE", "TAG-YELLOW"}
    assert len(owned(table).agendas) == 21
    record = lines.write(table.table.lifecycle.match.timeline)
    assert b"TAG-" not in record
    assert lines.replay(GAMES, record)[0].state.players == table.table.lifecycle.match.state.players


def test_asking_about_a_sealed_id_tells_nothing(table):
    to_the_picks_with_a_blank_box(table)

    def answers():
        found = []
        for do in ("hold", "pick", "release"):
            with pytest.raises(CompanionError) as refused:
                table.post({"do": do, "seat": 2, "card": "sealed-1-1"}, 2)
            found.append(refused.value.message)
        return found

    before = answers()
    table.scan("TAG-RED", holding=1)
    assert answers() == before
    with pytest.raises(Forbidden):
        table.post({"do": "seal", "seat": 2, "card": "sealed-2-1", "tag": "TAG-RED"}, 2)


def test_a_lot_scanned_as_an_agenda_by_mistake_is_forgotten_when_taken_back(table):
    sit_and_begin(table, deck="my-box")
    table.scan("TAG-LOT", holding=1)
    table.post({"do": "release", "seat": 1, "card": "sealed-1-1"}, 1)
    table.scan("TAG-LOT")
    assert table.view()["details"]["describe"] == {"card": "L01", "seat": None}


def test_a_new_lot_is_not_taken_for_an_agenda_once_the_readers_borrower_has_a_full_hand(table):
    sit_and_begin(table, deck="my-box")
    table.do(lambda table, now: table.controls.lend_reader(1, True, now))
    for tag in ("ONE", "TWO", "THREE", "FOUR", "A-LOT"):
        table.scan(tag)
    assert table.view()["details"]["describe"] == {"card": "L01", "seat": None}


def test_a_private_correction_shows_nowhere_until_the_reveal_which_announces_it(table):
    sit_and_begin(table, replace(agenda(1), name=""), voting="tokens")
    table.post({"do": "end-voting"})
    table.scan("A01", holding=1)
    others = [table.view_bytes(2), table.table.cards(), owned(table, "test")]
    table.post(
        {"do": "describe-own", "seat": 1, "agenda": {"id": "A01", "name": "Mine", "scores": PROBES}}, 1
    )
    assert [table.view_bytes(2), table.table.cards(), owned(table, "test")] == others

    table.scan("A02", holding=2)
    table.scan("A03", holding=3)

    [unchecked] = table.view()["details"]["cards"]["unchecked"]
    assert (unchecked["seat"], unchecked["agenda"]["name"]) == (1, "Mine")


def test_nothing_gets_between_a_reveal_and_its_scoring(table):
    to_the_picks_with_a_blank_box(table)
    for seat in (1, 2, 3):
        table.scan(f"TAG-{seat}", holding=seat)
    assert table.view(2)["moves"] == []
    with pytest.raises(Refusal, match="describe Red's"):
        table.post({"do": "adjust", "player": 1, "vp": 1, "reason": "Too soon"})
    table.scan("TAG-SPARE", holding=1)
    assert len(table.view(1)["you"]["hand"]) == 1


def test_a_sealed_agenda_stays_secret_when_another_is_taken_back(table):
    sit_and_begin(table, deck="my-box")
    before = [owned(table), table.table.cards()]
    table.scan("TAG-RED", holding=1)
    table.scan("TAG-BLUE", holding=2)
    table.post({"do": "release", "seat": 1, "card": "sealed-1-1"}, 1)
    assert [owned(table), table.table.cards()] == before


@pytest.mark.parametrize(
    "ending", ["POST /api/games/again", "DELETE /api/games/live", "GET /api/games/1/record"]
)
def test_a_card_that_was_never_shown_joins_the_deck_once_its_game_cannot_be_undone(table, ending):
    sit_and_begin(table, voting="tokens")
    table.scan("A12", holding=1)
    table.post(
        {"do": "describe-own", "seat": 1, "agenda": {"id": "A12", "name": "Mine", "scores": PROBES}}, 1
    )
    three_rounds_by_tokens(table)
    table.restart()
    assert owned(table, "test").agendas[11].name != "Mine"

    assert table.call(*ending.split()).status_code == 200

    assert owned(table, "test").agendas[11].name == "Mine"
    if "again" in ending:
        assert table.table.cards().agendas[11].name == "Mine"


def test_with_no_reader_everyone_can_hold_unknown_agendas_which_are_learnt_once(table):
    to_the_picks_with_a_blank_box(table)
    for seat in (1, 2, 3):
        others = table.view_bytes()
        table.post({"do": "hold-unknown", "seat": seat}, seat)
        assert table.view_bytes() == others
        table.post(table.view(seat)["moves"][0], seat)
    for seat in (1, 2, 3):
        card = table.view()["details"]["describe"]["card"]
        table.post({"do": "describe-agenda", "agenda": {"id": card, "scores": [PROBES[0] | {"vp": seat}]}})
    table.post({"do": "undo", "confirm": True})
    table.post({"do": "redo"})

    assert [player["vp"] for player in table.game["players"]] == [3, 6, 9]
    assert sorted(each.scores[0].vp for each in owned(table).agendas if not each.blank) == [1, 2, 3]


def test_a_second_lot_waits_until_the_first_is_described(table):
    sit_and_begin(table, deck="my-box")
    table.scan("FIRST")
    table.scan("FIRST")
    assert table.notice == ""
    table.scan("SECOND")
    assert "still to be described" in table.notice
    describe_lot(table)
    assert owned(table).tags == {"FIRST": "L1-1"}


def test_two_screens_cannot_describe_the_same_blank_as_different_new_lots(table):
    sit_and_begin(table, deck="my-box")
    new = {"do": "describe-lot", "lot": {"id": "L27", "cows": 1, "spaces": 3}, "new": True}
    lay(table, "L27")
    with pytest.raises(Refusal, match="Another screen"):
        table.post(new)
    table.post({"do": "cancel"})
    table.post(new)
    with pytest.raises(Refusal, match="Another screen"):
        table.post(new)


@pytest.mark.parametrize("restarted", [True, False])
def test_a_description_is_stale_once_its_question_has_gone(table, restarted):
    sit_and_begin(table, deck="my-box")
    table.scan("FIRST")
    prompt = table.view()["prompt"]
    if restarted:
        table.restart()
    else:
        table.press("undo")
        table.scan("SECOND")
    with pytest.raises(Refusal, match="moved on"):
        table.post({"do": "describe-lot", "lot": {"id": "L01", "cows": 1, "spaces": 3}}, prompt=prompt)
