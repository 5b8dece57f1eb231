import json
import logging
import tempfile
from contextlib import closing
from itertools import cycle
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from companion.cli.games import GAMES
from companion.errors import Forbidden, Refusal
from companion.records import lines
from tests.games.rat_race.playing import SEATS, details, play_until, start, step, undo
from tests.support.scenario import Scenario
from tests.support.secrets import every_route, refusal_of, seen_by

IDEA = "Replace the manager with a warm rock"
AUTHOR = 3
OTHERS = [seat for seat in SEATS if seat != AUTHOR]
ACTIONS = ["step", "undo", "undo", "redo", "button", "scan", "restart", "pry", "rush"]


def seen_by_others(text, script, caplog):
    """Everything that leaves the table for anyone but the author, in a game where they never show `text`."""
    seen = []
    caplog.clear()
    with tempfile.TemporaryDirectory() as folder, closing(Scenario(Path(folder))) as table:
        start(table)
        play_until(table, "suggest")
        actions, askers = iter(["step", *script]), cycle([None, *OTHERS])
        while table.game["phase"] != "over":
            match action := next(actions, None):
                case "step" | None:
                    step(table, texts={AUTHOR: text, 4: "Another idea"})
                case "restart":
                    table.restart()
                case "button":
                    table.press(f"seat{AUTHOR}-probe")
                case "scan":
                    table.loop.reader_bytes(text.encode())
                    table.scan(text.encode().hex().upper()[:14] or "00")
                case "pry":
                    seen += [refusal_of(table.post, {"do": "show", "seat": AUTHOR}, by) for by in (None, 2)]
                case "rush":
                    play_until(table, "fate", texts={AUTHOR: text})
                case "redo":
                    seen.append(refusal_of(table.post, {"do": "redo"}))
                case "undo":
                    seen.append(refusal_of(undo, table, True))
            seen.append(seen_by(table, OTHERS))
            if action:
                seen.append(every_route(table, next(askers)))
        seen.append(every_route(table, next(askers)))
    return seen, caplog.messages


@settings(max_examples=10)
@example("", ["scan", "undo", "restart", "button", "pry", "rush"])
@given(st.text(max_size=200), st.lists(st.sampled_from(ACTIONS), max_size=12))
def test_two_games_that_differ_in_a_suggestion_look_the_same_to_everyone_else(caplog, text, script):
    caplog.set_level(logging.DEBUG)
    assert seen_by_others(text, script, caplog) == seen_by_others(IDEA, script, caplog)


def test_the_order_of_undrawn_cards_shows_nowhere(tmp_path):
    def first_review(reverse):
        folder = tmp_path / str(reverse)
        folder.mkdir()
        with closing(Scenario(folder)) as table:
            start(table, schemas="audience")
            piles = table.table.lifecycle.match.piles
            for name, drawn in [("job-0", 3), ("schema-0", 3), ("fate-0", 0)] if reverse else []:
                piles[name][drawn:] = piles[name][drawn:][::-1]
            seen = []
            while table.game["worker"] == 2:
                step(table)
                seen += [table.view_bytes(seat) for seat in (None, *SEATS)]
                seen += [table.painter(table.now), table.table.cards()]
            step(table)
            return seen, details(table)["review"]["scene"]["job"]

    (seen, next_job), (seen_reversed, other_job) = first_review(False), first_review(True)
    assert seen == seen_reversed
    assert next_job != other_job


def test_a_suggestion_reaches_its_author_at_the_fate_and_everyone_when_shown(table):
    def readers():
        return [seat for seat in (None, *SEATS) if IDEA.encode() in table.view_bytes(seat)]

    start(table)
    play_until(table, "fate", texts={AUTHOR: IDEA})
    assert readers() == []
    step(table)
    assert readers() == [AUTHOR]
    table.post({"do": "show", "seat": AUTHOR}, AUTHOR)
    assert readers() == [None, *SEATS]

    with pytest.raises(Refusal, match="reveal"):
        undo(table)
    undo(table, confirm=True)
    assert readers() == [AUTHOR]
    assert IDEA not in json.dumps(table.record)


