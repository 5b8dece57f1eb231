import json
import random
import sys
from contextlib import ExitStack, closing, suppress

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from companion.server.auth import GUESSES
from companion.server.streams import MOST_ADRIFT
from tests.stress import playing
from tests.stress.served import PATIENCE, UPGRADE, Phone, Served, wait_until

_HASTY = """
import sys
from companion.cli.main import main
from companion.server import streams
streams.HEARTBEAT_SECONDS, streams.ADRIFT_SECONDS = 0.05, 2
main(sys.argv[sys.argv.index("serve"):])
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("table")) as server:
        server.start([sys.executable, "-c", _HASTY])
        server.join(1, 2, 3)
        yield server
    server.expect_no_faults()


@pytest.fixture
def phone(running):
    """Opens a seat's socket, in a new game where Red is to vote."""
    running.begin(rules="intro", lots="dealt", agendas="dealt", overseer=1, abandon=True)
    with ExitStack() as stack:
        yield lambda seat=1, **more: stack.enter_context(closing(Phone(running, seat, **more)))


def frame(link):
    return json.loads(link.recv(PATIENCE))


def closed_with(link):
    """The code, which must come before any frame does."""
    with pytest.raises(ConnectionClosed):
        link.recv(PATIENCE)
    return link.close_code


def test_whole_views_come_now_and_after_each_change_and_then_the_answer(running, phone):
    with running.open_socket() as link:
        link.send(json.dumps({"key": running.tokens[1]}))
        first = frame(link)
        assert first == {"view": running.view(1)}
        link.send(json.dumps({"move": first["view"]["moves"][0], "id": "one"}))
        assert [frame(link), frame(link)] == [{"view": running.view(1)}, {"id": "one", "status": 200}]
        link.send(json.dumps({"move": {"do": "undo"}}))
        assert frame(link) == {"view": running.view(1)}
        with pytest.raises(TimeoutError):
            link.recv(0.2)


def test_a_lean_socket_gets_heartbeats(running):
    with running.open_socket() as link:
        link.send(json.dumps({"key": running.code, "lean": True}))
        assert [frame(link), frame(link)] == [{"view": running.view()}, {}]


def test_changes_add_up_to_each_callers_own_view_through_a_whole_game(running, phone):
    phones = {seat: phone(seat) for seat in (None, 1, 2, 3)}
    rng = random.Random(1)
    playing.begin(running)
    while move := playing.choose(running, rng):
        assert phones[move["seat"]].move(move)["status"] == 200
        for seat, each in phones.items():
            view = running.view(seat)
            wait_until(lambda each=each, view=view: each.view["revision"] == view["revision"])
            assert each.view == view


def test_a_refusal_is_the_one_that_http_gives(running, phone):
    blue, vote = phone(2), running.view(1)["moves"][0]
    for move, more in ((vote, {}), (vote | {"seat": 2}, {"prompt": "old"}), ({"do": "dance"}, {"what": 1})):
        posted = running.move(move, 2, **more)
        assert blue.move(move, id="x", **more) == {"id": "x", "status": posted.status, **posted.json}


def test_an_id_counts_once_whichever_way_it_comes(running, phone):
    red, vote = phone(), running.view(1)["moves"][0]
    assert red.move(vote, id="once")["status"] == 200
    after = running.view()
    assert red.move(vote, id="once")["status"] == running.move(vote, 1, id="once").status == 200
    assert running.view() == after


def test_moves_sent_ahead_of_their_answers_are_all_made_in_order(running, phone):
    red = phone()
    moves = [red.view["moves"][0], *[{"do": "undo"}, {"do": "redo"}] * 50]
    for number, move in enumerate(moves):
        red.link.send(json.dumps({"move": move, "id": str(number)}))
    assert [red.answer() for _ in moves] == [{"id": str(each), "status": 200} for each in range(len(moves))]


def test_a_move_may_come_in_fragments(phone):
    red = phone()
    text = json.dumps({"move": red.view["moves"][0], "id": "parts"})
    red.link.send([text[:9], text[9:]])
    assert red.answer() == {"id": "parts", "status": 200}


def test_a_malformed_frame_gets_an_error_and_the_socket_goes_on(running, phone):
    red, before = phone(), running.view()
    for text in ("", "[]", "{", "[" * 30_000, '{"move": {"do": "undo"}, "id": 7}', '{"key": "again"}'):
        red.link.send(text)
        answer = red.answer()
        assert (answer["id"], answer["status"], answer["error"]["code"]) == (None, 400, "malformed")
    assert running.view() == before
    assert red.move(red.view["moves"][0])["status"] == 200


@pytest.mark.parametrize(
    ("message", "code"), [(" " * 64_001, 1009), ([" " * 40_000] * 2, 1009), (b"{}", 1003)]
)
def test_an_oversized_or_binary_frame_closes_only_its_own_socket(phone, message, code):
    red, other = phone(), phone()
    with suppress(ConnectionClosed):
        other.link.send(message)
    wait_until(lambda: not other.live)
    assert other.link.close_code == code
    assert red.move(red.view["moves"][0])["status"] == 200


@pytest.mark.parametrize(
    ("first", "code"),
    [({"key": "f" * 40}, 4401), ({"key": ""}, 4401), ({"key": 7}, 4400), ({"move": {}}, 4400)],
)
def test_a_socket_with_no_good_key_is_closed_unseeing(running, first, code):
    with running.open_socket() as link:
        link.send(json.dumps(first))
        assert closed_with(link) == code


def test_sockets_that_show_no_key_make_way_and_are_closed(running, phone):
    with ExitStack() as stack:
        silent = [stack.enter_context(running.dial(UPGRADE)) for _ in range(MOST_ADRIFT + 20)]
        assert phone().move(running.view(1)["moves"][0])["status"] == 200
        for link in (silent[0], silent[-1]):
            with link.makefile("rb") as answer:
                assert answer.read().endswith(b"\r\n\r\n")


def test_another_website_cannot_open_a_socket(running):
    with pytest.raises(InvalidStatus, match="403"), running.open_socket(origin="http://elsewhere.test"):
        pass
    with running.open_socket(origin=f"http://127.0.0.1:{running.port}"):
        pass
    assert running.call("GET", "/api/socket").status == 426


def test_guesses_by_socket_and_by_http_count_together_and_one_socket_has_one_guess(server):
    for guess in range(GUESSES - 1):
        assert server.call("GET", "/api/events", secret=f"GUESS{guess}").status == 401
    for keys, code in ((["WRONG", server.code], 4401), ([server.code], 4429)):
        with server.open_socket() as link:
            with suppress(ConnectionClosed):
                for key in keys:
                    link.send(json.dumps({"key": key}))
            assert closed_with(link) == code


def test_a_phone_that_is_signed_out_loses_its_socket(server):
    server.join(1)
    with closing(Phone(server, 1)) as red:
        server.ok("DELETE", "/api/seats/1")
        wait_until(lambda: not red.live)
        assert red.view["you"]["seat"] == 1
