package app

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"sightglass/internal/sessions/workspace"
	"sightglass/internal/testkit/product"
	"sightglass/internal/testkit/tracetest"
)

// A viewer asks an app in a scratch home, as the page does.
type viewer struct {
	*testing.T
	app  *App
	dir  string // of the sessions
	home *product.Home
}

func newViewer(t *testing.T) viewer {
	h := product.NewHome(t)
	before := os.Environ()
	setAll := func(env []string) {
		os.Clearenv()
		for _, pair := range env {
			name, value, _ := strings.Cut(pair, "=")
			os.Setenv(name, value)
		}
	}
	setAll(h.Env)
	t.Cleanup(func() { setAll(before) })
	w, err := workspace.Open(h.Path(".sightglass"), "")
	if err != nil || w.UserHome != h.Dir {
		t.Fatal("there is no scratch workspace", err)
	}
	v := viewer{t, New(w, nil), w.Sessions, h}
	t.Cleanup(v.app.Close)
	return v
}

func (v viewer) ask(route string, request any) string {
	body, _ := json.Marshal(request)
	reply := httptest.NewRecorder()
	v.app.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/api/"+route, bytes.NewReader(body)))
	return reply.Body.String()
}

// expect asks again after each change, until the reply has all the texts.
func (v viewer) expect(route string, request any, texts ...string) {
	v.Helper()
	for {
		_, changed := v.app.changes.current()
		reply, missing := v.ask(route, request), ""
		for _, text := range texts {
			if !strings.Contains(reply, text) {
				missing = text
			}
		}
		if missing == "" {
			return
		}
		select {
		case <-changed:
		case <-time.After(20 * time.Second):
			v.Fatalf("%s lacks %s: %s", route, missing, reply)
		}
	}
}

func (v viewer) write(path string, text []byte) string {
	if err := os.WriteFile(path, text, 0o600); err != nil {
		v.Fatal(err)
	}
	return path
}

func calling(b *tracetest.Builder, id int, tool string) *tracetest.Builder {
	return b.Wait(time.Second).Client(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{"n":%[1]d}}}`, id, tool))
}

const lockedAnswer = `{"jsonrpc":"2.0","id":1,"result":{"isError":true,"content":[{"type":"text","text":"locked"}]}}`

func rowsOf(path, filter string) rowQuery {
	return rowQuery{viewQuery{subject{Session: path}, "calls", filter}, 0, 50}
}

func TestALiveSessionIsFollowedUntilItsProxyIsKilled(t *testing.T) {
	v, b := newViewer(t), calling(tracetest.New("notes"), 1, "sync")
	path, sync, stop := b.Live(t, v.dir)
	v.expect("sessions", sessionQuery{}, `"live":1`)
	v.expect("rows", rowsOf(path, ""), `"verdict":"Pending"`)
	v.expect("rows", rowsOf(path, "is:failed"), `"total":0`)
	calling(b.Stderr("disk busy").Server(lockedAnswer), 2, "read")
	sync()
	v.expect("rows", rowsOf(path, "is:failed"), `"total":1`, `"summary":"locked"`)
	v.expect("detail", detailQuery{item{path, 0, false}, formReadable}, `"title":"Result"`, "disk busy")
	v.expect("move", move{rowsOf(path, "").viewQuery, nil, -7, true}, `"place":0`, `"index":0`, path)
	v.expect("suggest", rowsOf(path, "tool:sy").viewQuery, "tool:=sync")
	v.expect("rows", rowsOf(path, "is:faild"), "Did you mean failed")
	v.expect("tools", sessionRef{path}, `"name":"read"`, `"errors":1`)
	v.expect("deleteSessions", deletion{path}, "still being recorded")
	stop()
	v.expect("session", subject{Session: path}, `"live":false`, "proxy was killed", `"errors":2`)
	v.expect("sessions", sessionQuery{"notes failed", 9}, `"live":0`, `"failed":2`)
}

func TestAnOpenFileThatIsReplacedOrDeleted(t *testing.T) {
	v := newViewer(t)
	path := calling(tracetest.New("notes"), 1, "old").End(0).Write(t, v.dir)
	v.expect("rows", rowsOf(path, ""), `"title":"old"`)
	if err := os.Rename(v.write(path+".new", calling(tracetest.New("notes"), 1, "new").End(0).Bytes()), path); err != nil {
		t.Fatal(err)
	}
	v.expect("rows", rowsOf(path, ""), `"title":"new"`)
	os.Remove(path)
	v.expect("sessions", sessionQuery{}, `"total":0`)
	v.expect("session", subject{Session: path}, "has been deleted")
	v.expect("detail", detailQuery{item{path, 0, false}, formRaw}, `\"arguments\":{\"n\":1}`)
}

