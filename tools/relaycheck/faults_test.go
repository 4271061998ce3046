//go:build unix

package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"sightglass/internal/testkit/product"
)

// hangLimit leaves room for a busy machine, and is below serverLifetime.
const hangLimit = 2 * time.Minute

// The test binary is the fake server too.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == serverCommand {
		main()
		return
	}
	m.Run()
}

func TestSightglassSurvivesEveryFault(t *testing.T) {
	cases := slices.Concat(lightCases, heavyCases)
	if len(cases) != 24 {
		t.Errorf("there are %d cases, want 24", len(cases))
	}
	prefix := []string{product.Binary(t), "run", "--"}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			home := product.NewHome(t)
			// A remark fails too: a healthy proxy adds nothing to stderr.
			if err := withSession(prefix, hangLimit, func(s *session) error {
				s.env = home.Env
				return c.run(s)
			}); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAProxyThatAltersBytesIsCaught(t *testing.T) {
	prefix := []string{"/bin/sh", "-c", `"$@" | tr -d '\r'`, "sh"}
	err := withSession(prefix, hangLimit, exact(ping+"\r\n"))
	if err == nil || !strings.Contains(err.Error(), "server to client") {
		t.Errorf("got %v", err)
	}
}

func TestRatiosAreToTheFloor(t *testing.T) {
	run := benchRun{Targets: []*target{{Name: "direct"}, {Name: "proxy"}}}
	if err := run.addFloor(); err != nil {
		t.Fatal(err)
	}
	for name, sample := range map[string]float64{"direct": 1, "floor": 4, "proxy": 6} {
		run.target(name).addSample("time", sample)
	}
	run.summarize()
	for name, want := range map[string]string{"direct": "1.0 (0.25x)", "floor": "4.0", "proxy": "6.0 (1.5x)"} {
		if got := run.target(name).metric("time").cell(); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
