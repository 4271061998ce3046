package launch

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"
)

// FuzzSplit only reads its lines: it looks for no program, and expands no placeholder.
func FuzzSplit(f *testing.F) {
	f.Add(` npx  -y "b c" 'd e' f\ g "" http://h/?x=1&y=2#z $(b) 2>d ${env:A} ~/x`, "linux")
	f.Add(`"C:\Program Files\node.exe" it's\a.js {env:A} ${{ secrets.B }}`, "windows")
	f.Fuzz(func(t *testing.T, line, os string) {
		if found := Syntax(-1).First(line); !strings.Contains(line, found) {
			t.Fatalf("it has no placeholder %q", found)
		}
		if !utf8.ValidString(line) {
			return
		}
		system := System{OS: os}
		ServerName([]string{line})
		words, err := system.Split(line)
		if !strings.ContainsAny(line, `"'\`) {
			if want := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" \t\r\n", c) }); !slices.Equal(words, want) {
				t.Fatalf("got %q, %v; want %q", words, err, want)
			}
		}
		// Any words come back from a line that quotes them as a shell needs.
		want := strings.Split(line, ",")
		if quoted := shellquote.Join(want...); !system.Windows() && !windowsPath.Get().MatchString(quoted) && !strings.ContainsAny(line, "\r") {
			if got, err := system.Split(quoted); !slices.Equal(got, want) {
				t.Fatalf("%s gives %q, %v; want %q", quoted, got, err, want)
			}
		}
		if shown := Join(want); !strings.ContainsAny(line, "\\\r") && !system.Windows() && !windowsPath.Get().MatchString(shown) {
			if got, err := system.Split(shown); !slices.Equal(got, want) {
				t.Fatalf("%s gives %q, %v; want %q", shown, got, err, want)
			}
		}
	})
}
