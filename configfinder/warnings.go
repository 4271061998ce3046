package configfinder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/jsonedit"
	"sightglass/internal/launch"
	"sightglass/internal/redact"
)

// Warnings lists what in the file may keep its client from reading it.
func (file *File) Warnings() []string {
	var warnings []string
	if file.Err != nil {
		return nil
	}
	if file.Client.noBOM && strings.HasPrefix(string(file.text[:min(len(file.text), 3)]), jsonedit.BOM) {
		warnings = append(warnings, fmt.Sprintf("This file starts with an invisible byte-order mark. %s cannot read it, and may erase your servers at its next start.", file.Client.Name))
	}
	if file.Client.strict {
		if fault := jsonedit.Strict(file.text); fault != nil {
			warnings = append(warnings, fmt.Sprintf("Line %d has %s, which %s does not accept.", fault.Line, fault.Cause, file.Client.Name))
		}
	}
	return warnings
}

// Warnings lists what may keep a server from starting, wrapped or not.
func (f *Finder) Warnings(s *Server) []string {
	if s.Transport != Stdio || s.Fault != "" {
		return nil
	}
	var warnings []string
	if _, err := f.System.Find(s.proxy); s.Wrapped && err != nil && f.System.IsPath(s.proxy) && !hasPlaceholder(s.proxy) {
		warnings = append(warnings, fmt.Sprintf("The entry points at %s, which is gone. Unwrap it and wrap it again.", s.proxy))
	}
	words := s.words(f.System)
	if _, err := f.rescue(s); err != nil {
		warnings = append(warnings, f.explainMissing(s, words[0], err))
	}
	for i, word := range words {
		if path := relativePath(words, i); path != "" && !s.anchored(path) {
			what := fmt.Sprintf("The argument %s", word)
			if i == 0 {
				what = "The command " + word
			}
			warnings = append(warnings, fmt.Sprintf("%s is a relative path, and %s may start the server in any folder. Use a full path.", what, s.File.Client.Name))
		}
	}
	r := redact.New(redact.Rules{Env: s.env})
	for i, warning := range warnings {
		warnings[i] = r.String(warning)
	}
	return warnings
}

func (f *Finder) explainMissing(s *Server, command string, err error) string {
	// A slash in an argument, as in "npx -y @scope/server", makes the whole look like a path.
	if first, _, spaced := strings.Cut(command, " "); spaced && !s.split() {
		if _, lost := f.Terminal().Find(first); lost == nil || !f.System.IsPath(first) {
			return fmt.Sprintf("The command %q was not found: %s takes it as one program's name. Move the arguments to \"args\".", command, s.File.Client.Name)
		}
	}
	if !errors.Is(err, launch.ErrNotOnPath) {
		return "The command " + err.Error() + "."
	}
	text := fmt.Sprintf("The command %s was not found, not even by your terminal. Install it, or give its full path.", command)
	return strings.TrimSpace(text + " " + f.Terminal().Problem)
}

var scriptExtensions = []string{".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".jar", ".rb", ".php", ".sh", ".ps1", ".dll"}

// relativePath returns the relative path that words[i] holds, or "".
func relativePath(words []string, i int) string {
	word := words[i]
	if _, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(word, "-") {
		word = value
	}
	slashed := strings.ReplaceAll(word, `\`, "/")
	switch {
	case slices.Contains([]string{"docker", "podman"}, launch.Name(words[0])) && !strings.HasPrefix(slashed, "./"):
		return "" // paths inside the container
	case word == "." || word == ".." || strings.HasPrefix(slashed, "./") || strings.HasPrefix(slashed, "../"):
	case word == "" || strings.ContainsAny(slashed[:1], "/~@-%$") || strings.ContainsAny(word, ": "):
		return ""
	case i == 0 && strings.Contains(slashed, "/"):
	case i == 0 || !slices.Contains(scriptExtensions, strings.ToLower(filepath.Ext(word))):
		return ""
	}
	if slices.Contains(words[:max(i-1, 0)], "--directory") {
		return "" // uv changes to that folder first
	}
	return word
}

// anchored reports whether a relative path is in the folder of the project that
// the entry belongs to, in which the client starts it.
func (s *Server) anchored(path string) bool {
	_, err := os.Stat(filepath.Join(s.Project, path))
	return s.Project != "" && err == nil
}
