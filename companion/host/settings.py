"""The config in force: changing it from the host page, and taking back a change that stops the table."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from companion.config import Config
from companion.config_file import check_names, convert_config, load_config, parse_toml, read_text
from companion.errors import CompanionError, Malformed, Refusal, Unavailable
from companion.host.fields import Field, config_fields
from companion.host.files import save
from companion.language.message import Text, say
from companion.paths import HOST_FOLDER, config_in_use, own_config

log = logging.getLogger(__name__)

MOST_STARTS = 3  # More than one, as a start can also be cut off by the plug.

Document = dict[str, Any]


class _Trial(Struct):
    """What the page has changed since the table last started well."""

    before: str
    after: str
    starts: int = 0


class Settings:
    def __init__(
        self, config_path: Path | None, data_dir: Path, simulate: bool, unattended: bool = False
    ) -> None:
        """An `unattended` table has no terminal to report a faulty file on, so it starts without the file."""
        self.path = (config_path or own_config(data_dir)).resolve()
        self.rolled_back = False
        self._trial_path = data_dir / HOST_FOLDER / "trial.json"
        self.fault: Text | None = None  # Why the last good settings are in force, and not the file's.
        self._last_good = data_dir / HOST_FOLDER / "last-good.toml" if unattended else None
        self.simulate = simulate
        self._lock = threading.Lock()
        try:
            self.config = load_config(config_in_use(config_path, data_dir))
            self._in_force = self._text()
        except Malformed as fault:
            if trial := self._trial():
                self._roll_back(trial)
            elif not self._use_last_good(fault):
                raise

    def starting(self) -> None:
        """Call once the port and the data folder are held, so that only the config is on trial."""
        if trial := self._trial():
            with suppress(Unavailable):
                if trial.starts >= MOST_STARTS:
                    self._roll_back(trial)
                else:
                    self._save_trial(_Trial(trial.before, trial.after, trial.starts + 1))

    def started_well(self) -> None:
        with self._lock, suppress(OSError, Unavailable):
            if (trial := self._trial()) and trial.starts:
                self._trial_path.unlink()
            if self._last_good and not self.fault:
                save(self._last_good, self._in_force)

    def fields(self, usb_ports: list[str]) -> list[Field]:
        return config_fields(self.config, usb_ports)

    def shown(self) -> Document:
        shown = _without_secrets(msgspec.to_builtins(self.config), self.fields([]))
        for name, section in shown.items():
            if self.simulate and isinstance(section, dict):
                section["simulate"] = name not in self.config.real_devices
        return shown

    def change(
        self, changes: Document, apply: Callable[[Config], None], usb_ports: list[str], playing: bool
    ) -> None:
        from companion.host.editing import merged, rewritten

        with self._lock:
            before = self._text()
            old = parse_toml(before)
            _check_allowed(changes, self.fields(usb_ports), playing)
            wanted = merged(old, changes)
            for name, section in wanted.items():
                # Naming a device makes it real, which a change of brightness in the simulator does not mean.
                if self.simulate and isinstance(section, dict) and name not in old:
                    section.setdefault("simulate", True)
            config = convert_config(wanted)
            after = rewritten(before, wanted)
            trial = self._trial()
            self._save_trial(_Trial(trial.before if trial else before, after))
            try:
                save(self.path, after)
                apply(config)
            except Exception:
                with suppress(CompanionError):
                    save(self.path, before)
                    self._save_trial(trial or _Trial(before, before))
                    apply(self.config)
                raise
            self.config, self._in_force, self.rolled_back, self.fault = config, after, False, None
            log.info("The host changed the settings: %s", ", ".join(changes))

    def _text(self) -> str:
        return read_text(self.path) if self.path.exists() else ""

    def _use_last_good(self, fault: Malformed) -> bool:
        """Not if they are refused too, as by a new version: its failure to start undoes the update."""
        with suppress(Malformed):
            if self._last_good:
                self.config, self.fault = load_config(self._last_good), fault.said
                log.error("%s The last good settings are used instead.", fault.message)
        return self.fault is not None

    def _trial(self) -> _Trial | None:
        """None if the file has since been edited by hand, as that edit must not be lost."""
        with suppress(OSError, msgspec.DecodeError, Malformed):
            trial = msgspec.json.decode(self._trial_path.read_bytes(), type=_Trial)
            if trial.before != trial.after == self._text():
                return trial
        return None

    def _save_trial(self, trial: _Trial) -> None:
        save(self._trial_path, msgspec.json.encode(trial).decode())

    def _roll_back(self, trial: _Trial) -> None:
        log.error("The table did not start with the host page's last settings, so they are taken back")
        save(self.path, trial.before)
        self.config, self._in_force, self.rolled_back = load_config(self.path), trial.before, True


def _check_allowed(changes: Document, fields: list[Field], playing: bool, prefix: str = "") -> None:
    known = {field.key: field for field in fields}
    check_names(changes, known, prefix)
    for key, value in changes.items():
        field, name = known[key], prefix + key
        if field.kind == "file":
            raise Malformed(say("host.file-only", key=name))
        if field.kind == "section":
            if not isinstance(value, dict):
                raise Malformed(say("config.is-section", key=name))
            _check_allowed(value, field.parts, playing, f"{name}.")
        elif field.found and value is not None and value not in field.choices:
            raise Malformed(say("host.not-found-device", key=name))
        elif field.between_games and playing:
            raise Refusal("in-progress", say("host.between-games"))


def _without_secrets(values: Document, fields: list[Field]) -> Document:
    shown: Document = {}
    for field in fields:
        value = values[field.key]
        if value is not None and not field.secret:
            shown[field.key] = _without_secrets(value, field.parts) if field.kind == "section" else value
    return shown
