package app

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/generate"
	"sightglass/internal/playback/golden"
	"sightglass/internal/protocol/jsonrpc"
)

// maxPreview is how much of a snapshot is shown before it is saved.
const maxPreview = 64 << 10

type snapshotSaving struct {
	Session string `json:"session"`
	// Path is the file to write. For a draft it is the suite that is open, if any.
	Path    string `json:"path"`
	Replace bool   `json:"replace"`
}

type snapshotDraft struct {
	Path    string   `json:"path"`
	Calls   int      `json:"calls"`
	Tools   int      `json:"tools"`
	Notes   []string `json:"notes"`
	Preview string   `json:"preview"`
}

func (a *App) takeSnapshot(session, path string) (*snapshot.File, []string, error) {
	if err := a.permit(session); err != nil {
		return nil, nil, err
	}
	o, err := snapshotOptions(path, a.workspace.System)
	if err != nil {
		return nil, nil, err
	}
	return golden.TakeWithNotes(session, o.Rules)
}

// draftSnapshot suggests a name that is not taken, beside the snapshots that are open.
func (a *App) draftSnapshot(s snapshotSaving) (snapshotDraft, error) {
	folder := cmp.Or(s.Path, filepath.Join(a.workspace.UserHome, "snapshots"))
	if isYAML(folder) {
		folder = filepath.Dir(folder)
	}
	f, notes, err := a.takeSnapshot(s.Session, filepath.Join(folder, "new.yaml"))
	if err != nil {
		return snapshotDraft{}, err
	}
	name := generate.FileName(f.Server)
	path := filepath.Join(folder, name)
	for n := 2; isTaken(path); n++ {
		path = filepath.Join(folder, fmt.Sprintf("%s-%d.yaml", strings.TrimSuffix(name, ".yaml"), n))
	}
	return snapshotDraft{path, len(f.Calls), len(f.Tools), notes, jsonrpc.Clip(string(f.Bytes()), maxPreview)}, nil
}

func isTaken(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isYAML(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

type savedSnapshot struct {
	Path   string `json:"path"`
	Folder string `json:"folder"`
	// Exists is set if nothing was written, since it takes the user's word to replace a snapshot.
	Exists bool `json:"exists"`
}

// saveSnapshot replaces no file but a snapshot.
func (a *App) saveSnapshot(s snapshotSaving) (savedSnapshot, error) {
	path := a.typedPath(s.Path)
	saved := savedSnapshot{Path: path, Folder: filepath.Dir(path)}
	if !isYAML(path) {
		return saved, fmt.Errorf("cannot save %s: a snapshot's name must end in .yaml or .yml", path)
	}
	if isTaken(path) {
		if text, _ := snapshot.Text(path); !snapshot.Is(text) {
			return saved, fmt.Errorf("%s exists, and is not a snapshot: choose another name", path)
		} else if saved.Exists = !s.Replace; saved.Exists {
			return saved, nil
		}
	}
	f, _, err := a.takeSnapshot(s.Session, path)
	if err != nil {
		return saved, err
	} else if err := f.Write(path); err != nil {
		return saved, fmt.Errorf("cannot save %s: %s", path, trace.Cause(err))
	}
	return saved, nil
}
