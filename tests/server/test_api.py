"""The documented routes."""

import json

import pytest
from msgspec.structs import replace

from companion.cli.games import GAMES
from companion.records import lines
from companion.server.auth import GUESSES, Auth, TooManyGuesses, Unauthorised
from tests.support.processing import run_until, sit_and_begin

SHEET = "type,id,name,hipsters,cows,spaces,printed,mark,vp,mad,tags\n" + "".join(
    [f"lot,L{number},Lot,1,1,4,,,,,8A4CB51{number}\n" for number in range(6)]
    + [f"agenda,A{number},Agenda,,,,,,probe cows,free cows,\n" for number in range(12)]
)


def refusal(answer):
    assert answer.json["error"]["message"].endswith(".")
    return answer.status_code, answer.json["error"]["code"]


def move(table, move, seat=None, **more):
    return table.call("POST", "/api/moves", {"move": move, **more}, seat)


@pytest.fixture
def voting(table):
    sit_and_begin(table)
    run_until(table, lambda state: state.phase == "vote", holding=False)
    return table


def test_every_api_route_needs_the_code_or_a_token(table):
    client = table.app.test_client()
    for rule in table.app.url_map.iter_rules():
        for method in rule.methods if rule.rule.startswith("/api/") else ():
            assert client.open(rule.rule, method=method).status_code == 401
    assert refusal(table.call("GET", "/api/view", secret="WRONG")) == (401, "unauthorised")
    assert table.call("GET", "/api/view", secret="testcode").status_code == 200


def test_another_website_gets_no_permission_and_pages_run_only_their_own_scripts(table):
    asked = {"Origin": "http://elsewhere.test", "Access-Control-Request-Headers": "authorization"}
    for answer in (table.app.test_client().options("/api/moves", headers=asked), table.call("GET", "/")):
        assert not [name for name in answer.headers.keys() if name.startswith("Access-Control")]  # noqa: SIM118
        assert answer.headers["Content-Security-Policy"].startswith("default-src 'self';")
        assert "Set-Cookie" not in answer.headers


def test_a_guesser_is_stopped_and_locks_nobody_else_out(table):
    table.join(1)
    now = [0]
    auth = Auth(table.table.screens, lambda: now[0])
    auth.admit("Bearer TESTCODE", "phone", "table.test")
    for guess in range(GUESSES):
        with pytest.raises(Unauthorised):
            auth.admit(f"Bearer GUESS{guess}", "phone", "rebound.test")

    with pytest.raises(TooManyGuesses):
        auth.admit("Bearer TESTCODE", "phone", "rebound.test")
    assert auth.admit("Bearer TESTCODE", "phone", "table.test").seat is None
    assert auth.admit("Bearer TESTCODE", "latecomer", "table.test").seat is None
    assert auth.admit(f"Bearer {table.tokens[1]}", "phone", "rebound.test").seat == 1
    now[0] = 61
    assert auth.admit("Bearer TESTCODE", "phone", "rebound.test").seat is None


def test_renewing_the_code_signs_out_the_old_one_and_keeps_the_seats(server):
    server.join(1)
    code = server.ok("POST", "/api/table/code")["code"]
    assert server.call("GET", "/api/view").status == 401
    assert "code has changed" in server.view(1)["table"]["notice"]["text"]
    server.stop()
    server.start()
    assert server.code == code


def test_a_seat_that_has_a_phone_gives_no_token(table):
    assert table.call("POST", "/api/seats", {"seat": 2, "name": "Blue"}).json["token"]
    again = table.call("POST", "/api/seats", {"seat": 2})
    assert (again.status_code, "token" in again.json) == (202, False)
    assert refusal(table.call("POST", "/api/seats", {"seat": 2, "bot": True})) == (409, "seat-taken")


def test_seats_are_freed_only_between_games(voting):
    assert refusal(voting.call("DELETE", "/api/seats/2")) == (409, "in-progress")
    voting.call("DELETE", "/api/games/live")
    assert voting.call("DELETE", "/api/seats/2").status_code == 200
    assert voting.call("GET", "/api/view", seat=2).status_code == 401


