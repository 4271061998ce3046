package generate

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"sightglass/internal/base/safewrite"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/protocol/jsonrpc"
)

const aboutPlanned = `# The calls below have no answer yet. To add one, take the "# " from the start of its lines,
# check its arguments, and run "sightglass verify --update".
`

// Write saves the snapshot. Calls without an answer are comments at its end, so that verify does not make them.
func (p *Plan) Write(path string) error {
	answered, planned := p.file, snapshot.File{}
	for _, c := range p.Calls {
		if c.Status == Answered || c.Status == Refused {
			answered.Calls = append(answered.Calls, c.saved)
		} else {
			planned.Calls = append(planned.Calls, c.unanswered())
		}
	}
	var text strings.Builder
	if _, calls, some := strings.Cut(string(planned.Bytes()), "\ncalls:\n"); !some {
		text.Write(answered.Bytes())
	} else {
		text.WriteString(strings.Replace(string(answered.Bytes()), "\ncalls: []\n", "\ncalls:\n", 1) + aboutPlanned)
		for line := range strings.Lines(calls) {
			text.WriteString("# " + line)
		}
	}
	if before, err := os.ReadFile(path); err == nil {
		return safewrite.Replace(path, before, []byte(text.String()))
	} else if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return safewrite.Create(path, []byte(text.String()), 0o644)
}

// FileName returns a name for a server's snapshot, which is safe whatever the server calls itself.
func FileName(server string) string {
	words := strings.FieldsFunc(strings.ToLower(jsonrpc.Clip(server, 80)), func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_'
	})
	return cmp.Or(strings.Join(words, "-"), "server") + ".yaml"
}