func TestFilesFromElsewhereAreReadOnlyOnceOpened(t *testing.T) {
	v, dir := newViewer(t), product.TempDir(t)
	text := append(calling(tracetest.New("notes"), 1, "sync").Bytes(), "not json\n{\"seq\":3,\"ti"...)
	path := v.write(filepath.Join(dir, "torn.jsonl"), text)
	for route, request := range map[string]any{"rows": rowsOf(path, ""), "session": subject{Session: path}, "tools": sessionRef{path}, "detail": detailQuery{Item: item{Session: path}}} {
		v.expect(route, request, errNoSession.Error())
	}
	v.expect("openTrace", filePath{path}, `"path"`)
	v.expect("session", subject{Session: path}, "1 damaged line", "cut short", `"opened":true`)
	v.expect("rows", rowsOf(path, ""), `"title":"sync"`, `"verdict":"Unreadable"`)
	v.expect("detail", detailQuery{Item: item{path, 9, false}}, "not in this session")
	v.expect("openTrace", filePath{v.write(filepath.Join(dir, "x.jsonl"), []byte("hello\n"))}, "not a Sightglass trace")
	v.expect("openUpload", upload{"x", []byte("hello\n")}, "not a Sightglass trace")
	if v.ask("deleteSessions", deletion{path}); !strings.Contains(v.ask("openTrace", filePath{path}), `"path"`) {
		t.Error("closing a file from elsewhere deleted it")
	}
}

func TestMergedHasTheSessionsOfOneClient(t *testing.T) {
	v := newViewer(t)
	calling(tracetest.New("other").For("zed"), 1, "c").End(0).Write(t, v.dir)
	calling(tracetest.New("mail").For("cursor"), 1, "b").End(0).Write(t, v.dir)
	q := rowsOf(calling(tracetest.New("notes").For("cursor"), 1, "a").End(0).Write(t, v.dir), "")
	v.expect("sessions", sessionQuery{}, `"total":3`)
	q.Merged = true
	v.expect("rows", q, `"total":2`, `"server":"mail"`, `"server":"notes"`)
}

func TestDeleteAllDeletesNothingWhileThePinsCannotBeRead(t *testing.T) {
	v := newViewer(t)
	if err := os.MkdirAll(v.dir, 0o700); err != nil {
		t.Fatal(err)
	}
	path := v.write(filepath.Join(v.dir, "a.jsonl"), []byte(`{"sightglass":1,"type":"start","seq":0,"time":"2020-01-01T09:00:00Z","id":"a","name":"a"}`+"\n"))
	v.expect("sessions", sessionQuery{Limit: 9}, `"total":1`, `"pinned":false`)
	v.ask("pin", pinning{path, true})
	v.expect("sessions", sessionQuery{Limit: 9}, `"pinned":true`)
	v.expect("session", subject{Session: path}, `"pinned":true`)

	v.write(filepath.Join(v.dir, ".pins.json"), []byte("torn"))
	v.expect("deleteSessions", deletion{}, "damaged")
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}
