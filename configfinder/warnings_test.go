package configfinder

import (
	"strings"
	"testing"

	"sightglass/internal/config/jsonedit"
)

func TestFileWarnings(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{desktopFile, notesConfig, ""},
		{desktopFile, jsonedit.BOM + notesConfig, "byte-order mark"},
		{codeFile, jsonedit.BOM + notesConfig, ""},
		{codeFile, "\n// mine\n" + notesConfig, "Line 2 has a comment"},
		{desktopFile, "{\n\"a\": 1,\n}", "Line 2 has a comma before a closing bracket"},
		{cursorFile, "// mine\n" + notesConfig, ""},
	} {
		f := newFixture(t)
		got := strings.Join(f.Open(f.write(c.file, c.text), nil).Warnings(), "\n")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s holding %q: got %q, want %q", c.file, c.text, got, c.want)
		}
	}
}
