// Package launch works out which program a command means: for a client, for
// the user's terminal, and for the proxy that stands between them. It starts
// nothing but the user's own shell.
package launch

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

// A System is the setting in which a command is looked up. It is passed in, so
// that every platform's rules can be tested on any.
type System struct {
	OS  string   // as runtime.GOOS
	Env []string // NAME=value
	Dir string   // the working folder; empty for this process's own
}

// Here returns this process's system.
func Here() System { return System{OS: runtime.GOOS, Env: os.Environ()} }

// Windows reports whether Windows' rules apply.
func (s System) Windows() bool { return s.OS == "windows" }

func (s System) index(name string) int {
	return slices.IndexFunc(s.Env, func(entry string) bool {
		if len(entry) <= len(name) || entry[len(name)] != '=' {
			return false
		}
		return entry[:len(name)] == name || s.Windows() && strings.EqualFold(entry[:len(name)], name)
	})
}

// Lookup returns the value of a variable and whether it is set.
func (s System) Lookup(name string) (string, bool) {
	if i := s.index(name); i >= 0 {
		return s.Env[i][len(name)+1:], true
	}
	return "", false
}

// Get returns the value of a variable, or "".
func (s System) Get(name string) string {
	value, _ := s.Lookup(name)
	return value
}

// With returns a copy of s in which a variable is set.
func (s System) With(name, value string) System {
	s.Env = slices.Clone(s.Env)
	if i := s.index(name); i >= 0 {
		s.Env[i] = s.Env[i][:len(name)+1] + value
	} else {
		s.Env = append(s.Env, name+"="+value)
	}
	return s
}

// Names returns the names of the variables, sorted.
func (s System) Names() []string {
	names := make([]string, 0, len(s.Env))
	for _, entry := range s.Env {
		if name, _, _ := strings.Cut(entry, "="); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Path returns the folders in which commands are looked for.
func (s System) Path() []string {
	list, set := s.Lookup("PATH")
	if !set && !s.Windows() {
		return []string{"/usr/bin", "/bin"} // what execvp falls back on
	}
	return s.SplitPath(list)
}

// WithPath returns a copy of s whose PATH is the given folders.
func (s System) WithPath(folders []string) System { return s.With("PATH", s.JoinPath(folders)) }

func (s System) listSeparator() string {
	if s.Windows() {
		return ";"
	}
	return ":"
}

// SplitPath splits a list of folders, as PATH holds them.
func (s System) SplitPath(list string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(list, s.listSeparator())
}

// JoinPath is the reverse of SplitPath.
func (s System) JoinPath(folders []string) string { return strings.Join(folders, s.listSeparator()) }

// Union returns a, and then those of b that are new.
func Union(a, b []string) []string {
	all := slices.Clone(a)
	for _, folder := range b {
		if !slices.Contains(all, folder) {
			all = append(all, folder)
		}
	}
	return all
}
