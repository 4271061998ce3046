"""Uses of the fixtures that the example lacks. test_plugin.py runs these in a copy of it."""

import sys
from pathlib import Path

import pytest
from client import connect
from pytest_sightglass import Call, Mocker, Recorder, Verifier

SERVER = [sys.executable, "server.py"]
SNAPSHOT = Path("snapshots/notes.yaml")
Failed = pytest.fail.Exception


@pytest.mark.parametrize("text", ["a/b: c"])
def test_a_recording_is_listed_judged_and_mocked(
    sightglass_record: Recorder, sightglass_mock: Mocker, text: str
) -> None:
    recording = sightglass_record(SERVER)
    with pytest.raises(Failed, match="Nothing was recorded"):
        recording.check()
    with connect(recording.command) as client:
        note = client.call("add_note", text=text)
    assert recording.calls()[-1] == Call("tools/call", "add_note", "ok", "")
    with pytest.raises(Failed, match="FAIL +tool_order"):
        recording.assert_rules("rules.yaml")
    recording.check(flags=["--slow-start=1ns"])
    with pytest.raises(Failed, match="slow-start"):
        recording.check(strict=True, flags=["--slow-start=1ns"])
    with pytest.raises(Failed, match="no snapshot .*new.yaml.*--sightglass-update"):
        recording.assert_snapshot("new.yaml")
    with connect(sightglass_mock(recording.trace, timing=True).command) as client:
        assert client.call("add_note", text=text) == note
        with pytest.raises(RuntimeError, match="add_note"):
            client.call("add_note", text="another")


def test_a_mock_over_http_is_recorded(sightglass_mock: Mocker, sightglass_record: Recorder) -> None:
    mock = sightglass_mock(SNAPSHOT)
    assert mock.url.startswith("http://127.0.0.1:")
    recording = sightglass_record(url=mock.url)
    with connect(recording.command) as client:
        assert client.call("add_note", text="Pay the invoice")["words"] == 3
    assert recording.calls()[-1].name == "add_note"


def test_verify_takes_a_url(sightglass_record: Recorder, sightglass_mock: Mocker, sightglass_verify: Verifier) -> None:
    recording = sightglass_record(SERVER)
    with connect(recording.command) as client:
        client.call("add_note", text="Pay the invoice")
        client.call("add_note", text="Water the plants")
        client.call("search_notes", query="invoice")
    sightglass_verify(SNAPSHOT, url=sightglass_mock(recording.trace).url)
    sightglass_verify(SNAPSHOT, url=sightglass_mock(SNAPSHOT).url)


def test_verify_takes_a_mode_and_patterns(sightglass_verify: Verifier) -> None:
    Path("other.py").write_text(Path("server.py").read_text().replace("len(text.split())", "703"))
    other = [sys.executable, "other.py"]
    with pytest.raises(Failed, match="703"):
        sightglass_verify(SNAPSHOT, other)
    sightglass_verify(SNAPSHOT, other, mode="structural", timeout=90.5)
    sightglass_verify(SNAPSHOT, other, ignore=["words"])


def test_verify_gives_up_on_a_silent_server(sightglass_verify: Verifier) -> None:
    Path("silent.py").write_text(Path("server.py").read_text().replace("len(text.split())", "sys.stdin.read()"))
    with pytest.raises(Failed, match="within 100 ?ms"):
        sightglass_verify(SNAPSHOT, [sys.executable, "silent.py"], timeout=0.1)


def test_mistakes_are_named(sightglass_mock: Mocker, sightglass_verify: Verifier) -> None:
    with pytest.raises(Failed, match="verify could not run"):
        sightglass_verify("tests", SERVER)
    with pytest.raises(Failed, match="no snapshot or trace .*gone.yaml"):
        sightglass_mock("gone.yaml")
    with pytest.raises(Failed, match="(?s)mock could not run.*rules.yaml"):
        sightglass_mock("rules.yaml").url
    with pytest.raises(TypeError, match="as a list"):
        sightglass_verify(SNAPSHOT, "python server.py")
    with pytest.raises(TypeError, match="as a command or as url="):
        sightglass_verify(SNAPSHOT)
