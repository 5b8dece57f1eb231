import pytest
from msgspec.structs import replace

from companion.cli.games import GAMES
from companion.errors import CompanionError, Refusal
from companion.games.protocol import Choice, Player
from companion.games.rat_race import moves as m
from companion.games.rat_race.cards import Card, Deck, Fate
from tests.games.rat_race.playing import SEATS, details, play_until, player, start, step, upload

GAME = GAMES["rat-race"]


def ended(spends, applauded, rating):
    """A game in which each review has this many tokens spent, and every Fate has this rating."""
    fates = tuple(Fate(f"F{number}", "", "Doom", rating) for number in range(4))
    deck = Deck((Card("J", "", "Job"),), (Card("S", "", "Schema"),), fates)
    players = tuple(Player(seat, f"Seat {seat}") for seat in SEATS)
    state = GAME.begin(m.RatRaceHeader(format=1, game=GAME.name, players=players, liaison=1, deck=deck))
    moves = []
    for (worker, alien, audience), spent in zip([(2, 3, 4), (3, 4, 2), (4, 2, 3)], spends, strict=True):
        for scene in range(3):
            moves += [m.Draw(worker, "job"), m.Deal("J"), m.Draw(alien, "schema"), m.Deal("S")]
            moves.append(m.Defend(1, scene < spent))
        moves += [m.Applaud(audience, applauded), m.Suggest(alien)]
    for fate in fates:
        moves += [m.Draw(1, "fate"), m.Deal(fate.id)]
    for move in moves:
        state = GAME.apply(state, move)
    return GAME.public(state, Choice()).game


# For each Security, the outcome of a Fate rated 1, 2 and 3.
OUTCOMES = {
    0: ("fate", "fate", "fate"),
    1: ("mild", "fate", "fate"),
    2: ("maximum", "mild", "fate"),
    3: ("maximum", "maximum", "mild"),
    4: ("maximum", "maximum", "maximum"),
}


@pytest.mark.parametrize("rating", [1, 2, 3])
@pytest.mark.parametrize("security", OUTCOMES)
def test_every_pairing_of_a_workers_security_and_fate(security, rating):
    game = ended((min(security, 3), 0, 0), "worker" if security == 4 else "alien", rating)

    blue = game.players[1]
    assert game.phase == "over"
    assert (blue.tokens, blue.security, blue.fate_rating) == (security, security, rating)
    assert blue.outcome == OUTCOMES[security][rating - 1]


@pytest.mark.parametrize("rating", [1, 2, 3])
@pytest.mark.parametrize(("left", "security"), list(enumerate([1, 1, 2, 2, 2, 3, 3, 3])))
def test_every_pairing_of_the_liaisons_tokens_and_fate(left, security, rating):
    spends = [min(max(7 - left - earlier, 0), 3) for earlier in (0, 3, 6)]

    red = ended(spends, "worker", rating).players[0]

    assert (red.tokens, red.security, red.outcome) == (left, security, OUTCOMES[security][rating - 1])


def refusal(table, move, seat=None):
    before = table.game
    with pytest.raises(CompanionError) as caught:
        table.post(move, seat)
    assert table.game == before
    return caught.value.code


@pytest.mark.parametrize(
    ("settings", "casts"),
    [
        ({"liaison": 2}, [(1, 3, 4), (3, 4, 1), (4, 1, 3)]),
        ({"order": [4, 3, 2]}, [(4, 3, 2), (3, 2, 4), (2, 4, 3)]),
    ],
)
def test_roles_rotate(table, settings, casts):
    start(table, **settings)
    for cast in casts:
        assert table.game["worker"] == cast[0]
        assert [table.view(seat)["you"]["role"] for seat in cast] == ["worker", "alien", "audience"]
        play_until(table, "suggest")
        step(table)

    assert table.game["worker"] is None
    for drawn, seat in enumerate([*(cast[0] for cast in casts), settings.get("liaison", 1)], 1):
        assert player(table, seat)["outcome"] is None
        step(table)
        assert player(table, seat)["outcome"]
        assert len(details(table)["endings"]) == drawn
    assert table.game["phase"] == "over"
    assert sorted(each["fate_rating"] for each in table.game["players"]) == [1, 2, 2, 3]


@pytest.mark.parametrize("settings", [{"liaison": 5}, {"order": [1, 2, 3]}, {"order": [2, 2, 3]}])
def test_the_cast_must_be_those_seated(table, settings):
    with pytest.raises(Refusal) as caught:
        start(table, **settings)
    assert caught.value.code == "no-setup"


def test_the_liaison_moves_on_a_seat_each_game(table):
    start(table, liaison=4, order=[3, 2, 1])
    play_until(table, "over")
    table.press("doubler", seconds=1.6)

    assert details(table)["order"] == [2, 3, 4, 1]


def test_the_liaison_has_only_seven_tokens(table):
    start(table)
    while player(table, 1)["tokens"]:
        step(table, spend=True)
    play_until(table, "defend")

    assert table.view(1)["moves"] == [{"do": "defend", "seat": 1, "spend": False}]
    assert refusal(table, {"do": "defend", "seat": 1, "spend": True}, 1) == "no-token"


