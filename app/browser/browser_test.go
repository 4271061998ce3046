package browser

import (
	"net/http"
	"strings"
	"testing"
)

func TestOnlyItsOwnPageGetsIn(t *testing.T) {
	l, err := Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = l.Serve(t.Context(), http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})) }()
	own := l.listener.Addr().String()
	if !strings.HasPrefix(l.URL(), "http://127.0.0.1:") {
		t.Fatalf("it listens at %s", l.URL())
	}
	once := l.OnceURL()
	for _, want := range []int{200, 401} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, once, nil)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != want || strings.Contains(once, l.token) {
			t.Errorf("%s: status %d, want %d", once, response.StatusCode, want)
		}
	}
	for name, c := range map[string]struct {
		request, token, host, origin string
		want                         int
	}{
		"the page":               {"GET /?token=" + l.token, "", own, "", 200},
		"the page with no token": {"GET /", "", own, "", 401},
		"an asset":               {"GET /assets/index.js", "", own, "", 200},
		"out of the assets":      {"GET /assets/../index.html", "", own, "", 401},
		"a route":                {"POST /api/about", l.token, own, "http://" + own, 200},
		"a route with no token":  {"POST /api/about", "", own, "", 401},
		"a wrong token":          {"POST /api/about", "guess", own, "", 401},
		"a token in the query":   {"POST /api/about?token=" + l.token, "", own, "", 401},
		"an empty ticket":        {"GET /?ticket=", "", own, "", 401},
		"a post to the assets":   {"POST /assets/index.js", "", own, "", 401},
		"an escaped way out":     {"GET /assets/%2e%2e/index.html", "", own, "", 401},
		"a sandboxed page":       {"POST /api/about", l.token, own, "null", 403},
		"a preflight":            {"OPTIONS /api/about", "", own, "https://site.example", 403},
		"a foreign host's asset": {"GET /assets/index.js", "", "rebound.example", "", 403},
		"a foreign host":         {"POST /api/about", l.token, "rebound.example", "", 403},
		"a foreign origin":       {"POST /api/about", l.token, own, "https://site.example", 403},
		"another port's page":    {"POST /api/about", l.token, own, "http://127.0.0.1:1", 403},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		request, _ := http.NewRequestWithContext(t.Context(), method, "http://"+own+path, nil)
		request.Host = c.host
		request.Header.Set("Authorization", "Bearer "+c.token)
		request.Header.Set("Origin", c.origin)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != c.want {
			t.Errorf("%s: status %d, want %d", name, response.StatusCode, c.want)
		}
	}
}
