package actions

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"sightglass/configfinder"
	"sightglass/internal/base/safewrite"
)

// A rememberedEntry is the entry that a snapshot runs against on this machine. The snapshot itself is
// committed, so it cannot say. Losing the list of these only means that the user is asked again.
type rememberedEntry struct {
	Server string `json:"server"` // as the snapshot names it, so that another server's file in its place inherits nothing
	Sum    string `json:"sum"`    // of the file, by which it is known if it is moved over another
	Client string `json:"client"`
	Config string `json:"config"`
	Entry  string `json:"entry"`
	Starts string `json:"starts"` // a hash of what the entry starts, by which it is known under another name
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

func fileSum(path string) string {
	text, _ := os.ReadFile(path) // one that cannot be read is not run either
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

func definitionSum(s *configfinder.Server) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", s.Definition())))
}

// rememberedEntry returns nil if there is none, or if it is gone from its config. Both the snapshot and its
// entry may have been edited since, but neither may have given its place to another.
func (c *Configs) rememberedEntry(snapshot, server string) *configfinder.Server {
	all := c.readRemembered()
	r, known := all[c.realPath(snapshot)]
	if !known || r.Server != server {
		return nil
	}
	sum := fileSum(snapshot)
	for _, other := range all {
		if sum != r.Sum && sum == other.Sum && other.Entry != r.Entry {
			return nil
		}
	}
	unchanged := func(s *configfinder.Server) bool { return definitionSum(s) == r.Starts }
	for _, s := range c.Open(r.Config, configfinder.ClientByID(r.Client)).Servers {
		renamed := func(other *configfinder.Server) bool {
			return other.CopyOf() == r.Entry || other.File.Path == r.Config && unchanged(other)
		}
		if s.ID() == r.Entry && (unchanged(s) || !slices.ContainsFunc(c.Index().Servers, renamed)) {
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
		all[c.realPath(snapshot)] = rememberedEntry{server, fileSum(snapshot), s.File.Client.ID, s.File.Path, s.ID(), definitionSum(s)}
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
