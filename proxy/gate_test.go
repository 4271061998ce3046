package proxy

import (
	"bytes"
	"strings"
	"testing"
)

func wantPassed(t *testing.T, g *gate, read, want string) {
	t.Helper()
	if got := string(g.pass([]byte(read), read == "")); got != want {
		t.Errorf("%.40q gave %.40q, want %.40q", read, got, want)
	}
}

func TestGateSwitchesOnlyBetweenLines(t *testing.T) {
	var g gate
	wantPassed(t, &g, "one\ntw", "one\ntw")
	g.set(bytes.ToUpper)
	wantPassed(t, &g, "o", "o")
	wantPassed(t, &g, "\nthree\nfo", "\nTHREE\n")
	g.set(nil)
	wantPassed(t, &g, "ur\nfi", "FOUR\nfi")
	wantPassed(t, &g, "ve\n", "ve\n")
	g.set(bytes.ToUpper)
	wantPassed(t, &g, "six", "")
	wantPassed(t, &g, "", "SIX")
}

func TestGatePassesALongLineUnjudged(t *testing.T) {
	var g gate
	g.set(bytes.ToUpper)
	long := strings.Repeat("x", maxHeld)
	wantPassed(t, &g, long, "")
	wantPassed(t, &g, "y", long+"y")
	wantPassed(t, &g, "z\nnext\n", "z\nNEXT\n")
}
