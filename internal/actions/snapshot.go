package actions

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"

	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/golden"
)

// SnapshotRules are those of the project that a file is in, or else of the caller's.
func (c Caller) SnapshotRules(near string) (golden.Rules, error) {
	file, err := c.project(near)
	if err != nil {
		return golden.Rules{}, err
	}
	return golden.RulesOf(file, c.System)
}

// A SnapshotDraft is a session as it would be saved.
type SnapshotDraft struct {
	*snapshot.File
	Notes []string

	caller        Caller
	session, path string
}

// PlanSnapshot drafts the snapshot of a session, for a file that need not exist. With rows, it has only the calls in those.
func (c Caller) PlanSnapshot(session, path string, rows ...int) (*SnapshotDraft, error) {
	d := &SnapshotDraft{caller: c, session: session, path: path}
	rules, err := c.SnapshotRules(path)
	if err == nil {
		d.File, d.Notes, err = golden.TakeWithNotes(session, rules, rows...)
	}
	if err == nil && golden.IsEmpty(d.File) {
		err = errors.New("the session has no answered calls and no lists, so there is nothing to save")
	}
	return d, err
}

// ErrSnapshotExists means that saving would replace a snapshot, which takes the user's word.
var ErrSnapshotExists = errors.New("a snapshot of that name exists")

// SnapshotToReplace returns the snapshot that saving at a path would replace, if there is one. It refuses a file with anything else in it.
func SnapshotToReplace(path string) (text []byte, err error) {
	if info, failure := os.Stat(path); failure == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if text, _ = snapshot.Text(path); !snapshot.Is(text) {
			return nil, fmt.Errorf("%s exists, and is not a snapshot: choose another name", path)
		}
	}
	return text, nil
}

// Save replaces no file but a snapshot. On this machine it will run against the session's entry, if that is certain.
func (d *SnapshotDraft) Save(replace bool) error {
	if SameFile(d.session, d.path) {
		return fmt.Errorf("%s is the session itself: give another file", d.path)
	}
	if text, err := SnapshotToReplace(d.path); err != nil {
		return err
	} else if text != nil && !replace && !bytes.Equal(text, d.Bytes()) {
		return ErrSnapshotExists
	}
	// The selection was for finding the session, and must not settle a doubt about its entry.
	d.caller.Selection = Selection{}
	configs, err := d.caller.ReadConfigs()
	_, summary, unread := d.caller.describe(d.session)
	if err = cmp.Or(err, unread); err != nil {
		return err
	}
	if err := d.Write(d.path); err != nil {
		return fmt.Errorf("cannot write %s: %s", d.path, trace.Cause(err))
	}
	entry, _ := configs.EntryOf(&summary, "")
	if err := configs.remember(d.path, d.Server, entry); err != nil {
		return fmt.Errorf("%s is saved, but the entry that it runs against could not be remembered: %w", d.path, err)
	}
	return nil
}
