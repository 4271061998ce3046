package configfinder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sightglass/internal/process/launch"
)

// Unreadable says, as a sentence, what comes of a config that the client cannot read.
func (c *Client) Unreadable() string {
	if c.Overwrites() {
		return c.Name + " cannot read it, and may erase your servers at its next start."
	}
	return c.Name + " cannot read it."
}

// Warnings lists what in the file may keep its client from reading it.
func (file *File) Warnings() []string {
	var warnings []string
	refusal := file.Refusal()
	if refusal.BOM {
		warnings = append(warnings, "This file starts with an invisible byte-order mark. "+file.Client.Unreadable())
	}
	if fault := refusal.NotJSON; fault != nil {
		warnings = append(warnings, fmt.Sprintf("Line %d has %s, which %s does not accept.", fault.Line, fault.Cause, file.Client.Name))
	}
	for _, slip := range file.slips {
		warnings = append(warnings, slip.Message+" "+slip.Fix)
	}
	return warnings
}

// Warnings lists what may keep a server from starting, wrapped or not.
func (f *Finder) Warnings(s *Server) []string {
	if s.Transport != Stdio || s.Fault != "" || s.ReadOnly {
		return nil
	}
	var warnings []string
	if f.ProxyIsMissing(s) {
		warnings = append(warnings, fmt.Sprintf("The entry pointed at %s, which is gone.", s.proxy))
	}
	words := s.words(f.System)
	if _, err := f.rescue(s); err != nil {
		warnings = append(warnings, f.explainMissing(s, words[0], err))
	}
	for i, word := range words {
		if path := launch.RelativePath(words, i); path != "" && !s.anchored(path) && !s.hasFolder() && !s.hasPlaceholder(word) {
			what := fmt.Sprintf("The argument %s", word)
			if i == 0 {
				what = "The command " + word
			}
			warnings = append(warnings, fmt.Sprintf("%s is a relative path, and %s may start the server in any folder. Use a full path.", what, s.File.Client.Name))
		}
	}
	m := newMask(s)
	for i, warning := range warnings {
		warnings[i] = m.String(warning)
	}
	return warnings
}

// UnwrapWarning says why a server may stop working once it is unwrapped, or returns "".
func (f *Finder) UnwrapWarning(s *Server) string {
	if s.MockedBy() != "" {
		return strings.TrimSpace("Unwrapping takes the mock out too, so the real server answers again. " + f.needForProxy(s))
	}
	return f.needForProxy(s)
}

// needForProxy says why a server may fail without the proxy, or returns "".
func (f *Finder) needForProxy(s *Server) string {
	if repairs := s.options.Repairs(); len(repairs) > 0 {
		return "Unwrapping undoes a fix that only the proxy can make (" + strings.Join(repairs, ", ") + "), so the server may fail again."
	}
	if !s.Wrapped || s.options.Exec == "" || s.File.Client.Habits.FromTerminal {
		return ""
	}
	client := f.System.Desktop()
	if path, set := s.variable("PATH"); set {
		client = client.With("PATH", path)
	}
	if _, err := client.Find(s.words(f.System)[0]); err != nil {
		return fmt.Sprintf("Without the proxy, %s may not find %s. Write its full path in the entry, or let `sightglass doctor --fix` do that.",
			s.File.Client.Name, s.words(f.System)[0])
	}
	return ""
}

func (f *Finder) explainMissing(s *Server, command string, err error) string {
	// A slash in an argument, as in "npx -y @scope/server", makes the whole look like a path.
	if first, _, spaced := strings.Cut(command, " "); spaced && !s.split() {
		if _, lost := f.terminal().Find(first); lost == nil || !f.System.IsPath(first) {
			return fmt.Sprintf("The command %q was not found: %s takes it as one program's name. Move the arguments to \"args\".", command, s.File.Client.Name)
		}
	}
	if !errors.Is(err, launch.ErrNotOnPath) {
		return "The command " + err.Error() + "."
	}
	text := fmt.Sprintf("The command %s was not found, and your terminal cannot find it either. Install it, or give its full path.", command)
	return strings.TrimSpace(text + " " + f.terminal().Problem)
}

// anchored reports whether a relative path is in the folder of the project that
// the entry belongs to, in which the client starts it.
func (s *Server) anchored(path string) bool {
	_, err := os.Stat(filepath.Join(s.Project, path))
	return s.Project != "" && err == nil
}
