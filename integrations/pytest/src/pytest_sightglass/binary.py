"""Runs the sightglass binary, and turns its failures into pytest's."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import pytest

StrPath = str | os.PathLike[str]


def fail(message: str) -> NoReturn:
    """Fail the test with a message and no traceback."""
    pytest.fail(message, pytrace=False)


def absolute(path: StrPath) -> str:
    """Spell a path so that it cannot be taken for a flag or a session's name, and works from any folder."""
    return os.path.abspath(path)


def target(command: Sequence[StrPath] | None, url: str | None) -> list[str]:
    """Return the last arguments of a command line, which name the server."""
    if isinstance(command, str):
        raise TypeError(f'give the command as a list, such as ["python", "server.py"], and not as {command!r}')
    if command and not url:
        return ["--", *(os.fspath(word) for word in command)]
    if url and not command:
        return [f"--url={url}"]
    raise TypeError("give the server as a command or as url=, and not as both")


@dataclass(frozen=True)
class Binary:
    path: str
    home: Path  # the test's own, so that the user's settings and sessions play no part
    folder: Path | None = None  # where commands run, if not in the current folder

    def command(self, name: str, *args: str) -> list[str]:
        return [self.path, name, f"--home={self.home}", *args]

    def attempt(self, name: str, *args: str) -> subprocess.CompletedProcess[str]:
        """Run a command that may exit with 0 or 1. Any other status fails the test."""
        done = subprocess.run(
            self.command(name, *args),
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode not in (0, 1):
            fail(f"sightglass {name} could not run:\n{done.stdout}{done.stderr}")
        return done

    def run(self, name: str, *args: str, advice: str = "") -> str:
        """Run a command and return its stdout. Unless it exits with 0, the test fails with what it printed."""
        done = self.attempt(name, *args)
        if done.returncode != 0:
            notes = done.stderr.replace("with --update", "with --sightglass-update")
            fail(f"sightglass {name} failed:\n{done.stdout}{notes}{advice}")
        return done.stdout