def test_an_uploaded_sheet_can_be_played_by_its_tags(table):
    assert table.call("PUT", "/api/decks/mine", SHEET.encode()).status_code == 200
    table.join(1, 2, 3)
    table.call("POST", "/api/games", {"game": "processing", "deck": "mine"})
    table.scan("8A4CB512")
    assert table.game["belt"][0]["card"] == "L2"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"deck": "nowhere"}, (409, "no-deck")),
        ({"deck": "mine", "mini_races": "extra-card"}, (409, "short-deck")),
        ({"deck": "my-box", "lots": "dealt"}, (409, "short-deck")),
        ({"agendas": "dealt"}, (409, "no-phone")),
        ({"mini_races": "six-player"}, (409, "no-setup")),
        ({"overseer": 6}, (409, "no-setup")),
        ({"rules": "house"}, (400, "malformed")),
        ({"mad_tye": "all"}, (400, "malformed")),
        ({"deck": {"lots": []}}, (400, "malformed")),
        ({"game": "chess"}, (400, "malformed")),
        ({"abandon": False}, (409, "in-progress")),
    ],
)
def test_starts_that_are_refused_leave_the_game_in_progress_alone(table, settings, expected):
    table.call("PUT", "/api/decks/mine", SHEET.encode())
    table.press("seat4-free")
    sit_and_begin(table)
    before = table.view()
    answer = table.call("POST", "/api/games", {"game": "processing", "abandon": True, **settings})
    assert refusal(answer) == expected
    assert table.view() == before


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"\xff\xfe",
        b'{"move": ' + b"[" * 30_000 + b"]" * 30_000 + b"}",
        b'{"move": {"do": "flip", "card": "\\ud800"}}',
        {},
        {"move": {"do": "dance"}},
        {"move": {"do": "vote", "seat": "1", "lot": "L01", "fate": "free"}},
        {"move": {"do": "vote", "seat": True, "lot": "L01", "fate": "free"}},
        {"move": {"do": "vote", "seat": 1, "lot": "L01", "fate": "eat"}},
        {"move": {"do": "vote", "seat": 1, "lot": "L01", "fate": "free", "double": True}},
        {"move": {"do": "undo"}, "id": 7},
    ],
    ids=lambda body: str(body)[:40],
)
def test_a_malformed_move_changes_nothing(voting, body):
    before = voting.view()
    assert refusal(voting.call("POST", "/api/moves", body, 1)) == (400, "malformed")
    assert voting.view() == before


@pytest.mark.parametrize(
    ("path", "body", "start"),
    [
        ("moves", b"{", "Anfrage: kein JSON-Objekt"),
        ("moves", {"move": {"do": "dance"}}, "Zug: nicht lesbar"),
        ("nowhere", {}, "Der Tisch kennt diese Anfrage nicht (HTTP 404)."),
    ],
)
def test_a_bad_request_is_explained_in_the_callers_language(voting, path, body, start):
    assert voting.call("POST", f"/api/{path}?lang=de", body, 1).json["error"]["message"].startswith(start)


def test_an_oversized_move_is_refused(voting):
    assert refusal(voting.call("POST", "/api/moves", b" " * 100_000)) == (413, "too-large")


def test_who_may_make_a_seats_moves(voting):
    vote, hold = voting.view(1)["moves"][0], {"do": "hold", "seat": 1, "card": "A01"}
    for made, by in ((vote, 2), (hold, 2), (hold, None), ({**hold, "do": "deal"}, 1)):
        assert refusal(move(voting, made, by)) == (403, "forbidden")
    own = {"do": "describe-own", "seat": 1, "agenda": {"id": "A01"}}
    for secret in (own, *({**hold, "do": do} for do in ("pick", "draft", "release"))):
        assert refusal(move(voting, secret)) == (403, "forbidden")
    assert refusal(move(voting, {**vote, "seat": 2}, 2)) == (409, "not-your-turn")
    assert move(voting, vote).status_code == 200
    assert voting.notice == "A screen made Red's move for them."


def test_a_repeated_id_changes_nothing_even_after_an_undo_and_a_restart(voting):
    vote, prompt = voting.view(1)["moves"][0], voting.view()["prompt"]
    first = move(voting, vote, 1, id="once", prompt=prompt)
    move(voting, {"do": "undo"}, 2, id="once")
    voting.restart()
    again = move(voting, vote, 1, id="once", prompt=prompt)
    assert (again.status_code, again.json) == (200, first.json)
    assert voting.game["turn"] == 1


