package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
)

const olderTrace = `{"sightglass":1,"type":"start","name":"a","recorder":{"version":"0.1.0"},"launch":{"argv":["notes","-p","Tulip9harbor"]}}
{"seq":1,"type":"message","from":"client","message":{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"open"}}}
{"seq":2,"type":"stderr","from":"server","text":"refused Tulip9harbor"}
{"seq":3,"type":"message","from":"server","message":{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":"refused Tulip9harbor"}}}
`

func TestAnOlderRecordersTraceIsReadByTodaysRules(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.jsonl")
	if err := os.WriteFile(path, []byte(olderTrace), 0o600); err != nil {
		t.Fatal(err)
	}
	var shown []string
	var places []trace.Place
	s, err := session.Open(path, session.Observer{
		Record:  func(r *trace.Record) { shown, places = append(shown, r.Text+r.Message), append(places, r.Place) },
		Settled: func(c *session.Call) { shown = append(shown, c.Error) },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.ReadAll(); err != nil {
		t.Fatal(err)
	}
	for _, place := range places {
		r, _ := s.Cursor().RecordAt(place)
		shown = append(shown, r.Text+r.Message)
	}
	if all := fmt.Sprint(s.Header.Launch.Argv, shown); strings.Contains(all, "Tulip") || strings.Count(all, "refused [REDACTED]") != 5 {
		t.Errorf("it shows %s", all)
	}
}
