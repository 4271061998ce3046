//go:build unix

package app

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/actions"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/golden"
	"sightglass/internal/playback/replay"
	"sightglass/internal/sessions/session"
)

// A trier works one connection, as the Try screen does.
type trier struct {
	*rig
	keyed
}

func (r *rig) try(request actions.TryRequest) trier {
	r.Helper()
	t := trier{r, replyOf[keyed](r.viewer, "connect", tryOrder{request, true, replyOf[tryPlan](r.viewer, "planTry", request).Target})}
	t.shows(`"phase":"connected"`, `.jsonl"`)
	return t
}

func (t trier) shows(texts ...string) { t.Helper(); t.expect("connection", t.keyed, texts...) }
func (t trier) state() tryState       { return replyOf[tryState](t.viewer, "connection", t.keyed) }

// until waits for the connection to be in some state.
func (t trier) until(holds func(tryState) bool) tryState {
	t.Helper()
	for {
		_, changed := t.app.changes.current()
		state := t.state()
		if holds(state) {
			return state
		}
		select {
		case <-changed:
		case <-time.After(20 * time.Second):
			t.Fatalf("it stays at %+v", state)
		}
	}
}

func (t trier) begin(kind actions.OfferKind, name, arguments string) sentRef {
	t.Helper()
	return replyOf[sentRef](t.viewer, "send", sendOrder{Key: t.Key, Call: actions.Call{Kind: kind, Name: name, Arguments: arguments}, Risky: true})
}

// end waits until the newest call is over and recorded, and returns its first text.
func (t trier) end(ref sentRef) string {
	t.Helper()
	at := t.until(func(s tryState) bool {
		return len(s.Sent) > 0 && s.Sent[0].Number == ref.Number && s.Sent[0].Status != session.Pending && s.Sent[0].Item != nil
	}).Sent[0].Item
	t.expect("detail", detailQuery{*at, formReadable}, `"title":"Result"`)
	return gjson.Get(t.ask("reveal", ref), "blocks.0.text").Str
}

func (t trier) tool(name, arguments string) string {
	t.Helper()
	return t.end(t.begin(actions.Tool, name, arguments))
}

func (t trier) saveAndVerify(rows ...int) {
	t.Helper()
	path := t.home.Path("tried.yaml")
	t.expect("saveSnapshot", snapshotSaving{Session: t.state().Session, Path: path, Rows: rows}, `"exists":false`)
	if result := t.verify(path); result.Status != golden.Passed {
		t.Errorf("got %+v for\n%s", result, contentsOf(path))
	}
}

func TestOneConnectionKeepsStateAndItsChosenCallsBecomeATest(t *testing.T) {
	r := newRig(t)
	entry := r.server(r.config(cursor, "notes", r.store("notes.log")), "notes", "")
	notes := r.try(actions.TryRequest{Key: entry.Key()})
	r.expect("offers", offerQuery{Key: notes.Key}, `"name":"create"`, `"readOnly":true`)
	r.expect("send", sendOrder{Key: notes.Key, Call: actions.Call{Kind: actions.Tool, Name: "create", Arguments: "{}"}}, "needs your go-ahead")

	id := notes.tool("create", "{}")
	notes.tool("read", `{"id": "left out"}`)
	if got := notes.tool("read", id); !strings.Contains(got, `"found": true`) {
		t.Errorf("the server has forgotten %s: %s", id, got)
	}
	state := notes.state()
	if again := r.try(actions.TryRequest{Session: state.Session}); again.Key != notes.Key || len(r.home.Traces()) != 1 {
		t.Errorf("its own session made another connection, and there are %v", r.home.Traces())
	}
	notes.saveAndVerify(state.Sent[2].Item.Index, state.Sent[0].Item.Index)
	if saved := contentsOf(r.home.Path("tried.yaml")); strings.Contains(saved, "left out") || strings.Count(saved, "- tool:") != 2 {
		t.Errorf("it saved\n%s", saved)
	}

	r.restartWith(r.app.workspace.Proxy) // closing the window ends the server
	if s := r.app.sessions.list()[0]; s.Live || s.Origin != trace.FromTry {
		t.Errorf("it left %+v", s)
	}
	r.expect("offers", offerQuery{Key: r.try(actions.TryRequest{Key: entry.Key()}).Key}, `"earlier":[{"call":{"kind":"tool","name":"read"`, "left out")
}