def test_the_record_holds_only_shown_suggestions_and_replays_to_the_same_state(table):
    start(table)
    play_until(table, "over", texts={3: "Kept dark", 4: "Also dark", 2: "The last Worker's"})
    table.post({"do": "show", "seat": 2}, 2)

    record = table.do(lambda live, _: live.lifecycle.export(1))
    timeline, stop = lines.replay(GAMES, record)

    assert b"dark" not in record.partition(b"\n")[2]
    assert b"The last Worker's" in record
    assert stop is None
    match = table.table.lifecycle.match
    assert match.game.public(timeline.state, match.choice) == match.game.public(match.state, match.choice)


def test_undo_hands_a_typed_suggestion_back_to_its_author(table):
    start(table)
    play_until(table, "suggest")
    step(table, texts={AUTHOR: IDEA})
    for _ in range(4):
        undo(table)
    table.restart()
    while table.game["phase"] != "suggest":
        assert IDEA.encode() not in table.view_bytes(AUTHOR)
        step(table)
    assert table.view(AUTHOR)["you"]["unsealed"] == IDEA

    table.press(f"seat{AUTHOR}-probe")
    play_until(table, "over")
    assert table.view(AUTHOR)["you"]["suggestion"] == IDEA


@pytest.mark.parametrize(
    ("move", "by", "sealed"),
    [({"do": "suggest", "text": ""}, None, IDEA), ({"do": "suggest-on-paper"}, AUTHOR, "")],
)
def test_after_an_undo_the_display_seals_the_text_and_only_its_author_drops_it(table, move, by, sealed):
    start(table)
    play_until(table, "suggest")
    step(table, texts={AUTHOR: IDEA})
    undo(table)
    with pytest.raises(Forbidden):
        table.post({"do": "suggest-on-paper", "seat": AUTHOR})

    table.post({**move, "seat": AUTHOR}, by)

    play_until(table, "over")
    assert table.view(AUTHOR)["you"]["suggestion"] == sealed


def test_only_its_author_redoes_a_showing(table):
    start(table)
    play_until(table, "over", texts={AUTHOR: IDEA})
    table.post({"do": "show", "seat": AUTHOR}, AUTHOR)
    undo(table, confirm=True)
    for other in (None, 2):
        with pytest.raises(Forbidden):
            table.post({"do": "redo"}, other)
    assert IDEA.encode() not in table.view_bytes()

    table.post({"do": "redo"}, AUTHOR)
    assert IDEA.encode() in table.view_bytes()


def test_only_its_author_types_a_suggestion_but_the_table_may_seal_a_paper_one(table):
    start(table)
    play_until(table, "suggest")
    with pytest.raises(Forbidden):
        table.post({"do": "suggest", "seat": AUTHOR, "text": IDEA})

    table.post({"do": "suggest", "seat": AUTHOR, "text": ""})
    assert table.game["worker"] == 3


def test_a_long_suggestion_is_refused_to_its_author_alone(table):
    start(table)
    play_until(table, "suggest")
    before = table.view_bytes()
    with pytest.raises(Refusal, match="at most 1000 characters"):
        step(table, texts={AUTHOR: "é" * 1001})
    assert table.view_bytes() == before

    step(table, texts={AUTHOR: "é" * 1000})
    assert table.view(AUTHOR)["you"]["sealed"]


def test_a_seat_is_guarded_while_its_suggestion_is_unshown(table):
    def guarded():
        match = table.table.lifecycle.match
        return [seat for seat in SEATS if match.game.holds_secret(match.state, seat)]

    start(table)
    play_until(table, "suggest")
    assert guarded() == []
    step(table, texts={AUTHOR: IDEA})
    assert guarded() == [AUTHOR]
    undo(table)
    assert guarded() == [AUTHOR]
    play_until(table, "over", texts={AUTHOR: IDEA})
    assert guarded() == [AUTHOR]
    table.post({"do": "show", "seat": AUTHOR}, AUTHOR)
    assert guarded() == []
