import sys

from client import connect
from pytest_sightglass import Mocker, Recorder, Verifier

SERVER = [sys.executable, "server.py"]


def test_a_session_keeps_to_the_rules(sightglass_record: Recorder) -> None:
    recording = sightglass_record(SERVER, name="notes")
    with connect(recording.command) as client:
        client.call("add_note", text="Pay the invoice")
        client.call("add_note", text="Water the plants")
        client.call("search_notes", query="invoice")
    recording.check()
    recording.assert_rules("rules.yaml")
    recording.assert_snapshot("snapshots/notes.yaml")


def test_the_server_answers_as_before(sightglass_verify: Verifier) -> None:
    sightglass_verify("snapshots", SERVER)


def test_the_client_works_without_the_server(sightglass_mock: Mocker) -> None:
    with connect(sightglass_mock("snapshots/notes.yaml").command) as client:
        found = client.call("search_notes", query="invoice")
    assert [note["text"] for note in found["notes"]] == ["Pay the invoice"]
