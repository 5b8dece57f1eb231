"""Backups that travel through the host page."""

import shutil
import tempfile
import threading
from pathlib import Path

from companion.errors import CompanionError, Malformed, Unavailable
from companion.language.message import say
from companion.paths import HOST_FOLDER

MOST_BYTES = 500_000_000
_SPARE_BYTES = 50_000_000  # An upload must never take the room that games are saved in.


class Backups:
    def __init__(self, data_dir: Path) -> None:
        self._data_dir, self._folder = data_dir, data_dir / HOST_FOLDER
        self._upload, self._accepted = self._folder / "upload.zip", self._folder / "restoring.zip"
        self._lock = threading.Lock()

    @property
    def restore_failed(self) -> bool:
        return self._accepted.exists()

    def make(self) -> bytes:
        from companion.storage import archive

        with self._lock, tempfile.TemporaryDirectory() as folder:
            target = Path(folder, "backup.zip")
            archive.back_up(self._data_dir, target)
            return target.read_bytes()

    def receive(self, offset: int, piece: bytes) -> None:
        """A piece may be sent again. One at 0 starts afresh."""
        if offset + len(piece) > MOST_BYTES:
            raise Malformed(say("host.backup-too-large", megabytes=MOST_BYTES // 1_000_000))
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._accepted.unlink(missing_ok=True)
            with self._lock, self._upload.open("ab") as file:
                if not 0 <= offset <= file.tell():
                    raise Malformed(say("host.upload-broken"))
                file.truncate(offset)
                if shutil.disk_usage(self._folder).free < _SPARE_BYTES:
                    file.truncate(0)
                    raise Unavailable("disk", say("host.no-room"))
                file.write(piece)
        except OSError as error:
            raise Unavailable(
                "not-saved", say("host.not-saved", path=str(self._upload), why=error.strerror)
            ) from None

    def check_upload(self) -> None:
        """Tries the upload on a scratch folder, so that a bad one is refused while the table still runs."""
        from companion.storage import archive

        with self._lock:
            if not self._upload.exists():
                raise Malformed(say("host.upload-broken"))
            try:
                with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                    archive.restore(self._upload, Path(scratch))
            except CompanionError:
                self._upload.unlink()
                raise

    def restore(self) -> None:
        """Call once the table has let go of its folder."""
        from companion.storage import archive

        self._upload.replace(self._accepted)
        archive.restore(self._accepted, self._data_dir)
        self._accepted.unlink()