func TestSecretsInCallsStayOffTheDiskAndMarkersAreNeverSent(t *testing.T) {
	r := newRig(t)
	config := r.config(cursor, "notes", r.store("notes.log"), "other", r.store("other.log"))
	request := actions.TryRequest{Key: r.server(config, "notes", "").Key()}
	notes := r.try(request)
	notes.tool("read", `{"password": "correct horse battery"}`)
	order := sendOrder{Key: notes.Key, Call: actions.Call{Kind: actions.Tool, Name: "read", Arguments: `{"id": "say [REDACTED]"}`}}
	r.expect("send", order, "holds no value for SECRET_ID")
	order.Values = map[string]string{"SECRET_ID": "plain looking words"}
	notes.end(replyOf[sentRef](r.viewer, "send", order))
	all := r.ask("connection", notes.keyed)
	r.ask("reconnect", reconnection{Key: notes.Key})
	notes.tool("read", `{"id": "the next run knows plain looking words too"}`)
	r.ask("disconnect", disconnection{Key: notes.Key})

	for _, path := range r.home.Traces() {
		all += contentsOf(path)
	}
	if strings.Contains(all, "horse") || strings.Contains(all, "plain looking") || strings.Contains(all, "sightglass-secrets") {
		t.Errorf("a secret is in\n%s", all)
	}
	r.expect("offers", offerQuery{Key: r.try(request).Key}, `\"password\": \"[REDACTED]\"`)
	other := r.try(actions.TryRequest{Key: r.server(config, "other", "").Key()})
	other.tool("read", "{}")
	r.expect("offers", offerQuery{Key: other.Key}, `"earlier":[]`)
}

func TestASuppliedSecretReachesTheServerOnlyWhereTheUserPutIt(t *testing.T) {
	r := newRig(t)
	heard := r.home.Path("heard")
	r.home.Write("work/server.py", strings.Replace(contentsOf("testdata/store.py"), `os.environ["STORE"]`, "os.devnull", 1), 0o600)
	r.home.Write("work/start.sh", "/usr/bin/tee '"+heard+"' | /usr/bin/python3 server.py", 0o600)
	notes := r.try(actions.TryRequest{Against: actions.Against{Command: "/bin/sh start.sh"}, Folder: "~/work"})
	call := actions.Call{Kind: actions.Tool, Name: "read", Arguments: `{"id": "say [REDACTED]"}`}
	notes.end(replyOf[sentRef](r.viewer, "send", sendOrder{Key: notes.Key, Call: call, Values: map[string]string{"SECRET_ID": "plain looking words"}}))
	r.ask("disconnect", disconnection{Key: notes.Key})
	if got := contentsOf(heard); strings.Count(got, "plain looking words") != 1 || !strings.Contains(got, `"say plain looking words"`) {
		t.Errorf("the server got\n%s", got)
	}
}

func TestAResentCallIsSetBesideTheRecordedOne(t *testing.T) {
	s := newScene(t, true)
	s.setVariable("PRICE")
	notes, original := s.try(actions.TryRequest{Session: s.session}), item{Session: s.session, Index: 3}
	notes.tool("read", "{}")
	call := replyOf[recordedCall](s.viewer, "recordedCall", original).Call
	ref := replyOf[sentRef](s.viewer, "send", sendOrder{Key: notes.Key, Call: call, Original: &original})
	s.expect("resent", ref, "price", "found")
}

func TestAProjectsServerIsStartedOnlyAsTheUserSawIt(t *testing.T) {
	r := newRig(t)
	config := r.config("work/.cursor/mcp.json", "notes", r.store("notes.log"))
	r.ask("addProject", map[string]string{"path": r.home.Path("work")})
	request := actions.TryRequest{Key: r.server(config, "notes", "").Key()}
	target := replyOf[tryPlan](r.viewer, "planTry", request).Target
	r.expect("connect", tryOrder{request, false, target}, "needs your go-ahead")
	r.expect("connect", tryOrder{TryRequest: request, Trusted: true}, "has just changed")
	if len(r.home.Traces()) > 0 {
		t.Fatal("it was started")
	}
	notes := r.try(request)
	r.config("work/.cursor/mcp.json", "notes", r.store("notes.log", "PRICE"))
	r.expect("reconnect", reconnection{Key: notes.Key, Watch: &actions.Watch{Paths: []string{"~/work"}}}, `"ask":{`)
	if notes.shows(`"phase":"ended"`); len(r.home.Traces()) != 1 {
		t.Error("the changed entry was started unasked")
	}
	r.expect("watching", r.try(request).keyed, `"now":{"paths":["`+r.home.Path("work"))
}

