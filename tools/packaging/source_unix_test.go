//go:build unix

// Package packaging tests the logic of the scripts in build/, with stand-ins for the programs
// that they call. `make test-packages` installs the real packages.
package packaging

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sightglass/internal/testkit/product"
)

// A source is a scratch home with a copy of the scripts in source/, and stand-ins in fakes/.
type source struct {
	*product.Home
	t *testing.T
}

func newSource(t *testing.T) source {
	t.Helper()
	s := source{product.NewHome(t), t}
	s.Env = append(s.Env, "PATH="+s.Path("fakes")+":/usr/bin:/bin")
	for _, pattern := range []string{"Makefile", "LICENSE", "build/*.sh", "build/icon/*", "build/linux/*", "build/macos/*", "app/desktop/icon.png", "frontend/public/icon.svg"} {
		names, _ := fs.Glob(os.DirFS("../.."), pattern)
		for _, name := range names {
			text, err := os.ReadFile(filepath.Join("../..", name))
			if err != nil {
				t.Fatal(err)
			}
			s.Write("source/"+name, string(text), 0o755)
		}
	}
	s.Write("source/internal/base/version/version.go", "package version\n\nvar Number = \"0.4.2\"\n", 0o644)
	return s
}

// fake makes a stand-in that notes its arguments in ~/calls, and then runs the script.
func (s source) fake(name, script string) {
	s.Write(name, "#!/bin/sh\necho \"${0##*/} $*\" >>'"+s.Path("calls")+"'\n"+script+"\n", 0o755)
}

func (s source) read(name string) string {
	text, _ := os.ReadFile(s.Path(name))
	return string(text)
}

// try runs a shell line in source/.
func (s source) try(line string) (string, error) {
	cmd := exec.CommandContext(s.t.Context(), "/bin/sh", "-ec", line)
	cmd.Dir, cmd.Env = s.Path("source"), s.Env
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (s source) run(line string) string {
	s.t.Helper()
	out, err := s.try(line)
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return out
}

// wantInOrder checks that the text has each part, after the one before it.
func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}
