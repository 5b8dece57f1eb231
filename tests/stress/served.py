"""A real `companion serve` on the loopback address, in a scratch folder, and a client for it."""

import compileall
import copy
import http.client
import json
import queue
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Origin

import companion

HOST = "127.0.0.1"
CODE = "RIGTABLE"
PATIENCE = 30
GONE = (OSError, http.client.HTTPException)

UPGRADE = (
    b"GET /api/socket HTTP/1.1\r\nHost: table.test\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)

T = TypeVar("T")
Json = dict[str, Any]
Figures = dict[str, object]


class Failure(AssertionError):
    """The table broke a promise."""


def expect(holds: object, complaint: str) -> None:
    if not holds:
        raise Failure(complaint)


def wait_until(condition: Callable[[], T | None], what: str = "a condition") -> T:
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        expect(time.monotonic() < deadline, f"Gave up waiting for {what}.")
        time.sleep(0.005)
    return result


def report(run: Callable[[Path], Mapping[str, object]]) -> None:
    # The tables write no bytecode, and would otherwise compile the program at every start.
    compileall.compile_dir(Path(companion.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory(prefix="rig-") as scratch:
        for name, figure in run(Path(scratch)).items():
            print(f"{name}: {figure}")


class Answer(NamedTuple):
    status: int
    body: bytes

    @property
    def json(self) -> Json:
        fields: Json = json.loads(self.body)
        return fields


class Served:
    """`secret` is a seat's token. Without one, calls are made with the table code."""

    def __init__(self, folder: Path, config: str = f'table_code = "{CODE}"') -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.data = folder / "data"
        self.tokens: dict[int, str] = {}
        self.printed = ""
        self.code = ""
        self.port = 0
        self._config = folder / "config.toml"
        self._config.write_text(config)
        self._running: tuple[subprocess.Popen[str], threading.Thread] | None = None

    def __enter__(self) -> "Served":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def process(self) -> "subprocess.Popen[str]":
        assert self._running
        return self._running[0]

    @property
    def program(self) -> list[str]:
        return ["-m", "companion"]

    def launch(self, under: Sequence[str] = (), port: int = 0) -> None:
        """`under` is a command that becomes the server, such as prlimit."""
        command = [*under, sys.executable, "-B", *self.program, "serve", "--simulate", "--host", HOST]
        command += ["--port", str(port), "--data", str(self.data), "--config", str(self._config)]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.port = 0
        self._running = process, threading.Thread(target=self._listen, args=(process,), daemon=True)
        self._running[1].start()

    def start(self, under: Sequence[str] = (), port: int = 0) -> None:
        self.launch(under, port)
        wait_until(lambda: self.port or self.process.poll() is not None, "the table to start")
        if not self.port:
            self.kill()
            raise Failure(f"The table did not start:\n{self.printed}")

    def kill(self) -> None:
        if self._running:
            self.process.kill()
            self.process.wait()
            self._running[1].join()

    def stop(self) -> None:
        self.process.terminate()
        expect(self.process.wait(PATIENCE) == 0, f"The table did not stop cleanly:\n{self.printed}")
        self.kill()

    def expect_no_faults(self) -> None:
        expect("Traceback" not in self.printed, f"The table logged a fault:\n{self.printed}")

    def status(self, name: str) -> int:
        """A figure from /proc, such as VmRSS in kB."""
        found = re.search(rf"{name}:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())
        assert found
        return int(found[1])

    def open_files(self) -> int:
        return len(list(Path(f"/proc/{self.process.pid}/fd").iterdir()))

    def token(self, seat: int | None) -> str | None:
        return self.tokens[seat] if seat else None

    def authorization(self, secret: str | None = None) -> str:
        return f"Bearer {secret or self.code}"

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(HOST, self.port, timeout=PATIENCE)

    def call(self, method: str, path: str, body: object = None, secret: str | None = None) -> Answer:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        with closing(self.connect()) as connection:
            connection.request(method, path, data, {"Authorization": self.authorization(secret)})
            response = connection.getresponse()
            return Answer(response.status, response.read())

    def ok(self, method: str, path: str, body: object = None, secret: str | None = None) -> Json:
        answer = self.call(method, path, body, secret)
        expect(answer.status == 200, f"{method} {path} gave {answer.status}: {answer.body!r}")
        return answer.json

    def view(self, seat: int | None = None) -> Json:
        return self.ok("GET", "/api/view", secret=self.token(seat))

    def notice(self) -> str:
        return str((self.view()["table"]["notice"] or {"text": ""})["text"])

    def join(self, *seats: int) -> None:
        for seat in seats:
            self.tokens[seat] = self.ok("POST", "/api/seats", {"seat": seat})["token"]

    def begin(self, **settings: object) -> int:
        return int(self.ok("POST", "/api/games", {"game": "processing", **settings})["id"])

    def move(self, move: Json, seat: int | None = None, **more: object) -> Answer:
        return self.call("POST", "/api/moves", {"move": move, **more}, self.token(seat))

    def down(self, button: str) -> None:
        self.ok("PUT", f"/api/simulator/buttons/{button}", {"down": True})
        time.sleep(0.01)

    def up(self, button: str) -> None:
        self.ok("PUT", f"/api/simulator/buttons/{button}", {"down": False})
        time.sleep(0.04)

    def press(self, button: str, seconds: float = 0) -> None:
        self.down(button)
        time.sleep(seconds)
        self.up(button)

    def scan(self, tag: str) -> None:
        self.ok("POST", "/api/simulator/reader", f"{tag}\r".encode())

    def leds(self) -> dict[str, list[str]]:
        """Each segment's pixels, as "#rrggbb"."""
        strip = self.ok("GET", "/api/simulator/leds")
        return {
            name: strip["pixels"][first : first + count] for name, (first, count) in strip["segments"].items()
        }

    def dial(self, sent: bytes) -> socket.socket:
        link = socket.create_connection((HOST, self.port), timeout=PATIENCE)
        link.sendall(sent)
        return link

    def abandon_stream(self, seat: int | None = None) -> socket.socket:
        """Asks for events, and never reads them."""
        credential = self.authorization(self.token(seat))
        link = self.dial(f"GET /api/events HTTP/1.1\r\nAuthorization: {credential}\r\n\r\n".encode())
        link.recv(1, socket.MSG_PEEK)
        return link

    def abandon_socket(self, seat: int | None = None) -> socket.socket:
        """Opens a socket, shows the key, and reads no further than the start of the first view."""
        link = self.dial(UPGRADE)
        answer = b""
        while not answer.endswith(b"\r\n\r\n"):
            answer += link.recv(4096)
        greeting = json.dumps({"key": self.token(seat) or self.code}).encode()
        link.sendall(Frame(Opcode.TEXT, greeting).serialize(mask=True))
        link.recv(1, socket.MSG_PEEK)
        return link

    def open_socket(self, origin: Origin | None = None) -> ClientConnection:
        address = f"ws://{HOST}:{self.port}/api/socket"
        return connect(address, proxy=None, open_timeout=PATIENCE, ping_interval=None, origin=origin)

    def _listen(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdout
        with process.stdout as lines:
            for line in lines:
                self.printed += line
                if found := re.search(r":(\d+)/\?code=(\w+)", line):
                    self.code, self.port = found[2], int(found[1])


class Screen:
    """Reads one stream, and never reconnects."""

    def __init__(self, table: Served, seat: int | None = None) -> None:
        self.seat = seat
        self.latest = b"{}"
        self.arrived = 0.0
        self.replaced = False
        self._link = table.abandon_stream(seat)
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()
        wait_until(lambda: self.arrived, "a screen's first view")

    @property
    def view(self) -> Json:
        view: Json = json.loads(self.latest)
        return view

    @property
    def live(self) -> bool:
        return self._thread.is_alive()

    def close(self) -> None:
        with suppress(OSError):
            self._link.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._link.close()

    def _read(self) -> None:
        with suppress(*GONE), http.client.HTTPResponse(self._link) as response:
            response.begin()
            for line in response:
                self.replaced |= line == b"event: replaced\n"
                if line.startswith(b"data: ") and line.endswith(b"\n") and not self.replaced:
                    self.latest, self.arrived = line[6:], time.monotonic()


def changed(view: Json, changes: list[list[Any]]) -> Json:
    """What a page does with a frame of changes."""
    view = copy.deepcopy(view)
    for (*path, name), *value in changes:
        holder = reduce(getitem, path, view)
        if value:
            holder[name] = value[0]
        else:
            del holder[name]
    return view


class Phone:
    """Follows one socket and makes moves over it, as a page does. It never reconnects."""

    def __init__(self, table: Served, seat: int | None = None, lean: bool = True) -> None:
        self.seat = seat
        self.view: Json = {}
        self._answers: queue.SimpleQueue[Json] = queue.SimpleQueue()
        self._leaving = ExitStack()
        self.link = self._leaving.enter_context(table.open_socket())
        self.link.send(json.dumps({"key": table.token(seat) or table.code, "lean": lean}))
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()
        wait_until(lambda: self.view, "a phone's first view")

    @property
    def live(self) -> bool:
        return self._thread.is_alive()

    @property
    def replaced(self) -> bool:
        return self.link.close_code == 4409

    def answer(self) -> Json:
        return self._answers.get(timeout=PATIENCE)

    def move(self, move: Json, **more: object) -> Json:
        self.link.send(json.dumps({"move": move, "id": uuid.uuid4().hex, **more}))
        return self.answer()

    def close(self) -> None:
        self._leaving.close()
        self._thread.join()

    def _read(self) -> None:
        with suppress(ConnectionClosed):
            for frame in map(json.loads, self.link):
                if "view" in frame:
                    self.view = frame["view"]
                elif "changes" in frame:
                    self.view = changed(self.view, frame["changes"])
                elif frame:
                    self._answers.put(frame)


@contextmanager
def traced(table: Served, output: Path, *options: str) -> Iterator[None]:
    """Runs strace on the table's process."""
    pid = table.process.pid
    tracer = subprocess.Popen(["strace", "-fqq", "-o", str(output), *options, "-p", str(pid)])

    def attached() -> bool:
        expect(tracer.poll() is None, "strace could not attach. Run as root, or allow ptrace.")
        threads = Path(f"/proc/{pid}/task").glob("*/status")
        return all("TracerPid:\t0\n" not in thread.read_text() for thread in threads)

    try:
        wait_until(attached, "strace to attach")
        yield
    finally:
        tracer.terminate()
        tracer.wait()
