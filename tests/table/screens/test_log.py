"""The table log."""

import pytest

from companion.errors import Refusal
from companion.table.screens.log import MOST_ROUTINE, warnings
from tests.support.processing import sit_and_begin


def log(table, seat=None):
    return table.call("GET", "/api/log", seat=seat).json["entries"]


def messages(table):
    return [each["message"] for each in log(table)]


def test_a_warning_outlasts_later_notices_and_a_restart_and_names_no_card(table):
    sit_and_begin(table)
    table.scan("A01", holding=1)
    with pytest.raises(Refusal):
        table.post({"do": "hold", "seat": 2, "card": "A01"}, 2)
    table.call("PUT", "/api/seats/3/bot", {"on": True}, seat=1)
    table.restart()

    probe, stand_in, resumed = log(table)
    assert (probe["message"], probe["warning"]) == ("Blue offered a card that is already in a hand.", True)
    assert (stand_in["message"], stand_in["by"]) == ("A bot is keeping Yellow's seat.", "Red")
    assert "back where it was" in resumed["message"]
    assert log(table, 1) == log(table)
    assert b"A01" not in table.call("GET", "/api/log").data
    assert "handover" not in stand_in
    assert [each.message for each in warnings(table.table.store.log(1))] == [probe["message"]]


def test_each_game_keeps_its_own_log(table):
    sit_and_begin(table)
    table.call("PUT", "/api/seats/3/bot", {"on": True})
    table.begin(abandon=True)
    assert log(table) == []
    table.call("DELETE", "/api/games/live")
    assert log(table) == []
    table.do(lambda table, _: table.log_in_unfinished("A backup was made.", after=0))
    table.call("POST", "/api/games/1/resume")
    assert messages(table)[:2] == ["A bot is keeping Yellow's seat.", "A backup was made."]


def test_a_flood_of_news_is_capped_and_wipes_no_warning(table):
    sit_and_begin(table)

    def flood(table, _):
        table.notices.warn("A warning.")
        for number in range(MOST_ROUTINE + 5):
            table.notices.post("news", str(number))

    table.do(flood)
    assert messages(table)[:2] == ["A warning.", "5"]
    assert len(table.table.store.log(1)) == MOST_ROUTINE + 1


def test_news_does_not_take_an_instruction_down(table):
    sit_and_begin(table)
    table.scan("L01")
    table.press("undo")
    table.call("PUT", "/api/seats/3/bot", {"on": True})
    shown = table.view()["table"]
    assert ("back on top" in shown["instruction"]["text"], shown["notice"]["kind"]) == (True, "news")
