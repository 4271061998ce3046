"""A copy of the example project to run things in, with a scratch home and a clean environment."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import yaml  # type: ignore[import]

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("SIGHTGLASS_TEST_BINARY") or ROOT / "build/bin/sightglass")
HANG_LIMIT = 300

Done = subprocess.CompletedProcess[str]


def read_yaml(path: Path) -> Any:
    return yaml.safe_load(path.read_text())


def junit(path: Path) -> tuple[int, int]:
    """Return how many cases a report has, and how many of them failed."""
    report = ElementTree.parse(path)
    return len(report.findall(".//testcase")), len(report.findall(".//failure") + report.findall(".//error"))


class Project:
    def __init__(self, scratch: Path, plugin: Path) -> None:
        self.scratch = scratch
        self.folder = scratch / "my notes"
        self.snapshot = self.folder / "snapshots/notes.yaml"
        shutil.copytree(ROOT / "examples/notes", self.folder)
        for name in "home", "bin", "tmp":
            (scratch / name).mkdir()
        (scratch / "bin/sightglass").symlink_to(BINARY)
        self.env = {
            "HOME": str(scratch / "home"),
            "TMPDIR": str(scratch / "tmp"),
            "PATH": os.pathsep.join([str(scratch / "bin"), os.path.dirname(sys.executable), os.defpath]),
            "PYTHONPATH": str(plugin),
            "SIGHTGLASS_KEYRING": "off",
        }

    def run(self, *command: str, **env: str) -> Done:
        """Run a command in the project. Its stderr is part of its stdout."""
        return subprocess.run(
            command,
            cwd=self.folder,
            env=self.env | env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=HANG_LIMIT,
        )

    def pytest(self, *args: str, **env: str) -> Done:
        return self.run(sys.executable, "-m", "pytest", "-q", "-rA", *args, **env)

    def edit(self, name: str, old: str, new: str) -> None:
        path = self.folder / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def miscount(self) -> None:
        """Change one value in the server's answers."""
        self.edit("server.py", "len(text.split())", "len(text.split()) + 700")

    def crash(self, last_words: str) -> None:
        """Make the server die in a search."""
        self.edit("server.py", '    return {"notes":', f'    sys.exit({last_words!r})\n    return {{"notes":')
