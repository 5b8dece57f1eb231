"""Saving the host's small files."""

from pathlib import Path

from companion.errors import Unavailable
from companion.language.message import say
from companion.storage import folder


def save(path: Path, text: str, data_dir: Path | None = None) -> None:
    """A power cut leaves the old text or the new. Under sudo, the file goes to the owner of `data_dir`."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with folder.drafting(path) as draft:
            draft.write_bytes(text.encode())
            if path.exists():
                draft.chmod(path.stat().st_mode & 0o777)
            if data_dir:
                folder.hand_over(path.parent, data_dir)
                folder.hand_over(draft, data_dir)
    except OSError as error:
        raise Unavailable(
            "not-saved", say("host.not-saved", path=str(path), why=error.strerror or "")
        ) from None
