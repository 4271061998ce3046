package actions

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"sightglass/configfinder"
	"sightglass/internal/base/safewrite"
)

// A rememberedEntry is the entry that a snapshot runs against on this machine. The snapshot itself is
// committed, so it cannot say. Losing the list of these only means that the user is asked again.
type rememberedEntry struct {
	Server string `json:"server"` // as the snapshot names it, so that another file in its place inherits nothing
	Client string `json:"client"`
	Config string `json:"config"`
	Entry  string `json:"entry"`
}

func (c *Configs) readRemembered() map[string]rememberedEntry {
	bySnapshot := map[string]rememberedEntry{}
	if text, err := os.ReadFile(c.Home.SnapshotEntries()); err != nil || json.Unmarshal(text, &bySnapshot) != nil || bySnapshot == nil {
		return map[string]rememberedEntry{}
	}
	return bySnapshot
}

func (c *Configs) realPath(path string) string {
	path = c.System.Abs(path)
	real, _ := filepath.EvalSymlinks(path)
	return cmp.Or(real, path)
}

// rememberedEntry returns nil if there is none, or if it is gone from its config.
func (c *Configs) rememberedEntry(snapshot, server string) *configfinder.Server {
	r, known := c.readRemembered()[c.realPath(snapshot)]
	if !known || r.Server != server {
		return nil
	}
	for _, s := range c.Open(r.Config, configfinder.ClientByID(r.Client)).Servers {
		if s.ID() == r.Entry {
			return s
		}
	}
	return nil
}

// remember notes a snapshot's entry, or with nil that it has none.
func (c *Configs) remember(snapshot, server string, s *configfinder.Server) error {
	path := c.Home.SnapshotEntries()
	if _, known := c.readRemembered()[c.realPath(snapshot)]; !known && s == nil {
		return nil
	}
	lock := flock.New(path + ".lock")
	if err := cmp.Or(os.MkdirAll(string(c.Home), 0o700), lock.Lock()); err != nil {
		return err
	}
	defer lock.Close()
	all := c.readRemembered()
	if delete(all, c.realPath(snapshot)); s != nil {
		all[c.realPath(snapshot)] = rememberedEntry{server, s.File.Client.ID, s.File.Path, s.ID()}
	}
	text, _ := json.MarshalIndent(all, "", "  ") // strings alone
	return safewrite.Create(path, text, 0o600)
}

// RememberTarget makes a snapshot run against the entry with an id or a name from now on.
func (c *Configs) RememberTarget(snapshot, entry string) error {
	h, _, err := c.caller.describe(snapshot)
	if err != nil {
		return err
	}
	s, err := c.choose(entry, c.Index().Servers)
	if err != nil {
		return err
	}
	return c.remember(snapshot, h.Name, s)
}
