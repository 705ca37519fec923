"""Gives every test its own data folder, and a way to run the real command."""

import os
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ALPHACUT_HOME", str(folder))
    return folder


@pytest.fixture
def command():
    """The start of a command line that runs alphacut in a process of its own."""
    return [sys.executable, "-c", "from tui.commands.main import run; run()"]


@pytest.fixture
def alphacut(command):
    """Runs a command, checks its exit code, and returns the finished process."""

    def run(*arguments, code=0):
        done = subprocess.run([*command, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=300)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def read_only(home, command):
    """Runs a command, which must succeed, with the data folder read-only. Root runs it without its right to write."""
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    def run(*arguments):
        subprocess.run(["chmod", "-R", "a-w", home], check=True)
        try:
            done = subprocess.run([*as_user, *command, *arguments], capture_output=True, encoding="utf-8")
        finally:
            subprocess.run(["chmod", "-R", "u+w", home], check=True)
        assert done.returncode == 0, done.stderr
        return done

    return run
