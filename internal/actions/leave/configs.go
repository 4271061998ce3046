package leave

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/bom"
	"sightglass/internal/base/phrase"
	"sightglass/internal/base/safewrite"
	"sightglass/internal/config/history"
)

// An Entry is a server's entry that Sightglass is in.
type Entry struct {
	Client     string `json:"client"`
	ClientName string `json:"clientName"`
	Name       string `json:"name"`
	Config     string `json:"config"`
	// Action is "unwrap", or "remove" for Sightglass's own server.
	Action  string `json:"action"`
	Warning string `json:"warning,omitempty"`
}

// configs are those that the clients have, and any other that was ever edited.
type configs struct {
	*configfinder.Finder
	files     []*configfinder.File
	histories []*configfinder.History
	fault     error // why a history cannot be read
}

func findConfigs(f *configfinder.Finder) *configs {
	c := &configs{Finder: f}
	files, _ := f.Find()
	c.histories, c.fault = f.Histories(files)
	for _, h := range c.histories {
		files = append(files, h.File)
	}
	seen := map[string]bool{}
	for _, file := range files {
		// Two clients can read one file.
		if path := safewrite.Resolve(file.Path); !seen[path] && !file.ReadOnly() {
			seen[path], c.files = true, append(c.files, file)
		}
	}
	return c
}

func (c *configs) isOwn(s *configfinder.Server) bool { return c.Home.Serves(s.Entry().Argv) }

func (c *configs) entriesIn(file *configfinder.File) (entries []Entry) {
	for _, s := range file.Servers {
		e := Entry{file.Client.ID, file.Client.Name, s.Name, file.Path, "unwrap", c.UnwrapWarning(s)}
		if c.isOwn(s) {
			e.Action, e.Warning = "remove", ""
		} else if !s.Wrapped {
			continue
		}
		entries = append(entries, e)
	}
	return entries
}

func (c *configs) entries() []Entry {
	all := []Entry{}
	for _, file := range c.files {
		all = append(all, c.entriesIn(file)...)
	}
	return all
}

// release takes Sightglass out of one file, and returns the entries that it changed.
func (c *configs) release(file *configfinder.File) (done []Entry, err error) {
	const tries = 3 // a client may write the file between the read and the edit
	before := c.entriesIn(file)
	for changed := 0; len(before) > 0 && changed < tries; {
		file = file.Reread()
		var edit *configfinder.Edit
		if edit, err = c.nextEdit(file); edit == nil {
			break
		}
		if err = c.Apply(edit); errors.Is(err, configfinder.ErrChanged) {
			changed++
		} else if err != nil {
			break
		}
	}
	if file.Err != nil && len(before) > 0 {
		return nil, fmt.Errorf("cannot read %s: %w", file.Path, file.Err)
	}
	left := c.entriesIn(file)
	return slices.DeleteFunc(before, func(e Entry) bool { return slices.Contains(left, e) }), err
}

// nextEdit returns nil once there is nothing more to do.
func (c *configs) nextEdit(file *configfinder.File) (*configfinder.Edit, error) {
	if edits, err := c.Unwrap(file.Servers...); err != nil {
		return nil, err
	} else if len(edits) > 0 {
		return edits[0], nil
	}
	if at := slices.IndexFunc(file.Servers, c.isOwn); at >= 0 {
		return c.Remove(file.Servers[at])
	}
	return nil, nil
}

// obstacles says why the proxy or the backups may be needed even if every edit succeeds.
func (c *configs) obstacles() (reasons []string) {
	if c.fault != nil {
		reasons = append(reasons, fmt.Sprintf("Sightglass may not know of every config that it has edited: %s.", phrase.OneLine(c.fault.Error())))
	}
	for _, file := range c.files {
		if file.Err != nil && !errors.Is(file.Err, fs.ErrNotExist) && c.mayMatter(file) {
			reasons = append(reasons, fmt.Sprintf("%s cannot be read, and may need the proxy or a backup: %v. Repair it, or use `sightglass restore`.",
				file.Path, file.Err))
		}
		for _, s := range file.Servers {
			if !c.isOwn(s) && slices.ContainsFunc(s.Entry().Argv, c.namesProxy) {
				reasons = append(reasons, fmt.Sprintf("%s in %s starts Sightglass in a form that was written by hand. Take Sightglass out of that entry yourself.",
					s.Name, file.Path))
			}
		}
	}
	parked, err := c.Parked(c.files)
	if err != nil {
		reasons = append(reasons, fmt.Sprintf("Disabled servers may be lost: %v.", err))
	}
	for _, s := range parked {
		reasons = append(reasons, fmt.Sprintf("%s is disabled in %s, and only Sightglass has its entry. Enable or remove it.", s.Name, s.File.Client.Name))
	}
	var warned []*configfinder.Client
	for _, h := range c.histories {
		if client := h.File.Client; !slices.Contains(warned, client) && wasEdited(h) && c.WillOverwrite(client) != "" {
			warned = append(warned, client)
			reasons = append(reasons, client.Name+" is running, and could write a wrapped entry back. Quit it.")
		}
	}
	return reasons
}

func wasEdited(h *configfinder.History) bool {
	return slices.ContainsFunc(h.Versions, func(v history.Version) bool {
		return v.Reason == history.Edit || slices.ContainsFunc(v.Entries, func(e history.Entry) bool { return e.Wrapped })
	})
}

// mayMatter reports whether a broken file has a backup, or could name the proxy.
func (c *configs) mayMatter(file *configfinder.File) bool {
	if slices.ContainsFunc(c.histories, func(h *configfinder.History) bool { return h.Path == file.Path }) {
		return true
	}
	if info, err := os.Stat(file.Path); err == nil && !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(file.Path)
	if err != nil {
		return true
	}
	defer f.Close()
	const most = 256 << 20
	text, err := io.ReadAll(io.LimitReader(bom.Reader(f), most))
	return err != nil || len(text) == most || bytes.Contains(text, []byte("sightglass"))
}

// namesProxy goes by the end of the path, which may start with ~ or a variable.
func (c *configs) namesProxy(word string) bool {
	end := filepath.Base(string(c.Home)) + "/bin/sightglass"
	return strings.Contains(strings.ReplaceAll(word, `\`, "/"), end)
}

// lost says which servers exist only in the backups.
func (c *configs) lost() (notes []string) {
	for _, h := range c.histories {
		var names []string
		for _, loss := range h.Lost() {
			names = append(names, loss.Name)
		}
		if len(names) > 0 {
			notes = append(notes, fmt.Sprintf("%s vanished from %s. Once the backups are deleted, `sightglass restore` cannot bring that back.",
				phrase.List(names), h.Path))
		}
	}
	return notes
}
