package proxy

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestABarePortIsOnLoopback(t *testing.T) {
	for given, want := range map[string]string{"0": "127.0.0.1:0", ":0": "127.0.0.1:0", "8080": "127.0.0.1:8080", "[::1]:80": "[::1]:80", "0.0.0.0:80": "0.0.0.0:80"} {
		if got := bindAddress(given); got != want {
			t.Errorf("%s binds %s, want %s", given, got, want)
		}
	}
}

func TestWhoIsAdmitted(t *testing.T) {
	local, wide := Listen{Addr: "0"}, Listen{Addr: "0.0.0.0:80", Hosts: []string{"Box.example"}, Origins: []string{"https://app.example/"}}
	for _, c := range []struct {
		Listen
		host, origin string
		want         bool
	}{
		{local, "localhost:80", "", true},
		{local, "[::1]:80", "http://localhost:6274", true},
		{local, "evil.example", "", false},
		{local, "localhost.evil.example", "", false},
		{local, "192.0.2.1", "", false},
		{local, "127.0.0.1", "https://evil.example", false},
		{local, "127.0.0.1", "null", false},
		{wide, "192.0.2.1:80", "", true},
		{wide, "box.example:80", "https://app.example", true},
		{wide, "evil.example", "", false},
	} {
		w, r := httptest.NewRecorder(), &http.Request{Host: c.host, Header: http.Header{"Origin": {c.origin}}}
		if got := c.admit(w, r, func(string) {}); got != c.want || !got && w.Code != http.StatusForbidden {
			t.Errorf("on %s, Host %q with Origin %q: admitted %t, with status %d", c.Addr, c.host, c.origin, got, w.Code)
		}
	}
}
