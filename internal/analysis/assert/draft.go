package assert

import (
	"fmt"
	"strings"
	"time"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// mostDrafted is how many tools a draft names.
const mostDrafted = 20

// Draft returns a commented rules file that the session passes. A rule that it
// would not pass is there as a comment, with the reason. No arguments are copied.
func Draft(path string) (string, error) { return DraftOn(file(path)) }

// DraftOn is Draft for a session that need not be a file.
func DraftOn(open Opener) (string, error) {
	var times latencies
	errs, retries := checkErrors(), checkRetries()
	e, err := gather(open, []check{errs, retries, {ended: times.add}})
	if err != nil {
		return "", err
	}
	var d draft
	d.comment("", "Drafted from a session of "+e.Header.Name+". Keep the rules that every run should pass.")
	d.comment("", "Run them with: sightglass assert --rules FILE")
	d.WriteString("rules:")

	var tools []string
	for _, t := range e.tools {
		if len(tools) < mostDrafted && strings.TrimSpace(t.name) != "" && !strings.Contains(t.name, redact.Marker) {
			tools = append(tools, t.name)
		}
	}
	sure := pass(noRow, "")
	if len(tools) > 0 {
		d.rule("Each of these tools is called.", "tool_called: "+quoteList(tools), sure)
	}
	if len(tools) > 1 {
		d.rule("In this order, with any other calls between them.", "tool_order: "+quoteList(tools), sure)
	}
	steps := phrase.Count(e.steps, "tool call")
	d.rule("The session made "+steps+".", fmt.Sprint("min_steps: ", min(e.steps, len(tools))), sure)
	d.rule("This limit allows 50% more.", fmt.Sprint("max_steps: ", e.steps+(e.steps+1)/2), e.unlessMissing(pass(noRow, steps)))
	d.rule("No call fails, and the server does not die.", "no_errors: true", errs.verdict(e))
	d.rule("No tool is called twice with the same arguments.", "no_retries: true", retries.verdict(e))
	limit := roomFor(times.longest)
	d.rule("Milliseconds for each tool call, with room for a slower machine.", "max_latency: "+milliseconds(limit), times.within(limit, e))

	d.WriteString("\n")
	d.comment("  ", "More to choose from:")
	for _, k := range []kind{toolNotCalled, toolCalledTimes, toolCalledWith} {
		d.comment("  ", "- "+k.name+": "+k.example)
	}
	return d.String(), nil
}

// roomFor returns a round time of at least twice the given one, and at least a second.
func roomFor(took time.Duration) time.Duration {
	return (2 * took).Truncate(time.Second) + time.Second
}

type draft struct{ strings.Builder }

// comment keeps a server's words from ending the comment, or from making the file invalid.
func (d *draft) comment(indent, text string) {
	quoted := fmt.Sprintf("%q", jsonrpc.Clip(text, 400))
	d.WriteString(indent + "# " + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`) + "\n")
}

func (d *draft) rule(about, rule string, result Result) {
	d.WriteString("\n")
	if d.comment("  ", about); result.Status == Passed {
		d.WriteString("  - " + rule + "\n")
		return
	}
	d.comment("  ", "This session would not pass: "+result.Saw)
	d.comment("  ", "- "+rule)
}