func TestAStartThatFailsIsDiagnosedAndCanSucceedLater(t *testing.T) {
	r := newRig(t)
	request := actions.TryRequest{Key: r.server(r.config(cursor, "notes", `{"command": "no-such-program"}`), "notes", "").Key()}
	notes := trier{r, replyOf[keyed](r.viewer, "connect", tryOrder{request, false, replyOf[tryPlan](r.viewer, "planTry", request).Target})}
	notes.shows(`"phase":"failed"`, `"diagnosing":false`, "no-such-program is not installed")
	r.config(cursor, "notes", r.store("notes.log"))
	r.ask("reconnect", reconnection{Key: notes.Key})
	notes.shows(`"phase":"connected"`, `"problems":[]`)
}

func TestAStartThatHangsIsDiagnosed(t *testing.T) {
	r := newRig(t)
	script := r.home.Write("framed.sh", `printf 'Content-Length: 17\r\n\r\n{"jsonrpc":"2.0"}'`, 0o600)
	entry := r.server(r.config(cursor, "notes", `{"command": "/bin/sh", "args": ["`+script+`"]}`), "notes", "")
	hung := &replay.StartError{Outcome: replay.Outcome{Hung: true, Stderr: []string{"Listening on http://127.0.0.1:8000"}}}
	for want, request := range map[string]actions.TryRequest{
		"Content-Length header":            {Key: entry.Key()},
		"listens at http://127.0.0.1:8000": {Against: actions.Against{Command: "/bin/sh " + script}},
	} {
		plan, err := r.app.configs.read().PlanTry(request)
		must(t, err)
		if got := plan.Diagnose(t.Context(), hung); len(got) == 0 || !strings.Contains(got[0].Message, want) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestRestartAndWatchRunTheNewCode(t *testing.T) {
	r := newRig(t)
	code := strings.Replace(contentsOf("testdata/store.py"), `os.environ["STORE"]`, "os.devnull", 1)
	write := func(text string) { r.home.Write("work/server.py", text, 0o600) }
	write(code)
	notes := r.try(actions.TryRequest{Against: actions.Against{Command: "/usr/bin/python3 server.py"}, Folder: "~/work"})
	r.expect("watching", notes.keyed, `"suggested":"`+r.home.Path("work"))
	notes.tool("read", "{}")
	write(strings.Replace(code, `"12"`, `"13"`, 1))
	r.ask("reconnect", reconnection{Key: notes.Key})
	if got, sent := notes.tool("read", "{}"), notes.state().Sent; !strings.Contains(got, "13") || sent[0].Item.Session == sent[1].Item.Session {
		t.Errorf("after the restart it answers %s, and lists %+v", got, sent)
	}

	r.ask("reconnect", reconnection{Key: notes.Key, Watch: &actions.Watch{Paths: []string{"~/work"}, Build: "test ! -e ../broken"}})
	notes.shows(`"phase":"connected"`, `.jsonl"`)
	notes.tool("read", "{}")
	write("import no_such_module\n")
	notes.shows("The server exited with status 1", "No module named")
	write(strings.ReplaceAll(code, `"read"`, `"peek"`))
	r.expect("offers", offerQuery{Key: notes.Key}, `"name":"peek"`)
	notes.shows(`"failure":""`)
	must(t, os.WriteFile(r.home.Path("broken"), nil, 0o600))
	write(code)
	notes.shows("The build failed")
	notes.tool("peek", "{}")
	r.expect("typedServers", none{}, `"command":"/usr/bin/python3 server.py"`)
}

func TestOnlyTheClosingOfTheLastPageCounts(t *testing.T) {
	closed, entered := make(chan struct{}, 2), make(chan struct{})
	handler := new(pages).watch(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		entered <- struct{}{}
		<-r.Context().Done()
	}), func() { closed <- struct{}{} })
	open := func() context.CancelFunc {
		ctx, cancel := context.WithCancel(t.Context())
		go handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodPost, "/api/changes", nil))
		<-entered
		return cancel
	}
	first, second := open(), open()
	first()
	select {
	case <-closed:
		t.Fatal("a page is still open")
	case <-time.After(50 * time.Millisecond):
	}
	second()
	select {
	case <-closed:
	case <-time.After(10 * time.Second):
		t.Fatal("the closing of the last page went unnoticed")
	}
}

func TestAPollThatEndsAsItIsBrokenOffStillCounts(t *testing.T) {
	for range 2000 {
		ctx, cancel := context.WithCancel(t.Context())
		closed := make(chan struct{})
		new(pages).watch(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			// Other work that hangs on the request makes its cancelling take a while.
			for range 50 {
				context.AfterFunc(r.Context(), func() {})
			}
			go cancel()
			for r.Context().Err() == nil {
				runtime.Gosched()
			}
		}), func() { close(closed) }).ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodPost, "/api/changes", nil))
		select {
		case <-closed:
		case <-time.After(10 * time.Second):
			t.Fatal("the closing of the page went unnoticed")
		}
	}
}
