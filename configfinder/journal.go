package configfinder

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sightglass/internal/safewrite"
)

// journalSuffix names the note that lies beside an edit's backup.
const journalSuffix = ".undo"

// A Kept is an applied edit that a later run of the program can undo.
type Kept struct {
	*Edit
	Server string // the name of the server that it was for
	Batch  string // the same for the edits that one command made
}

type journalEntry struct {
	Version int      `json:"version"`
	Client  string   `json:"client"`
	Path    string   `json:"path"`
	Project string   `json:"project,omitempty"`
	Server  string   `json:"server"`
	Batch   string   `json:"batch"`
	Repairs []string `json:"repairs,omitempty"`
	After   []byte   `json:"after"`
}

// Keep notes an applied edit beside its backup.
func (k Kept) Keep() error {
	text, _ := json.Marshal(journalEntry{1, k.File.Client.ID, k.File.Path, k.File.Project, k.Server, k.Batch, k.Repairs, k.after})
	return safewrite.Create(k.Backup+journalSuffix, text, 0o600)
}

// Forget drops the note of an edit that has been undone. The backup stays.
func (e *Edit) Forget() { os.Remove(e.Backup + journalSuffix) }

// Kept returns the edits that can still be undone, newest first.
func (f *Finder) Kept() []Kept {
	names, _ := fs.Glob(os.DirFS(f.Home.Backups()), "*/*"+journalSuffix)
	slices.SortFunc(names, func(a, b string) int { return strings.Compare(filepath.Base(b), filepath.Base(a)) })
	var kept []Kept
	for _, name := range names {
		backup := filepath.Join(f.Home.Backups(), strings.TrimSuffix(name, journalSuffix))
		var j journalEntry
		note, _ := os.ReadFile(backup + journalSuffix)
		text, err := os.ReadFile(backup)
		if err != nil || json.Unmarshal(note, &j) != nil || j.Version != 1 || ClientByID(j.Client) == nil {
			continue
		}
		before := &File{Client: ClientByID(j.Client), Path: j.Path, Project: j.Project}
		after := *before
		before.parse(text)
		after.parse(j.After)
		after.repairs = j.Repairs
		if edit := Propose(before, &after); edit != nil {
			edit.Backup = backup
			kept = append(kept, Kept{edit, j.Server, j.Batch})
		}
	}
	return kept
}

// Earlier returns a server as it stood at a past time, as far as the backups show.
func (f *Finder) Earlier(s *Server, at time.Time) *Server {
	folder := filepath.Join(f.Home.Backups(), s.File.Client.ID)
	backups, _ := os.ReadDir(folder)
	for _, backup := range backups {
		if name := backup.Name(); name > at.UTC().Format(backupTime) && strings.HasSuffix(name, "-"+filepath.Base(s.File.Path)) {
			if was := readFile(s.File.Client, filepath.Join(folder, name), s.File.Project).server(s); was != nil {
				return was
			}
		}
	}
	return s
}
