package trace_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"sightglass/internal/formats/trace"
)

func fixture(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("testdata/v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

type fataler interface{ Fatal(...any) }

// read returns a trace's records without their places.
func read(t fataler, text string) (*trace.Reader, []trace.Record) {
	r, err := trace.NewReader(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	var records []trace.Record
	for {
		record, err := r.Next()
		if errors.Is(err, io.EOF) {
			return r, records
		} else if err != nil {
			t.Fatal(err)
		}
		if again, err := trace.ReadAt(strings.NewReader(text), record.Place); !r.Transcoded() && (err != nil || !reflect.DeepEqual(again, record)) {
			t.Fatal("ReadAt gives", again, err, "for", record)
		}
		record.Place = trace.Place{}
		records = append(records, record)
	}
}

func TestVersion1OpensWhole(t *testing.T) {
	r, records := read(t, fixture(t))
	if h := r.Header; h.Format != 1 || h.Name != "notes" || h.Client != "cursor" || h.Launch.Program != "/home/sam/bin/notes-server" || r.Torn() {
		t.Errorf("header = %+v", h)
	}
	var types []trace.Type
	for _, record := range records {
		types = append(types, record.Type)
	}
	if want := []trace.Type{"message", "stderr", "stray", "message", "message", "message", "gap", "message", "message", "end"}; !slices.Equal(types, want) {
		t.Fatalf("types = %q", types)
	}
	if !records[1].InvalidUTF8 || records[4].Redacted[0] != "field" || records[6].Lost != 2 || records[8].Payload != trace.Truncated {
		t.Errorf("a state is missing: %+v", records)
	}
	if e := records[9].Ending; e.Failed() || e.Records != 9 || e.Lost != 2 {
		t.Errorf("ending = %+v", e)
	}
}

func TestATraceThatWasSavedAgainReadsTheSame(t *testing.T) {
	text := fixture(t)
	_, want := read(t, text)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, variant := range map[string]string{
		"byte order mark": "\uFEFF" + text,
		"UTF-16":          wide,
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"blank lines":     "\n" + strings.ReplaceAll(text, "\n", "\n \n"),
		"no last newline": strings.TrimSpace(text),
		"unknown fields":  strings.ReplaceAll(text, `"seq":`, `"later":{"type":[1]},"seq":`),
	} {
		if r, got := read(t, variant); !reflect.DeepEqual(got, want) || r.Torn() {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestDamageCostsOnlyItsOwnLine(t *testing.T) {
	text := fixture(t)
	_, whole := read(t, text)
	if r, got := read(t, text[:len(text)-9]); !r.Torn() || !reflect.DeepEqual(got, whole[:9]) {
		t.Errorf("torn last line: %+v", got)
	}
	want := slices.Clone(whole)
	want[1] = trace.Record{Type: trace.Damaged}
	for _, damage := range []string{`{"seq":2,"ty`, "\x00\x00", "42", `{"type":"message"}`, strings.Repeat("[", 1<<20)} {
		lines := strings.Split(text, "\n")
		lines[2] = damage
		if _, got := read(t, strings.Join(lines, "\n")); !reflect.DeepEqual(got, want) {
			t.Errorf("%.20q: got %+v", damage, got)
		}
	}
}

func TestFilesThatCannotBeReadSayWhy(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "empty",
		"hello\n":                            "not a Sightglass trace",
		`{"jsonrpc":"2.0"}` + "\n":           "not a Sightglass trace",
		`{"sightglass":1,"name":7}` + "\n":   "first line is damaged",
		`{"sightglass":2,"launch":1}` + "\n": "format 2, and this Sightglass reads up to format 1: upgrade",
	} {
		if _, err := trace.NewReader(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAReaderFollowsAGrowingFileByteByByte(t *testing.T) {
	header, rest, _ := strings.Cut(fixture(t), "\n")
	file := bytes.NewBufferString(header + "\n")
	r, err := trace.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var got []trace.Record
	for i := range len(rest) {
		file.WriteByte(rest[i])
		if record, err := r.Next(); err == nil {
			record.Place = trace.Place{}
			got = append(got, record)
		}
	}
	if _, want := read(t, fixture(t)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
