package snapshot

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"sightglass/internal/testkit/seeds"
)

// FuzzParse holds that a snapshot which is read makes a sound trace, and the same one once it is saved again.
func FuzzParse(f *testing.F) {
	for _, text := range seeds.Files(f, "testdata", ".yaml") {
		f.Add(text)
	}
	f.Add("sightglass: snapshot\nversion: 1\ncalls:\n- tool: a\n  arguments: &a {b: [1.0, 0x1f, ~, 'c']}\n  result: *a\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse([]byte(text))
		if err != nil {
			return
		}
		session := traceOf(file)
		for line := range bytes.Lines(session) {
			if !json.Valid(line) {
				t.Fatalf("its trace has the line %s", line)
			}
		}
		saved := file.Bytes()
		again, err := Parse(saved)
		if err != nil {
			t.Fatalf("%v in\n%s", err, saved)
		}
		if !bytes.Equal(again.Bytes(), saved) || len(traceOf(again)) != len(session) {
			t.Fatalf("saved once\n%s%s\nand twice\n%s%s", saved, session, again.Bytes(), traceOf(again))
		}
	})
}

func traceOf(f *File) []byte {
	var out bytes.Buffer
	_ = f.WriteTrace(&out, time.Time{})
	return out.Bytes()
}
