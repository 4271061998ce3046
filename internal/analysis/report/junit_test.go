package report

import (
	"bytes"
	"encoding/xml"
	"strings"
	"testing"
)

func written(t *testing.T, suites ...Suite) (root suitesElement) {
	t.Helper()
	var out bytes.Buffer
	if err := WriteJUnit(&out, suites...); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(out.Bytes(), &root); err != nil {
		t.Fatalf("%v in\n%s", err, &out)
	}
	return root
}

func TestCountsEachStatus(t *testing.T) {
	root := written(t,
		Suite{Name: "a", Cases: []Case{{Status: Passed}, {Status: Failed, Message: "why"}, {Status: Skipped}}},
		Suite{Name: "b", Cases: []Case{{Name: "no status"}}})
	if want := (counts{Tests: 4, Failures: 2, Skipped: 1}); root.counts != want {
		t.Errorf("got %+v, want %+v", root.counts, want)
	}
	cases := root.Suites[0].Cases
	if cases[0].Failure != nil || cases[0].Skipped != nil || cases[1].Failure.Message != "why" || cases[2].Skipped == nil {
		t.Errorf("got %+v", cases)
	}
}

func TestAnyTextGivesValidXML(t *testing.T) {
	for text, want := range map[string]string{
		"<a href=\"x\">&amp; ]]> '\r\n\t": "<a href=\"x\">&amp; ]]> '\r\n\t",
		"\x1b[31m\x00":                    "\uFFFD[31m\uFFFD",
		"\xff\uFFFE":                      strings.Repeat("\uFFFD", 2),
	} {
		got := written(t, Suite{Name: text, Cases: []Case{{Name: text, Status: Failed, Message: text, Detail: text}}}).Suites[0]
		for _, field := range []string{got.Name, got.Cases[0].Name, got.Cases[0].Failure.Message, got.Cases[0].Failure.Text} {
			if field != want {
				t.Errorf("%q came back as %q, want %q", text, field, want)
			}
		}
	}
}
