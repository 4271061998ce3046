package library

import (
	"fmt"
	"os"
	"strings"
)

// Find returns the path of the session that a user means: a file, an id, a
// server's name (its newest session) or the start of an id. An empty
// reference means the newest session.
func (l *Library) Find(ref string) (string, error) {
	info, err := os.Stat(ref)
	isFile := err == nil && !info.IsDir()
	// A bare word is first a server's name: a server's program often lies nearby under the same one.
	if isFile && strings.ContainsAny(ref, `./\`) {
		return ref, nil
	}
	if err := l.Scan(); err != nil {
		return "", err
	}
	list := l.List()
	for _, matches := range []func(Summary) bool{
		func(s Summary) bool { return ref == "" || s.ID == ref },
		func(s Summary) bool { return s.Name == ref },
		func(s Summary) bool { return strings.EqualFold(s.Name, ref) },
	} {
		for _, s := range list {
			if matches(s) {
				return s.Path, nil
			}
		}
	}
	var ids []string
	path := ""
	for _, s := range list {
		if strings.HasPrefix(s.ID, strings.ToLower(ref)) {
			ids, path = append(ids, s.ID), s.Path
		}
	}
	switch {
	case isFile:
		return ref, nil
	case len(ids) == 1:
		return path, nil
	case len(ids) > 1:
		return "", fmt.Errorf("%q starts the ids of %d sessions, such as %s and %s: give more of it", ref, len(ids), ids[0], ids[1])
	case ref == "":
		return "", fmt.Errorf("there are no sessions in %s yet: wrap a server, or try `sightglass demo`", l.Dir)
	}
	return "", fmt.Errorf("%q is no file, session id or server name in %s: `sightglass sessions` lists them", ref, l.Dir)
}
