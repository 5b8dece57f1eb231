"""Keeps the wanted USB devices open as they come and go, and reads their keys."""

import contextlib
import math
import os
import queue
import select
import socket
import threading
import time
from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from companion.devices.device import Device, DeviceProblem, Listener
from companion.devices.usb.bus import Bus, Node, Plugged, explain
from companion.devices.usb.events import EVENT, KeyDecoder
from companion.language.message import say

LOOK_SECONDS = 1.0
_PATIENCE_SECONDS = 2.0


@dataclass
class Opened:
    bus: Bus
    nodes: dict[Node, KeyDecoder] = field(default_factory=dict)


class UsbDriver(Device):
    """Only its own thread opens, reads and closes devices."""

    def __init__(self, name: str, buses: Sequence[Bus], listener: Listener) -> None:
        super().__init__(name, listener)
        self.opened: dict[Plugged, Opened] = {}
        self._buses = buses
        self._failures: dict[Plugged, DeviceProblem | None] = {}
        self._garbled: set[Plugged] = set()
        self._next_look = -math.inf
        self._waiting: queue.SimpleQueue[threading.Event] = queue.SimpleQueue()
        self._waker, self._wake_end = socket.socketpair()
        self._wake_end.setblocking(False)

    def look_now(self) -> None:
        """Returns once what should be open is."""
        if self._thread.is_alive():
            done = threading.Event()
            self._waiting.put(done)
            self._wake()
            done.wait(_PATIENCE_SECONDS)

    def close(self) -> None:
        super().close()
        self._waker.close()
        self._wake_end.close()

    @abstractmethod
    def _choose(self, plugged: Sequence[Plugged]) -> Collection[Plugged]:
        """Which of these to have open."""

    @abstractmethod
    def _key(self, device: Plugged, key: str, down: bool) -> None: ...

    @abstractmethod
    def _other_problem(self) -> DeviceProblem | None:
        """What to report when every wanted device is open and sound."""

    @abstractmethod
    def _tick(self, now: float) -> float:
        """Does what is due, and says when more will be."""

    def _found_down(self, device: Plugged, key: str) -> None:
        return

    def _wake(self) -> None:
        with contextlib.suppress(OSError):
            self._wake_end.send(b"!")

    def _run(self) -> None:
        try:
            while not self._closing.is_set():
                self._serve()
        finally:
            for device in list(self.opened):
                self._close_device(device)
            self._next_look = -math.inf

    def _serve(self) -> None:
        waiting = [self._waiting.get() for _ in range(self._waiting.qsize())]
        try:
            if waiting or time.monotonic() >= self._next_look:
                self._look()
            now = time.monotonic()
            wait = max(0.0, min(self._tick(now), self._next_look) - now)
            self._report(self._problem_now())
        finally:
            for done in waiting:
                done.set()
        owners = {node: device for device, each in self.opened.items() for node in each.nodes}
        ready = select.select([self._waker.fileno(), *(node.fileno() for node in owners)], [], [], wait)[0]
        if self._waker.fileno() in ready:
            self._waker.recv(4096)
        for node, device in owners.items():
            if device in self.opened and node.fileno() in ready:
                self._read(device, node)

    def _look(self) -> None:
        self._next_look = time.monotonic() + LOOK_SECONDS
        buses = {device: bus for bus in self._buses for device in bus.plugged()}
        for device in self.opened.keys() - buses.keys():
            self._close_device(device)
        wanted = self._choose(list(buses))
        for device in self.opened.keys() - set(wanted):
            self._close_device(device)
        failed_before, self._failures = self._failures, {}
        for device in wanted:
            try:
                if device not in self.opened:
                    self._open_device(device, buses[device])
            except (OSError, DeviceProblem) as error:
                self._close_device(device)
                # udev takes a moment to let us at a new device, so one failure is not yet a fault.
                problem = explain(device, error) if isinstance(error, OSError) else error
                self._failures[device] = problem if device in failed_before else None

    def _problem_now(self) -> DeviceProblem | None:
        for device in self._garbled:
            cause = say("devices.usb-garbled", name=device.name, port=device.port)
            return DeviceProblem(cause, say("devices.usb-garbled-fix"))
        return next(filter(None, self._failures.values()), None) or self._other_problem()

    def _open_device(self, device: Plugged, bus: Bus) -> None:
        opened = self.opened[device] = Opened(bus)
        for name in device.nodes:
            with contextlib.ExitStack() as stack:
                node = stack.enter_context(contextlib.closing(bus.open(device, name)))
                opened.nodes[node] = KeyDecoder(node.axes, node.keys_down)
                stack.pop_all()
            for key in sorted(opened.nodes[node].down):
                self._found_down(device, key)

    def _close_device(self, device: Plugged) -> None:
        self._garbled.discard(device)
        nodes = self.opened.pop(device).nodes
        for node in nodes:
            node.close()
        for decoder in nodes.values():
            for key in sorted(decoder.down):
                self._key(device, key, False)

    def _read(self, device: Plugged, node: Node) -> None:
        decoder = self.opened[device].nodes[node]
        try:
            data = os.read(node.fileno(), 256 * EVENT.size)
            changes = decoder.feed(data)
        except BlockingIOError:
            return
        except OSError:
            data, changes = b"", []
        if not data:
            self._close_device(device)
            # Soon, but not at once: a device that opens and cannot be read must not spin this thread.
            self._next_look = min(self._next_look, time.monotonic() + LOOK_SECONDS / 10)
        elif decoder.garbled:
            self._garbled.add(device)
        elif changes:
            self._garbled.discard(device)
        for key, down in changes:
            self._key(device, key, down)
