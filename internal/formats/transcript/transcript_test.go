package transcript

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func fixture(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestVersion1IsWrittenAndRead(t *testing.T) {
	lines, saved := fixture(t, "../trace/testdata/v1.jsonl"), fixture(t, "testdata/v1.yaml")
	var written bytes.Buffer
	if _, err := NewWriter(&written).Write([]byte(lines)); err != nil || written.String() != saved {
		t.Errorf("%v, wrote:\n%s", err, &written)
	}
	for name, text := range map[string]string{
		"as written": saved,
		"CRLF":       strings.ReplaceAll(saved, "\n", "\r\n"),
		"BOM":        "\uFEFF" + saved,
		"comments":   "\n# Mine\n\n" + saved,
	} {
		if got, err := Trace([]byte(text)); !Is([]byte(text)) || err != nil || string(got) != lines {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}

func TestOtherFilesAreNoTranscripts(t *testing.T) {
	for _, text := range []string{"", "sightglass: snapshot\ntext: |\n  sightglass: transcript\n", `{"sightglass":1}`} {
		if Is([]byte(text)) {
			t.Errorf("took %q", text)
		}
	}
}

func TestBadTranscriptsAreExplained(t *testing.T) {
	const start = "sightglass: transcript\nversion: 1\nsession: {id: a}\n"
	for text, want := range map[string]string{
		"sightglass: transcript\nversion: 2\n": "upgrade Sightglass",
		"sightglass: transcript\n":             "version: 1",
		"sightglass: transcript\nversion: 1\n": "`session`",
		start + "records: 3\n":                 "must be a list",
		start + "records:\n- seq: 1\n":         "number 1 has no `type`",
		start + "records:\n- {\n":              "line 5",
		start + "records: &all [*all]\n":       "nested",
	} {
		if _, err := Trace([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
