package session

import (
	"errors"
	"os"
	"strings"
	"testing"

	"sightglass/internal/testkit/tracetest"
)

func open(t *testing.T, path string) (*Stream, *[]*Call) {
	t.Helper()
	rows := new([]*Call)
	s, err := Open(path, Observer{Started: func(c *Call) { *rows = append(*rows, c) }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s, rows
}

func TestALiveSessionIsFollowedUntilItsProxyDies(t *testing.T) {
	b := tracetest.New("notes").Client(call[1:])
	path, sync, stop := b.Live(t, t.TempDir())
	s, rows := open(t, path)
	expect := func(want string, live bool) {
		t.Helper()
		if err := s.ReadAll(); err != nil || describe(*rows) != want || s.Live != live || s.Finished() == live {
			t.Fatalf("got %s, live %v, %v; want %s", describe(*rows), s.Live, err, want)
		}
	}
	expect("a Pending", true)
	b.Server(`{"id":1,"result":{"n":7}}`).Client(`{"id":2,"method":"ping"}`)
	sync()
	expect("a OK | ping Pending", true)
	stop()
	expect("a OK | ping No answer", false)
	if notices := s.Notices(); len(notices) != 1 || !strings.Contains(notices[0], "no ending") {
		t.Errorf("notices = %q", notices)
	}
	c := (*rows)[0]
	if r, err := s.RecordAt(c.Parts[c.Outcome].Place); err != nil || r.Message != `{"id":1,"result":{"n":7}}` {
		t.Errorf("the result is %s, %v", r.Message, err)
	}
}

func TestAFileThatIsRecordedOverIsNoticed(t *testing.T) {
	for _, text := range []string{"", strings.Repeat("longer ", 100)} {
		path := tracetest.New("first").Stderr("some text").End(0).Write(t, t.TempDir())
		s, _ := open(t, path)
		if err := errors.Join(s.ReadAll(), os.WriteFile(path, tracetest.New("other").Stderr(text).Bytes(), 0o600)); err != nil {
			t.Fatal(err)
		}
		if err := s.ReadAll(); !errors.Is(err, ErrRewritten) {
			t.Errorf("with %d bytes of text: %v", len(text), err)
		}
	}
}

func TestTheVersion1FixturePairs(t *testing.T) {
	s, rows := open(t, "../../formats/trace/testdata/v1.jsonl")
	const want = "initialize OK | stdout Not JSON-RPC | login Tool error: Wrong password | gap Lost | read OK"
	if err := s.ReadAll(); err != nil || describe(*rows) != want {
		t.Fatalf("got %s, %v", describe(*rows), err)
	}
	if !(*rows)[2].Redacted || (*rows)[4].Payload != "truncated" || s.Messages != 6 {
		t.Errorf("a state is missing: %+v, %+v, %+v", (*rows)[2], (*rows)[4], s.Facts)
	}
}
