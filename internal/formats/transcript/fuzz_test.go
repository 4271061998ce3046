package transcript

import (
	"bytes"
	"encoding/json"
	"testing"

	"sightglass/internal/testkit/seeds"
)

// FuzzTrace holds that a transcript gives lines of JSON, which are the same after they are written and read again.
func FuzzTrace(f *testing.F) {
	for _, text := range seeds.Files(f, "testdata", ".yaml") {
		f.Add([]byte(text))
	}
	f.Add([]byte("version: 1\nsession: {id: a}\nrecords:\n- type: message\n  message: {a: [1.0, 0x1f, ~, 'b'], c: \"d\\n e\"}\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		lines, err := Trace(text)
		if err != nil {
			return
		}
		for line := range bytes.Lines(lines) {
			if !json.Valid(line) {
				t.Fatalf("it gives the line %s", line)
			}
		}
		var written bytes.Buffer
		if _, err := NewWriter(&written).Write(lines); err != nil {
			t.Fatal(err)
		}
		if again, err := Trace(written.Bytes()); err != nil || !bytes.Equal(again, lines) {
			t.Fatalf("%s\nis written as\n%s\nwhich gives\n%s%v", lines, &written, again, err)
		}
	})
}
