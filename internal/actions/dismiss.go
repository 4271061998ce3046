package actions

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"sightglass/internal/analysis/inbox"
	"sightglass/internal/base/safewrite"
	"sightglass/internal/process/launch"
)

// keepDismissal is far longer than a failure is listed for.
const keepDismissal = 365 * 24 * time.Hour

// dismissals returns, by key, the last failure of each cause that the user has dismissed.
// A file that cannot be read dismisses nothing.
func (c Caller) dismissals() map[string]time.Time {
	var all map[string]time.Time
	if text, err := os.ReadFile(c.Home.Dismissed()); err != nil || json.Unmarshal(text, &all) != nil || all == nil {
		return map[string]time.Time{}
	}
	return all
}

// Dismiss takes causes off the list until they happen again, or puts them back. Each key may be the start of one.
func (c Caller) Dismiss(causes []Cause, keys []string, dismissed bool) (chosen []Cause, err error) {
	for _, key := range keys {
		matches := where(causes, func(cause Cause) bool { return key != "" && strings.HasPrefix(cause.Key, key) })
		switch {
		case len(matches) == 0:
			return nil, fmt.Errorf("no failure has the key %q: `sightglass failures --all` lists them", key)
		case len(matches) > 1:
			return nil, fmt.Errorf("several failures have a key that starts with %q: give more of the key", key)
		case matches[0].Kind == inbox.Changed:
			return nil, fmt.Errorf("changed definitions stay marked until you accept them: `%s`", launch.Hint("tools", matches[0].Server, "--accept"))
		}
		matches[0].Dismissed = dismissed
		chosen = append(chosen, matches[0])
	}
	path := c.Home.Dismissed()
	if err := os.MkdirAll(string(c.Home), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	defer lock.Close()
	all := c.dismissals()
	maps.DeleteFunc(all, func(key string, last time.Time) bool {
		return time.Since(last) > keepDismissal && !slices.ContainsFunc(causes, func(cause Cause) bool { return cause.Key == key })
	})
	for _, cause := range chosen {
		if all[cause.Key] = cause.Last; !dismissed {
			delete(all, cause.Key)
		}
	}
	text, _ := json.MarshalIndent(all, "", "  ") // strings and times alone
	if err := safewrite.Create(path, append(text, '\n'), 0o600); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	}
	return chosen, nil
}
