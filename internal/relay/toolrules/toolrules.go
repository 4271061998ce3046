// Package toolrules keeps the list of tools that the user has blocked or hidden.
package toolrules

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/home"
	"sightglass/internal/base/safewrite"
)

const (
	version     = 1
	maxFileSize = 4 << 20
)

// Lease is how long a proxy may rely on rules that it has read. A writer waits
// that long before it returns, so no proxy needs to be told of a change.
const Lease = 50 * time.Millisecond

// A Rule blocks or hides one tool of one server.
type Rule struct {
	Client string `json:"client,omitempty"` // empty for every client
	Server string `json:"server"`
	Tool   string `json:"tool"`
	Hide   bool   `json:"hide,omitempty"` // false means block
}

// Covers reports whether r applies to a server as a client runs it.
func (r Rule) Covers(client, server string) bool {
	return r.Server == server && (r.Client == "" || r.Client == client)
}

type file struct {
	Version int    `json:"version"`
	Rules   []Rule `json:"rules"`
}

// Path returns the file that holds the rules. Set replaces it by a rename, so watch its folder.
func Path(dir home.Dir) string { return dir.ToolRules() }

// Load returns the rules in the order in which they were set. The file need not exist.
func Load(dir home.Dir) ([]Rule, error) {
	path := Path(dir)
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil //nolint:nilerr // a folder that cannot be searched holds no rules
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s must be a file of at most 4 MiB", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// An empty file counts as damaged, so that one caught half saved lifts no rule.
	var f file
	switch err := json.Unmarshal(bom.Decode(text), &f); {
	case f.Version > version:
		return nil, fmt.Errorf("%s is in format %d; upgrade Sightglass to read it", path, f.Version)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged (%w); repair or delete it", path, err)
	case f.Version != version:
		return nil, fmt.Errorf("%s has no version; repair or delete it", path)
	}
	return f.Rules, nil
}

// Set adds or removes exactly r. When it returns, running proxies apply the
// change to the next call. It leaves a file that it cannot read alone.
func Set(dir home.Dir, r Rule, on bool) error {
	if r.Server == "" || r.Tool == "" {
		return errors.New("a rule needs the name of a server and of a tool")
	}
	return Update(dir, func(rules []Rule) []Rule {
		if !on {
			return slices.DeleteFunc(rules, func(other Rule) bool { return other == r })
		}
		if slices.Contains(rules, r) {
			return rules
		}
		return append(rules, r)
	})
}

// Update is Set for any change, which is made as one step.
func Update(dir home.Dir, change func([]Rule) []Rule) error {
	if err := rewrite(dir, change); err != nil {
		return err
	}
	time.Sleep(Lease)
	return nil
}

func rewrite(dir home.Dir, change func([]Rule) []Rule) error {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return err
	}
	lock := flock.New(Path(dir) + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock %s: %w", Path(dir), err)
	}
	defer lock.Close()
	before, err := Load(dir)
	if err != nil {
		return err
	}
	after := change(slices.Clone(before))
	if slices.Equal(before, after) {
		return nil
	}
	text, err := json.MarshalIndent(file{version, after}, "", "  ")
	if err != nil {
		return err
	}
	return safewrite.Create(Path(dir), append(text, '\n'), 0o600)
}

// State says what the rule makes of its tool: blocked or hidden.
func (r Rule) State() string {
	if r.Hide {
		return "hidden"
	}
	return "blocked"
}
