"""Stands in for a server, from a snapshot or a trace."""

import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property

from .binary import Binary, StrPath, absolute, fail


@dataclass(frozen=True)
class Mock:
    """A stand-in server: start `command` for stdio, or connect to `url`."""

    command: list[str]
    _cleanup: ExitStack

    @cached_property
    def url(self) -> str:
        """The address of the mock on loopback. It starts on first use, and ends with the test."""
        process = subprocess.Popen(
            [*self.command, "--listen=0"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.terminate)
        assert process.stderr
        said = ""
        for line in process.stderr:
            if address := re.search(r"listening on (http://\S+)", line):
                # What it says later goes to the test's output. An unread pipe would fill, and stall it.
                relay = threading.Thread(target=_relay, args=[process.stderr])
                relay.start()
                self._cleanup.callback(relay.join)
                self._cleanup.callback(process.terminate)
                return address[1]
            said += line
        fail(f"sightglass mock could not run:\n{said}")


def _relay(lines: Iterable[str]) -> None:
    for line in lines:
        sys.stderr.write(line)


@dataclass(frozen=True)
class Mocker:
    """The `sightglass_mock` fixture."""

    _binary: Binary
    _cleanup: ExitStack

    def __call__(self, path: StrPath, *, timing: bool = False) -> Mock:
        """Prepare a mock of a snapshot or a trace. `timing` keeps the recorded delays."""
        file = absolute(path)
        if not os.path.isfile(file):
            fail(f"There is no snapshot or trace {file} to mock.")
        return Mock(self._binary.command("mock", file, *(["--timing"] if timing else [])), self._cleanup)
