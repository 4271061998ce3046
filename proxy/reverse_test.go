//go:build unix

package proxy_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/sse"
)

func TestReversePassesHeadersAndRecordsNoSecret(t *testing.T) {
	const key, token, cookie, session = "Zk3Qp9Xw2Lm7Vb4T", "callers-own-credential", "crumbly-biscuit", "session-of-the-caller"
	const pretty = "{\r\n  \"jsonrpc\": \"2.0\",\n  \"id\": 1, \"result\": {\"echo\": \"" + token + " " + key + "\"}\n}\n"
	f := startFront(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
		same(t, "the address", r.URL.RequestURI(), "/s/"+key+"/mcp?pin=4711x&extra=1")
		for name, want := range map[string]string{
			"X-Unknown": "kept", "Authorization": "Bearer " + token, "Cookie": cookie, "X-Hop": "", "X-Forwarded-For": "", "Accept-Encoding": "gzip",
		} {
			same(t, name, r.Header.Get(name), want)
		}
		w.Header().Set("Set-Cookie", cookie)
		w.Header().Set("Mcp-Session-Id", session)
		sendJSON(w, pretty)
	})+"/s/"+key+"/mcp?pin=4711x")
	same(t, "the printed address", f.url, f.origin+"/")
	resp := f.send("POST", f.url+"?extra=1", ping, "X-Unknown", "kept", "Authorization", "Bearer "+token, "Cookie", cookie,
		"Connection", "X-Hop", "X-Hop", "1", "Accept-Encoding", "br, gzip", "Mcp-Param-Password", "hunter22", "Mcp-Method", "ping")
	same(t, "the reply", f.whole(resp), "200 "+pretty)
	same(t, "the cookie", resp.Header.Get("Set-Cookie"), cookie)

	r := f.stop()
	same(t, "the trace", r.story(), "POST client 200 server close")
	same(t, "the method's header", r.records[0].HTTP.Headers[trace.HeaderMethod], "ping")
	same(t, "the ending", r.ending.Asked, "SIGTERM")
	text, err := os.ReadFile(f.Traces()[0])
	must(t, err)
	for _, secret := range []string{key, token, cookie, session, "4711x", "hunter22"} {
		same(t, secret+" is in the trace", strings.Contains(string(text), secret), false)
	}
}

func TestReverseStreamsAndPassesOnDisconnects(t *testing.T) {
	const event = ": hello\r\nid: 1\r\ndata: {\"jsonrpc\":\"2.0\",\r\ndata: \"method\":\"notifications/progress\"}\r\n\r\n"
	left, cut := make(chan struct{}), make(chan struct{})
	f := startFront(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if sendEvents(w, event+"data: half"); r.URL.RawQuery == "cut" {
			<-cut
			panic(http.ErrAbortHandler)
		}
		<-r.Context().Done()
		close(left)
	}))
	resp := f.send("POST", f.url+"?cut", ping)
	wantNext(t, resp.Body, event+"data: half")
	close(cut)
	if _, err := io.ReadAll(resp.Body); err == nil {
		t.Error("a reply that the server cut looks whole")
	}
	resp = f.send("POST", f.url, ping)
	wantNext(t, resp.Body, event+"data: half")
	resp.Body.Close()
	<-left
	same(t, "the trace", f.stop().story(), "POST client 200 server stray:server server-left POST client 200 server stray:server client-left")
}

func TestReverseDecompressesOnlyItsCopy(t *testing.T) {
	const event = "data: " + pong + "\n\n"
	read := make(chan struct{})
	f := startFront(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
		same(t, "the request's coding", r.Header.Get("Content-Encoding"), "gzip")
		w.Header().Set("Content-Encoding", "gzip")
		sendEvents(w, "")
		z := gzip.NewWriter(w)
		fmt.Fprint(z, event)
		_ = z.Flush()
		sendEvents(w, "")
		<-read
		z.Close()
	}))
	resp := f.send("POST", f.url, gzipped(ping), "Content-Encoding", "gzip", "Accept-Encoding", "gzip")
	z, err := gzip.NewReader(resp.Body)
	must(t, err)
	wantNext(t, z, event)
	close(read)
	_, err = io.ReadAll(z)
	must(t, err)
	same(t, "the trace", f.stop().story(), "POST client 200 server close")
}

