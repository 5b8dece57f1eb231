"""Keys from a page on the table's own machine, for a computer whose USB devices we cannot read."""

from collections.abc import Callable, Mapping, Sequence

from companion.config import KeyboardLayout
from companion.devices.device import Listener
from companion.devices.readers.keyboard import Typist
from companion.devices.readers.lines import SILENCE_SECONDS, LinesParser
from companion.devices.readers.parser import pass_on
from companion.devices.usb.bus import Kind
from companion.devices.usb.virtual import VirtualBus, kind_with
from companion.devices.usb.wiring import PAGE


class PageKeys:
    def __init__(self, bus: VirtualBus, listener: Listener) -> None:
        self.bus = bus
        self.has_scanned = False
        self._listener = listener

    def key(self, key: str, down: bool, pad: int | None) -> None:
        """`pad` is the browser's number for a game controller. Without it, the key is the keyboard's."""
        port = PAGE if pad is None else _port(pad)
        self.bus.plug(port, "page" if pad is None else kind_with(key), port)
        self.bus.key(port, key, down)

    def set_pads(self, pads: Mapping[int, Kind]) -> None:
        """All that the browser sees, so that a Buzz! set that is only quiet is not taken to be gone."""
        kinds = {_port(pad): pads[pad] for pad in sorted(pads)}
        for device in self.bus.plugged():
            if device.port != PAGE and kinds.get(device.port) != device.kind:
                self.bus.unplug(device.port)
        for port, kind in kinds.items():
            self.bus.plug(port, kind, port)

    def let_go(self) -> None:
        """The keyboard has gone to another window, but the pads are still there."""
        self.bus.unplug(PAGE)
        for device in self.bus.plugged():
            self.bus.release(device.port)

    def scan(self, keys: Sequence[tuple[str, bool]], layout: KeyboardLayout) -> None:
        """All the keys that a scanner typed for one code."""
        typist, parser = Typist(layout), LinesParser()
        text = b"".join(typist.key(key, down, 0) for key, down in keys) + typist.flush()
        tags = parser.feed(text, 0) + parser.feed(b"", SILENCE_SECONDS)
        self.has_scanned = True
        pass_on(parser, text, tags, self._listener, _call)


def _port(pad: int) -> str:
    return f"{PAGE}-{pad + 1}"


def _call(callback: Callable[..., None], *arguments: object) -> bool:
    callback(*arguments)
    return True
