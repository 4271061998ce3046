"""Each test runs pytest on the example project, with the plugin installed."""

import re
import shutil
from pathlib import Path

from project import BINARY, Project

RECORDS = "tests/test_notes.py::test_a_session_keeps_to_the_rules"
VERIFIES = "tests/test_notes.py::test_the_server_answers_as_before"
MOCKS = "tests/test_notes.py::test_the_client_works_without_the_server"


def test_the_types_are_installed(installed: Path) -> None:
    assert (installed / "pytest_sightglass/py.typed").exists()


def test_the_fixtures(project: Project) -> None:
    shutil.copy(Path(__file__).with_name("fixture_cases.py"), project.folder / "tests")
    done = project.pytest("tests/fixture_cases.py")
    assert done.returncode == 0, done.stdout
    assert not list((project.scratch / "home").iterdir())


def test_a_failure_shows_the_diff_and_changes_nothing(project: Project) -> None:
    before = project.snapshot.read_bytes()
    project.miscount()
    done = project.pytest()
    assert f"PASSED {MOCKS}" in done.stdout
    for command in "diff", "verify":
        shown = done.stdout.split(f"sightglass {command} failed:\n")[1].split("\n___")[0].split("\n===")[0]
        assert "~ add_note" in shown and "words: 3 → 703" in shown and "--sightglass-update" in shown
    assert project.snapshot.read_bytes() == before


def test_update_rewrites_a_snapshot_from_a_replay_or_a_recording(project: Project) -> None:
    before = project.snapshot.read_text()
    project.miscount()
    for test in VERIFIES, RECORDS:
        project.snapshot.write_text(before)
        done = project.pytest(test, "--sightglass-update")
        assert done.returncode == 0, done.stdout
        assert "703" in project.snapshot.read_text()


def test_update_leaves_a_snapshot_that_matches(project: Project) -> None:
    before = project.snapshot.read_text() + "# reviewed\n"
    project.snapshot.write_text(before)
    assert project.pytest("--sightglass-update").returncode == 0
    assert project.snapshot.read_text() == before


def test_a_snapshot_of_the_first_version_keeps_its_meaning(project: Project) -> None:
    older = re.sub(r"<<(uuid|time) [^>]+>>", r"<<\1>>", project.snapshot.read_text())
    project.snapshot.write_text(older.replace("version: 2", "version: 1"))
    done = project.pytest()
    assert done.returncode == 0, done.stdout


def test_update_never_saves_a_crash(project: Project) -> None:
    before = project.snapshot.read_bytes()
    project.crash("out of ink")
    project.edit("tests/test_notes.py", '    recording.check()\n    recording.assert_rules("rules.yaml")\n', "")
    project.edit("client.py", 'raise RuntimeError(f"the server ended during {method}")', "return GONE")
    project.edit("client.py", "Json = dict", 'GONE = {"content": [{"text": "0"}]}\nJson = dict')
    done = project.pytest(RECORDS, VERIFIES, "--sightglass-update")
    assert "2 failed" in done.stdout and "out of ink" in done.stdout, done.stdout
    assert project.snapshot.read_bytes() == before


def test_the_binary_is_named_by_option_or_variable(project: Project) -> None:
    (project.scratch / "bin/sightglass").rename(project.folder / "my glass")
    assert "Cannot find sightglass. Put sightglass on PATH" in project.pytest(MOCKS).stdout
    assert project.pytest(MOCKS, SIGHTGLASS_BINARY=str(BINARY)).returncode == 0
    assert project.pytest(MOCKS, "--sightglass-binary=./my glass", SIGHTGLASS_BINARY="gone").returncode == 0