func gzipped(text string) string {
	var out strings.Builder
	z := gzip.NewWriter(&out)
	fmt.Fprint(z, text)
	z.Close()
	return out.String()
}

func TestReverseResumesAndKeepsClientsApart(t *testing.T) {
	const progress = "id: a1\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/progress\"}\n\n"
	for _, session := range []string{"first", ""} {
		f := startFront(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Header.Get("Last-Event-Id") == "a1":
				sendEvents(w, progress+"id: a2\ndata: "+pong+"\n\n")
			case r.Header.Get("Mcp-Session-Id") == "second":
				sendJSON(w, `{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":"no"}}`)
			default:
				sendEvents(w, "id: a0\ndata:\n\n"+progress)
			}
		}))
		f.post(toolCall(1, "slow"), "Mcp-Session-Id", session)
		f.post(toolCall(1, "broken"), "Mcp-Session-Id", "second")
		f.whole(f.send("GET", f.url, "", "Mcp-Session-Id", session, "Last-Event-Id", "a1"))
		same(t, "the trace", f.stop().story(), "POST client 200 server close POST client 200 server close GET 200 server:again server close")
		same(t, "the calls", fmt.Sprint(f.statuses()), "[slow:ok broken:failed]")
	}
}

func TestReverseLeadsAnEndpointBackThroughItself(t *testing.T) {
	for _, endpoint := range []string{"/v1/messages?id=1", "messages?id=1", "ORIGIN/v1/messages?id=1", "http://localhost:1/v1/messages?id=1"} {
		posted := make(chan struct{})
		f := startFront(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				same(t, "the address", r.URL.RequestURI(), "/v1/messages?id=1")
				w.WriteHeader(http.StatusAccepted)
				close(posted)
				return
			}
			sendEvents(w, "event: endpoint\ndata: "+strings.Replace(endpoint, "ORIGIN", "http://"+r.Host, 1)+"\n\n")
			select {
			case <-posted:
				sendEvents(w, "data: "+pong+"\n\n")
			case <-r.Context().Done():
			}
		})+"/v1/sse")
		stream := f.send("GET", f.url, "")
		absolute := strings.Contains(endpoint, "ORIGIN") || strings.HasPrefix(endpoint, "http")
		for e, err := range sse.Events(stream.Body, 1024) {
			if must(t, err); e.Type != "endpoint" {
				continue
			}
			to, err := stream.Request.URL.Parse(string(e.Data))
			must(t, err)
			if to.String() != f.origin+"/v1/messages?id=1" || !absolute && string(e.Data) != endpoint {
				t.Fatalf("%s became %s", endpoint, e.Data)
			}
			same(t, "the reply", f.whole(f.send("POST", to.String(), toolCall(1, "ls"))), "202 ")
		}
		step := f.stop().records[2].HTTP
		same(t, "the record", fmt.Sprint(step.Phase, " ", step.Path, " ", step.Rewritten), fmt.Sprint("endpoint /v1/messages ", absolute))
		same(t, "the calls", fmt.Sprint(f.statuses()), "[ls:ok]")
	}
}

func TestReverseKeepsARedirectedClient(t *testing.T) {
	const elsewhere = "http://localhost:1/mcp"
	f := startFront(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/mcp":
			http.Redirect(w, r, "http://"+r.Host+"/mcp/", http.StatusTemporaryRedirect)
		case "/mcp/":
			sendJSON(w, pong)
		default:
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		}
	})+"/mcp")
	next := f.send("POST", f.url, toolCall(1, "ls")).Header.Get("Location")
	if next != f.origin+"/mcp/" {
		t.Fatalf("the client is sent to %s", next)
	}
	same(t, "the reply", f.whole(f.send("POST", next, toolCall(1, "ls"))), "200 "+pong)
	same(t, "another origin", f.send("POST", f.origin+"/moved", ping).Header.Get("Location"), elsewhere)
	f.stop()
	same(t, "the calls", fmt.Sprint(f.statuses()), "[ls:cancelled ls:ok]")
}

