import socket
import struct

from companion.server.listener import MOST_BODY_BYTES
from tests.stress.served import UPGRADE


def test_odd_requests_get_their_answers_and_log_no_fault(server):
    def status(start, headers="", body=""):
        request = f"{start}\r\nAuthorization: {server.authorization()}\r\n{headers}\r\n{body}"
        with server.dial(request.encode()) as link:
            return int(link.recv(12, socket.MSG_WAITALL).split()[1])

    chunked = "Transfer-Encoding: chunked\r\n"
    assert status("POST /api/seats HTTP/1.1", chunked, '4\r\n{"se\r\n6\r\nat":1}\r\n0\r\n\r\n') == 200
    form = "Content-Type: multipart/form-data\r\nContent-Length: 10\r\n"
    assert status("POST /api/seats HTTP/1.1", form, '{"seat":2}') == 200
    assert status("POST /api/moves HTTP/1.1", f"Content-Length: {MOST_BODY_BYTES + 1}\r\n") == 413
    assert status("POST /api/moves HTTP/1.1", "Content-Length: many\r\n") == 400
    assert status("GET /api/events HTTP/1.0") == status("HEAD /api/view HTTP/1.1") == 200
    for host in ("table.test:", "table.test:http", "[::1]:80", "[::1]"):
        assert status("GET /api/lobby HTTP/1.1", f"Host: {host}\r\n") == 200
    assert status("GET /api/lobby HTTP/1.1", "Host: a b\r\n") == 400
    assert status(f"GET /api/view?{'a=1&' * 2000} HTTP/1.1") in (200, 400)
    assert status("GET /api/socket HTTP/1.1", "Cookie: é\r\n") == 426
    assert status("POST /api/socket HTTP/1.1") in (404, 405)
    assert status("nonsense") == 400


def test_callers_who_hang_up_at_once_log_no_fault(server):
    key = f"Authorization: {server.authorization()}\r\n\r\n"
    requests = [
        UPGRADE,
        *(f"GET /api/{path} HTTP/1.1\r\n{key}".encode() for path in ("events", "view", "lobby")),
    ]
    for number, request in enumerate(requests * 25):
        with server.dial(request) as link:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", number % 3 == 0, 0))
    assert server.ok("GET", "/api/lobby")
    server.stop()


def test_a_view_and_a_refusal_carry_the_same_headers_as_any_other_answer(server):
    def headers(path, secret=None):
        connection = server.connect()
        connection.request("GET", path, headers={"Authorization": server.authorization(secret)})
        with connection.getresponse() as response:
            found = {name: value for name, value in response.getheaders() if name != "Content-Length"}
        connection.close()
        return found

    assert headers("/api/view") == headers("/api/events", "WRONG") == headers("/api/lobby")
