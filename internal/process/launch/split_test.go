package launch

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		os, line string
		want     []string
	}{
		{"linux", " npx  -y\t@scope/a ", []string{"npx", "-y", "@scope/a"}},
		{"linux", `a "b c" 'd e' f\ g ""`, []string{"a", "b c", "d e", "f g", ""}},
		{"linux", "a http://h/?x=1&y=2#z $HOME $(b) `c` ; | 2>d", []string{"a", "http://h/?x=1&y=2#z", "$HOME", "$(b)", "`c`", ";", "|", "2>d"}},
		{"linux", `node C:\mcp\a.js`, []string{"node", `C:\mcp\a.js`}},
		{"windows", `"C:\Program Files\node.exe" it's\a.js`, []string{`C:\Program Files\node.exe`, `it's\a.js`}},
		{"linux", `a "open`, nil},
		{"linux", " ", nil},
	} {
		got, err := System{OS: c.os}.Split(c.line)
		if !slices.Equal(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%s: got %q, %v; want %q", c.line, got, err, c.want)
		}
	}
}

func TestSingleQuotesInAWrittenLineAreQuotesOnWindowsToo(t *testing.T) {
	for line, want := range map[string][]string{
		`npx -e K='a b' 'C:\My notes\a.js'`:  {"npx", "-e", "K=a b", `C:\My notes\a.js`},
		`node C:\O'Hara\a.js C:\O'Hara\b.js`: {"node", `C:\O'Hara\a.js`, `C:\O'Hara\b.js`},
	} {
		for _, os := range []string{"windows", "linux"} {
			if got, err := (System{OS: os}).SplitWritten(line); err != nil || !slices.Equal(got, want) {
				t.Errorf("on %s, %s gives %q, %v", os, line, got, err)
			}
		}
	}
}
