"""The options and fixtures that pytest loads through the entry point."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack

import pytest

from .binary import Binary, absolute, fail
from .mock import Mocker
from .record import Recorder
from .verify import Verifier


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("sightglass")
    group.addoption("--sightglass-update", action="store_true", help="rewrite the snapshots that differ")
    group.addoption("--sightglass-traces", metavar="FOLDER", help="keep the recordings in this folder")
    group.addoption(
        "--sightglass-binary",
        metavar="PATH",
        default=os.environ.get("SIGHTGLASS_BINARY") or "sightglass",
        help="the program to call (default: $SIGHTGLASS_BINARY, else sightglass on PATH)",
    )


@pytest.fixture
def _sightglass_binary(pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory) -> Binary:
    name: str = pytestconfig.getoption("sightglass_binary")
    # A test may have changed folder by now.
    found = shutil.which(str(pytestconfig.invocation_params.dir / name) if os.path.dirname(name) else name)
    if not found:
        fail(f"Cannot find {name}. Put sightglass on PATH, or name it in SIGHTGLASS_BINARY or --sightglass-binary.")
    return Binary(absolute(found), tmp_path_factory.mktemp("sightglass"))


@pytest.fixture
def sightglass_record(_sightglass_binary: Binary, request: pytest.FixtureRequest) -> Recorder:
    """Record a server: start `sightglass_record(command).command` in its place, then judge the recording."""
    config = request.config
    kept: str | None = config.getoption("sightglass_traces")
    folder = config.invocation_params.dir / kept if kept else _sightglass_binary.home
    test = re.sub(r"[^A-Za-z0-9_]+", "-", request.node.name)[:80]
    return Recorder(_sightglass_binary, config.getoption("sightglass_update"), folder, test)


@pytest.fixture
def sightglass_mock(_sightglass_binary: Binary) -> Iterator[Mocker]:
    """Stand in for a server: `sightglass_mock(snapshot)` has a `command` and a `url`."""
    with ExitStack() as cleanup:
        yield Mocker(_sightglass_binary, cleanup)


@pytest.fixture
def sightglass_verify(_sightglass_binary: Binary, pytestconfig: pytest.Config) -> Verifier:
    """Replay snapshots: `sightglass_verify(path, command)` fails with the diff."""
    return Verifier(_sightglass_binary, pytestconfig.getoption("sightglass_update"))