def test_the_audiences_token_follows_the_scene(table):
    to_worker, to_alien = ({"do": "applaud", "seat": 4, "to": to} for to in ("worker", "alien"))
    start(table)
    step(table)
    assert refusal(table, to_alien, 4) == "wrong-phase"
    step(table)
    assert table.view(4)["moves"] == [to_alien]
    assert refusal(table, to_worker, 4) == "wrong-phase"
    step(table)
    assert table.view(4)["moves"] == [to_worker, to_alien]
    step(table)
    assert table.view(4)["moves"] == []

    play_until(table, "suggest")
    prompt = table.view()["prompt"]
    table.post(to_worker, 4)
    assert (player(table, 2)["tokens"], table.view()["prompt"]) == (1, prompt)
    assert refusal(table, to_alien, 4) == "no-token"


def test_an_unused_token_does_not_carry_over(table):
    start(table)
    play_until(table, "suggest")
    step(table)
    play_until(table, "suggest")

    assert refusal(table, {"do": "applaud", "seat": 4, "to": "worker"}, 4) == "not-your-turn"


def test_moves_out_of_place_are_refused(table):
    start(table)

    assert refusal(table, {"do": "draw", "seat": 3, "pile": "job"}, 3) == "not-your-turn"
    assert refusal(table, {"do": "draw", "seat": 1, "pile": "fate"}, 1) == "wrong-phase"
    assert refusal(table, {"do": "suggest", "seat": 3, "text": "Early"}, 3) == "wrong-phase"
    assert refusal(table, {"do": "show", "seat": 3}, 3) == "wrong-phase"
    assert refusal(table, {"do": "deal", "card": "job-boss"}) == "forbidden"
    assert refusal(table, {"do": "keep", "seat": 3, "text": "Mine"}, 3) == "forbidden"
    step(table)
    assert refusal(table, {"do": "invent", "seat": 4}, 4) == "wrong-phase"


def dealt(table, prefix):
    return [line["card"] for line in table.record if line["do"] == "deal" and line["card"].startswith(prefix)]


def test_no_card_comes_twice(table):
    start(table)
    play_until(table, "over")

    assert len(set(dealt(table, ""))) == 9 + 9 + 4


def test_a_short_pile_is_reshuffled_only_when_it_runs_out(table):
    rows = [
        *(f"job,J{n},Topic," for n in range(4)),
        "schema,S0,View,",
        *(f"fate,F{n},Doom,2" for n in range(4)),
    ]
    upload(table, "short", "\n".join(["type,id,text,rating", *rows]))
    start(table, deck="short")
    play_until(table, "over")

    jobs = dealt(table, "J")
    assert sorted(jobs[:4]) == sorted(jobs[4:8]) == ["J0", "J1", "J2", "J3"]
    assert dealt(table, "S") == ["S0"] * 9


def test_the_audience_may_choose_or_invent_the_schema(table):
    soup = {"do": "choose", "seat": 4, "card": "schema-soup"}
    start(table, schemas="audience")
    step(table)
    assert table.view(3)["moves"] == []
    table.post(soup, 4)
    assert details(table)["review"]["scene"]["schema"]["name"] == "Soup or Not Yet Soup"

    play_until(table, "schema")
    assert soup not in table.view(4)["moves"]
    assert refusal(table, soup, 4) == "not-in-deck"
    assert refusal(table, soup | {"card": "job-boss"}, 4) == "unknown-card"
    assert refusal(table, {"do": "invent", "seat": 4, "text": "x" * 301}, 4) == "too-long"
    table.post({"do": "invent", "seat": 4, "text": " Hats are lies "}, 4)
    assert details(table)["review"]["scene"]["schema"]["text"] == "Hats are lies"


def test_each_workers_ending_is_told_by_their_alien_and_its_suggestion_is_shown_once(table):
    start(table)
    play_until(table, "over")
    assert [(each["seat"], each["teller"]) for each in details(table)["endings"]] == [
        (2, 3),
        (3, 4),
        (4, 2),
        (1, None),
    ]
    table.post({"do": "show", "seat": 3}, 3)
    assert refusal(table, {"do": "show", "seat": 3}, 3) == "wrong-phase"
    assert refusal(table, {"do": "show", "seat": 1}, 1) == "not-your-turn"
    assert refusal(table, {"do": "applaud", "seat": 3, "to": "alien"}, 3) == "wrong-phase"


def test_a_record_deals_a_card_exactly_when_one_is_asked_for(table):
    start(table)
    state = table.table.lifecycle.match.state
    with pytest.raises(Refusal, match="No card has been asked for"):
        GAME.apply(state, m.Deal("job-boss"))
    with pytest.raises(Refusal, match="Add the line that deals it"):
        GAME.apply(GAME.apply(state, m.Draw(2, "job")), m.Draw(3, "schema"))


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"jobs": ()}, "needs a Job, a Schema and four Fates"),
        ({"schemas": ()}, "needs a Job, a Schema and four Fates"),
        ({"fates": (Fate("F", "", "Doom", 1),)}, "needs a Job, a Schema and four Fates"),
        ({"jobs": (Card("J", "", "Job"),) * 2}, "same id"),
    ],
)
def test_a_record_with_an_impossible_deck_is_refused(table, change, says):
    start(table)
    header = table.table.lifecycle.match.timeline.header
    with pytest.raises(Refusal, match=says):
        GAME.begin(replace(header, deck=replace(header.deck, **change)))
