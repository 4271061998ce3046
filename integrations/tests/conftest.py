import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from project import ROOT, Project


@pytest.fixture(scope="session")
def installed(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder that pip has installed the plugin in, so that pytest finds it by its entry point."""
    folder = tmp_path_factory.mktemp("plugin")
    source = shutil.copytree(ROOT / "integrations/pytest", folder / "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    install = [sys.executable, "-m", "pip", "install", "--quiet", *offline, f"--target={folder}/site", str(source)]
    subprocess.run(install, env={"HOME": str(folder), "PATH": os.defpath}, check=True)
    return folder / "site"


@pytest.fixture
def project(tmp_path: Path, installed: Path) -> Project:
    return Project(tmp_path, installed)
