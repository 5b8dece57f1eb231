"""The update that the host page asks for, with real git."""

import shutil
import subprocess

import pytest

from tests.install.tools import copy_of_project

COMMAND = "opt/companion/current/bin/companion"


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, "-C", folder, *arguments], check=True, capture_output=True)


def publish(remote):
    git(remote, "add", ".")
    git(remote, "commit", "--allow-empty", "-m", "Next")


@pytest.fixture
def remote(pi, tmp_path):
    remote = copy_of_project(tmp_path / "remote")
    git(remote, "init")
    publish(remote)
    git(tmp_path, "clone", remote, "clone")
    assert pi.run(tmp_path / "clone/hardware/pi/install.sh").returncode == 0
    # What the owner does to their clone afterwards makes no difference.
    shutil.rmtree(tmp_path / "clone")
    return remote


def update(pi, **how):
    done = pi.run("bash", "opt/companion/update.sh", VERSION="new", **how)
    assert "secret" not in done.stdout
    return pi.read("run/companion-update").strip(), pi.read(COMMAND).strip()


def test_it_installs_only_what_is_new_on_the_recorded_remote(pi, remote):
    assert update(pi) == ("current", "old")
    publish(remote)
    assert update(pi) == ("updated", "new")
    assert update(pi) == ("current", "new")
    shutil.rmtree(remote)
    assert update(pi) == ("offline", "new")


def test_a_failure_is_named_and_can_be_tried_again(pi, remote):
    publish(remote)
    assert update(pi, FAULT="pip") == ("failed", "old")
    assert update(pi, FAULT="start") == ("undone", "old")
    assert update(pi) == ("updated", "new")


def test_the_restart_waits_for_a_game_that_began_meanwhile(pi, remote, tmp_path):
    publish(remote)
    pi.write("run/companion/playing", "")
    end_game = 'cd "$COMPANION_TEST_ROOT"; cat run/companion-update >>"$LOG"; rm -f run/companion/playing'
    (tmp_path / "bin/sleep").write_text(f"#!/bin/sh\n{end_game}\n")
    assert update(pi) == ("updated", "new")
    assert pi.commands().index("waiting") < pi.commands().index("systemctl stop companion.service")


def test_a_folder_with_no_remote_cannot_be_updated(pi, tmp_path):
    done = pi.run(copy_of_project(tmp_path / "copy") / "hardware/pi/install.sh")
    assert (done.returncode, "no git remote" in done.stderr) == (0, True)
    assert "opt/companion/remote" not in pi.files()
