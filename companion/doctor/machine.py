"""What the doctor reads about the machine. Every path is under `root`, so a folder can stand for a Pi."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

SERVICE_USER = "companion"
BOOT_CONFIG = "/boot/firmware/config.txt"
KERNEL_COMMAND_LINE = "/boot/firmware/cmdline.txt"

# The [filters] in config.txt that each family of boards obeys, its own first.
_FILTERS = {
    r"Zero 2": ("pi02", "pi0", "pi0w"),
    r"(Pi|Module) 5": ("pi5",),
    r"(Pi|Module) 4": ("pi4",),
    r"Pi 3 Model . Plus": ("pi3", "pi3+"),
    r"(Pi|Module) 3": ("pi3",),
}


@dataclass(frozen=True)
class Machine:
    root: Path = Path("/")

    def path(self, name: str) -> Path:
        return self.root / name.lstrip("/")

    def read(self, name: str | Path) -> str:
        """Empty for a file that is missing or closed to this user."""
        try:
            path = self.path(name) if isinstance(name, str) else name
            return path.read_text(errors="replace").strip("\x00\n ")
        except OSError:
            return ""

    @property
    def pi_model(self) -> str | None:
        model = self.read("/proc/device-tree/model")
        return model if model.startswith("Raspberry Pi") else None

    @property
    def boot_filters(self) -> tuple[str, ...]:
        return next((names for model, names in _FILTERS.items() if re.search(model, self.pi_model or "")), ())

    def boot_settings(self) -> dict[str, str]:
        """The last value that config.txt gives each key on this board."""
        settings = {}
        applies = True
        for line in self.read(BOOT_CONFIG).splitlines():
            line = line.partition("#")[0].strip()
            if line.startswith("["):
                applies = line.strip("[]") in ("all", *self.boot_filters)
            elif applies and "=" in line:
                key, _, value = line.partition("=")
                settings[key.strip()] = value.strip()
        return settings

    def table_user(self) -> tuple[str, int, int] | None:
        """The name, user id and group id of the service's user or, with no service, of this one."""
        users = [(row[0], int(row[2]), int(row[3])) for row in self._rows("/etc/passwd")]
        service = [user for user in users if user[0] == SERVICE_USER]
        return next(iter(service or [user for user in users if user[1] == os.getuid()]), None)

    def groups_lacked(self, user: str, group_id: int, wanted: list[str]) -> list[str]:
        return [
            name
            for name, _, number, members, *_ in self._rows("/etc/group")
            if name in wanted and int(number) != group_id and user not in members.split(",")
        ]

    def table_is_running(self) -> bool:
        """Whether a `companion serve` holds the real devices, as the service or started by hand."""
        for path in self.path("/proc").glob("[0-9]*"):
            words = self.read(path / "cmdline").split("\x00")
            program = any(Path(word).name == "companion" for word in words[:3])
            if program and "serve" in words and "--simulate" not in words:
                return True
        return False

    def _rows(self, name: str) -> list[list[str]]:
        return [
            line.split(":") for line in self.read(name).splitlines() if re.match(r"[^:#]+:[^:]*:\d+:", line)
        ]