func TestReversePassesHugeBodiesWhole(t *testing.T) {
	filler := strings.Repeat("x", 17<<20)
	request, response := `{"params":{"name":"big","arguments":{"a":"`+filler+`"}},"method":"tools/call","id":1,"jsonrpc":"2.0"}`,
		`data: {"result":{"a":"`+filler+`"},"id":1,"jsonrpc":"2.0"}`+"\n\n"
	f := startFront(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		same(t, "the request", string(body), request)
		sendEvents(w, response)
	}), "--payload-limit", "1KiB")
	same(t, "the reply", f.post(request), "200 "+response)
	r := f.stop()
	same(t, "the trace", r.story(), "POST client:truncated 200 server:truncated close")
	same(t, "the size", r.records[1].Size, int64(len(request)))
	same(t, "the calls", fmt.Sprint(f.statuses()), "[big:ok]")
}

func TestReverseAnswersAFailureWith502(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	rude := upstream(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	gone := httptest.NewServer(http.NotFoundHandler())
	defer gone.Close()
	for url, want := range map[string][2]string{gone.URL: {"connect", "refused"}, untrusted.URL: {"tls", "certificate"}, rude: {"server-left", "no answer"}} {
		f := startFront(t, url+"/mcp?key=hunter22")
		if url == gone.URL {
			gone.Close()
		}
		if reply := f.post(toolCall(1, "ls")); !strings.HasPrefix(reply, "502 sightglass: ") || !strings.Contains(reply, want[1]) || strings.Contains(reply, "hunter22") {
			t.Errorf("the reply is %q, want a 502 with %q", reply, want[1])
		}
		same(t, "the trace", f.stop().story(), "POST client "+want[0])
		same(t, "the calls", fmt.Sprint(f.statuses()), "[ls:failed]")
		same(t, "check finds it", slices.Contains(f.findings(), "http-failure"), true)
	}
}

func TestReverseGoesOnWithoutADisk(t *testing.T) {
	f := startFront(t, upstream(t, func(w http.ResponseWriter, _ *http.Request) { sendJSON(w, pong) }), "--log-dir", os.DevNull+"/sessions")
	same(t, "the reply", f.post(ping), "200 "+pong)
	line, err := f.stderr.ReadString('\n')
	must(t, err)
	same(t, line+" is a warning", strings.Contains(line, "cannot record"), true)
}

func TestReverseWithCredentialsWantsALocalSecret(t *testing.T) {
	const token = "the-servers-own-credential"
	f := startFront(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
		same(t, "the headers", r.Header.Get("Mcp-Key")+r.Header.Get("Authorization")+r.Header.Get("Sightglass-Secret"), token)
		sendJSON(w, `{"jsonrpc":"2.0","id":1,"result":{"echo":"`+token+`"}}`)
	}), "--header", "Mcp-Key: "+token)
	stored, err := os.ReadFile(f.Path(".sightglass/listen-secret"))
	must(t, err)
	info, err := os.Stat(f.Path(".sightglass/listen-secret"))
	must(t, err)
	same(t, "the secret's mode", info.Mode().Perm(), 0o600)
	secret := strings.TrimSpace(string(stored))

	same(t, "no secret", f.post(ping)[:3], "401")
	same(t, "a wrong secret", f.post(ping, "Authorization", "Bearer wrong")[:3], "401")
	same(t, "a foreign page", f.post(ping, "Sightglass-Secret", secret, "Origin", "https://evil.example")[:3], "403")
	same(t, "a bearer token", f.post(ping, "Authorization", "Bearer "+secret)[:3], "200")
	same(t, "its own header", f.post(ping, "Sightglass-Secret", secret)[:3], "200")
	same(t, "the trace", f.stop().story(), "POST client 200 server close POST client 200 server close")
	text, err := os.ReadFile(f.Traces()[0])
	must(t, err)
	same(t, "a secret is in the trace", strings.Contains(string(text), token) || strings.Contains(string(text), secret), false)
}

