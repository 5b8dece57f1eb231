import os
import shutil
from pathlib import Path

import pytest

INSTALLER = Path(__file__).parents[2] / "hardware/pi/install.sh"


def copy_of_project(folder):
    """Just enough of it for the installer, whose pip is a stand-in."""
    shutil.copytree(INSTALLER.parent, folder / "hardware/pi")
    for name in ("pyproject.toml", "README.md", "LICENSE", "companion/__init__.py", "web/favicon.svg"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    return folder


def require(present, what):
    """Skip when something outside Python is missing, except in CI, where a skip would go unseen."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")
