package app

import (
	"path/filepath"
	"strings"
	"testing"

	"sightglass/internal/actions"
)

const notesSnapshot = "sightglass: snapshot\nversion: 1\nserver: notes\nprotocol: \"2025-11-25\"\ncalls:\n  - tool: add\n    result: {content: []}\n"

func TestOnlyTheSnapshotsThatWereShownAreRun(t *testing.T) {
	v := newViewer(t)
	v.saveConfig(".cursor/mcp.json", twoServers)
	v.expect("servers", none{}, "notes")
	suite := snapshotSuite{Path: t.TempDir()}
	path := v.write(filepath.Join(suite.Path, "good.yaml"), []byte(notesSnapshot))
	v.write(filepath.Join(suite.Path, "other.yaml"), []byte(strings.Replace(notesSnapshot, "notes", "unknown", 1)))
	v.write(filepath.Join(suite.Path, "torn.yaml"), []byte("sightglass: snapshot\ncalls: [\n"))
	v.expect("snapshots", suite, "no entry has been chosen for it", "notes in Cursor's config")
	v.expect("chooseSnapshotEntry", snapshotSuite{Path: path, Against: actions.Against{Entry: "notes"}}, "{}")
	list := replyOf[snapshotList](v, "snapshots", suite)
	good, other, torn := list.Snapshots[0], list.Snapshots[1], list.Snapshots[2]
	if good.Fault != nil || good.Risky != 1 || other.Fault.Doubt == nil || torn.Fault.Doubt != nil || !strings.Contains(list.Command, "good.yaml --config") {
		t.Fatalf("got %+v", list)
	}

	order := snapshotOrder{snapshotSuite: suite, Hashes: []string{good.Hash}}
	v.write(path, []byte(strings.Replace(notesSnapshot, "add", "erase", 1)))
	v.expect("runSnapshots", order, "just changed")
	v.write(path, []byte(notesSnapshot))
	order.Against.Command = "/bin/true"
	v.expect("runSnapshots", order, "just changed")
	v.expect("snapshotRuns", none{}, `{"queue":[],"results":{}}`)
	v.expect("compareSnapshot", filePath{path}, "no run to compare")
}

func TestSavingReplacesOnlyASnapshotAndOnlyWhenTold(t *testing.T) {
	v, folder := newViewer(t), t.TempDir()
	source := v.write(filepath.Join(t.TempDir(), "source.yaml"), []byte(notesSnapshot))
	saving := snapshotSaving{Session: source, Path: filepath.Join(folder, "notes.yaml")}
	v.expect("saveSnapshot", saving, errNoSession.Error())
	v.expect("openTrace", filePath{source}, "source.yaml")

	const old = "sightglass: snapshot\nversion: 1\n"
	v.write(saving.Path, []byte(old))
	v.expect("draftSnapshot", snapshotSaving{Session: source, Path: folder}, "notes-2.yaml")
	if !replyOf[savedSnapshot](v, "saveSnapshot", saving).Exists || contentsOf(saving.Path) != old {
		t.Errorf("it was replaced unasked: %s", contentsOf(saving.Path))
	}
	saving.Replace = true
	if replyOf[savedSnapshot](v, "saveSnapshot", saving).Exists || !strings.Contains(contentsOf(saving.Path), "tool: add") {
		t.Errorf("it was not replaced: %s", contentsOf(saving.Path))
	}
	saving.Path = v.write(filepath.Join(folder, "compose.yaml"), []byte("services: {}\n"))
	v.expect("saveSnapshot", saving, "is not a snapshot")
	saving.Path = filepath.Join(folder, "notes.txt")
	v.expect("saveSnapshot", saving, "must end in .yaml")
}