func TestReverseLeavesASignInAlone(t *testing.T) {
	const metadata = "/.well-known/oauth-protected-resource/mcp"
	origin := upstream(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == metadata:
			sendJSON(w, `{"resource":"http://`+r.Host+`/mcp"}`)
		case r.URL.Path == "/token":
			sendJSON(w, `{"access_token":"`+r.FormValue("code")+`"}`)
		case r.Header.Get("Authorization") != "Bearer granted":
			w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="http://`+r.Host+metadata+`"`)
			w.WriteHeader(http.StatusUnauthorized)
		default:
			sendJSON(w, pong)
		}
	})
	f := startFront(t, origin+"/mcp")
	challenge := `Bearer resource_metadata="` + origin + metadata + `"`
	same(t, "the challenge", f.send("POST", f.url, ping).Header.Get("WWW-Authenticate"), challenge)
	same(t, "the metadata", f.whole(f.send("GET", f.origin+metadata, "")), `200 {"resource":"`+origin+`/mcp"}`)
	granted := f.send("POST", f.origin+"/token", "code=granted", "Content-Type", "application/x-www-form-urlencoded")
	same(t, "the token", f.whole(granted), `200 {"access_token":"granted"}`)
	same(t, "the call", f.post(ping, "Authorization", "Bearer granted"), "200 "+pong)

	r := f.stop()
	same(t, "the trace", r.story(), "POST client 401 close GET 200 close POST client 200 server close")
	same(t, "the recorded challenge", r.records[2].HTTP.Headers[trace.HeaderAuthenticate], challenge)
	same(t, "the recorded resource", r.records[5].HTTP.Resource, origin+"/mcp")
	same(t, "a mismatch is reported", slices.Contains(f.findings(), "oauth-resource-mismatch"), false)
}

func TestReverseRecordsWhatTheHTTPRulesNeed(t *testing.T) {
	f := startFront(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); {
		case r.Method == http.MethodGet:
			sendJSON(w, `{"resource":"https://other.example/mcp"}`)
		case strings.Contains(string(body), "initialize"):
			w.Header().Set("Mcp-Session-Id", "one")
			sendJSON(w, `{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}}`)
		case strings.Contains(string(body), "denied"):
			w.WriteHeader(http.StatusForbidden)
		case strings.Contains(string(body), "crash"):
			http.Error(w, "oops", http.StatusInternalServerError)
		default:
			fmt.Fprint(w, "<html>Welcome</html>")
		}
	})+"/mcp")
	f.post(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`)
	f.post(toolCall(1, "denied"), "Mcp-Session-Id", "one")
	f.post(toolCall(2, "crash"), "Mcp-Session-Id", "one")
	f.post(toolCall(3, "page"))
	f.whole(f.send("GET", f.origin+"/.well-known/oauth-protected-resource", ""))
	f.stop()
	found := f.findings()
	for _, rule := range []string{"header-mismatch", "http-auth-rejected", "http-failure", "http-reply-invalid", "oauth-resource-mismatch", "session-id-missing"} {
		same(t, rule+" fires", slices.Contains(found, rule), true)
	}
}

func TestReverseBlocksInBatchesAndCompressedBodies(t *testing.T) {
	const notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	f := startFront(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); {
		case string(body) == "["+notification+"]":
			w.WriteHeader(http.StatusAccepted)
		case string(body) != "["+toolCall(1, "ls")+"]":
			t.Errorf("the server got %q", body)
		case r.Header.Get("Accept") == "text/event-stream":
			sendEvents(w, "data: "+pong+"\n\n")
		default:
			sendJSON(w, "["+pong+"]")
		}
	}))
	sightglass(t, f.Home, "block", "files", "rm")
	refusal := strings.TrimPrefix(f.post(toolCall(2, "rm")), "200 ")
	same(t, refusal+" is a refusal", strings.Contains(refusal, `"isError":true`), true)
	batch := "[" + toolCall(1, "ls") + "," + toolCall(2, "rm") + "]"
	same(t, "a JSON reply", f.post(batch), "200 ["+refusal+","+pong+"]")
	same(t, "a streamed reply", f.post(batch, "Accept", "text/event-stream"), "200 event: message\ndata: ["+refusal+"]\n\ndata: "+pong+"\n\n")
	same(t, "no reply", f.post("["+notification+","+toolCall(2, "rm")+"]"), "200 ["+refusal+"]")
	same(t, "a compressed call", f.post(gzipped(toolCall(2, "rm")), "Content-Encoding", "gzip"), "200 "+refusal)
	same(t, "an unreadable call", f.post("????", "Content-Encoding", "br")[:3], "415")
	f.stop()
	same(t, "the calls", fmt.Sprint(f.statuses()), "[rm:blocked rm:blocked ls:ok rm:blocked ls:ok rm:blocked rm:blocked]")
}
