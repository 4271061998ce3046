package phrase

import "testing"

func TestWithoutColoursDropsASpinnersCodesToo(t *testing.T) {
	if got := WithoutColours("\x1b[?25l\x1b[2K\x1b[1Gnpm \x1b[1;31merror\x1b[0m [1m]"); got != "npm error [1m]" {
		t.Errorf("got %q", got)
	}
}