def test_an_undo_changes_the_prompt_and_holds_and_picks_do_not(voting):
    vote, prompt = voting.view(1)["moves"][0], voting.view()["prompt"]
    move(voting, {"do": "hold", "seat": 2, "card": "A01"}, 2)
    assert move(voting, vote, 1, prompt=prompt).status_code == 200
    move(voting, {"do": "undo"})
    assert refusal(move(voting, vote, 1, prompt=prompt)) == (409, "stale")

    move(voting, {"do": "hold", "seat": 1, "card": "A02"}, 1)
    run_until(voting, lambda state: state.phase == "pick", holding=False)
    prompt = voting.view()["prompt"]
    for seat in (1, 2):
        assert move(voting, voting.view(seat)["moves"][0], seat, prompt=prompt).status_code == 200


def test_revisions_keep_rising_across_a_restart(voting):
    before = voting.view(1)["revision"]
    voting.restart()
    assert voting.view(1)["revision"] > before


def test_a_record_is_given_only_once_the_game_is_over_and_makes_it_final(voting):
    assert refusal(voting.call("GET", "/api/games/1/record")) == (409, "not-over")
    assert refusal(voting.call("GET", "/api/games/2/record")) == (404, "not-found")
    run_until(voting, lambda state: state.phase == "over")
    assert refusal(move(voting, {"do": "undo"})) == (409, "confirm")
    move(voting, {"do": "undo", "confirm": True})
    assert voting.call("GET", "/api/games").json["games"][0]["result"] is None
    move(voting, {"do": "redo"})

    record = voting.call("GET", "/api/games/1/record").data
    assert refusal(move(voting, {"do": "undo", "confirm": True})) == (409, "exported")
    voting.restart()

    assert json.loads(record.splitlines()[0])["format"] == 2
    replayed, live = lines.replay(GAMES, record)[0].state, voting.table.lifecycle.match.state
    # A record leaves out the reader's codes, and which of the owner's decks it was played with.
    assert replace(replayed, box=live.box, scanned=live.scanned) == live
    assert replayed.box.header.deck == live.box.header.deck
    assert refusal(move(voting, {"do": "undo", "confirm": True})) == (409, "exported")
    assert not voting.view()["table"]["can_undo"]
    voting.begin()
    assert [each["id"] for each in voting.call("GET", "/api/games").json["games"]] == [2, 1]


def test_a_real_device_has_no_simulator_routes(table):
    assert table.call("GET", "/api/simulator/leds").status_code == 404
    assert table.call("PUT", "/api/simulator/buttons/undo", {"down": True}).status_code == 404
    assert table.call("POST", "/api/simulator/reader", b"L01\r").status_code == 404


def test_a_stream_carries_the_whole_view_now_and_after_each_change_that_the_caller_can_see(server):
    server.join(1, 2, 3)
    server.begin()
    connection = server.connect()
    connection.request("GET", "/api/events", headers={"Authorization": f"Bearer {server.tokens[2]}"})
    with connection.getresponse() as stream:
        events = (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
        first = next(events)
        assert first == server.view(2)
        server.move({"do": "hold", "seat": 1, "card": "A01"}, 1)
        server.move({"do": "flip", "card": "L01"})
        second = next(events)
    connection.close()
    assert (second["revision"], len(second["game"]["belt"])) == (first["revision"] + 1, 1)


def test_a_six_player_view_stays_small(table):
    sit_and_begin(table, seats=(1, 2, 3, 4, 5, 6), deck="starter", lots="dealt", agendas="dealt")
    sizes = []
    run_until(
        table,
        lambda state: sizes.extend(len(table.view_bytes(seat)) for seat in table.tokens) or state.finals,
    )
    assert max(sizes) < 6000


def test_a_seat_on_a_borrowed_phone_opens_only_with_its_pin_which_cannot_be_guessed_at_speed(table):
    table.join(1)
    token = table.call("POST", "/api/seats", {"seat": 2, "pin": "4821"}).json["token"]
    assert table.call("GET", "/api/view", secret=token).status_code == 401
    assert table.call("GET", "/api/view", secret=f"{token}.4821").json["you"]["seat"] == 2

    guesses = [
        table.call("GET", "/api/view", secret=f"{token}.{pin}").status_code for pin in range(4811, 4822)
    ]

    assert guesses == [401] * GUESSES + [429]
    assert table.call("GET", "/api/view", seat=1).status_code == 200
