package cli

import (
	"cmp"
	"fmt"
	"strings"

	"sightglass/internal/base/phrase"
	"sightglass/internal/playback/fuzz"
	"sightglass/internal/protocol/jsonrpc"
)

type fuzzJSON struct {
	fuzz.Report
	Findings []fuzzFindingJSON `json:"findings"`
}

type fuzzFindingJSON struct {
	fuzz.Finding
	Command string `json:"command"` // the command that runs the case again
}

// fuzzReport prints a run's findings. searched is false if it only ran saved cases.
func (in *invocation) fuzzReport(report fuzz.Report, searched bool, rerun func(path string) string) {
	if in.json {
		findings := []fuzzFindingJSON{}
		for _, f := range report.Findings {
			findings = append(findings, fuzzFindingJSON{f, rerun(f.Case)})
		}
		_ = in.out.json(fuzzJSON{report, findings}) // Main reports a failure
		return
	}
	for _, f := range report.Findings {
		in.out.fuzzFinding(f, rerun(f.Case))
	}
	for _, path := range report.Fixed {
		in.out.line(paint(green, "fixed"), plain("  "+path))
	}
	found := phrase.Count(len(report.Findings), "finding")
	if len(report.Findings) == 0 {
		found = "No findings"
	}
	if searched {
		in.out.line(paint(bold, found), plain(fmt.Sprintf(" in %s, with seed %d.", phrase.Count(report.Tried, "mutation"), report.Seed)))
	} else {
		in.out.line(paint(bold, found), plain(" in "+phrase.Count(len(report.Findings)+len(report.Fixed), "saved case")+"."))
	}
	for _, note := range report.Notes {
		in.note("%s", note)
	}
}

func (c *console) fuzzFinding(f fuzz.Finding, rerun string) {
	tint := red
	if f.Kind == fuzz.Accepted {
		tint = yellow
	}
	c.line(paint(tint, strings.ReplaceAll(string(f.Kind), "-", " ")), plain("  "), paint(bold, cmp.Or(f.Name, f.Method)), plain(": "+f.Mutation))
	c.line(plain("  " + f.Problem))
	fact := func(label, text string) {
		if text != "" {
			c.line(paint(dim, "  "+padRight(label, 8)), plain(text))
		}
	}
	if len(f.Before) > 8 {
		fact("after", phrase.Count(len(f.Before), "call"))
	} else {
		fact("after", strings.Join(f.Before, ", "))
	}
	fact("sent", jsonrpc.Clip(f.Sent, 200))
	label := "stderr"
	for _, line := range f.Stderr {
		fact(label, jsonrpc.Clip(line, 300))
		label = ""
	}
	if !f.Reproduced {
		fact("note", "This case has not been reproduced on a freshly started server.")
	}
	fact("rerun", rerun)
	c.line()
}
