package cli

import (
	"fmt"

	"sightglass/internal/actions"
	"sightglass/internal/base/phrase"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// listPlay shows the target and the calls.
func (in *invocation) listPlay(s *replay.Script, t actions.Target) {
	const most = 40
	_ = in.out.flush() // Main reports a failure
	in.nameTarget(t)
	var order []string
	counts, shown := map[string]int{}, 0
	for _, step := range s.Steps {
		if !step.IsCall() && step.ReadOnly {
			continue
		}
		mark := effectOf(step)
		if shown++; shown <= most {
			in.log.line(plain("  "+step.Title()), paint(dim, "  "+session.PreviewArguments(step.Arguments())), mark)
		} else if title := step.Title() + mark.text; step.Method == mcp.CallTool || !step.ReadOnly {
			if counts[title]++; counts[title] == 1 {
				order = append(order, title)
			}
		}
	}
	if shown > most {
		in.log.line(plain("  … and " + phrase.Count(shown-most, "more call")))
	}
	for _, title := range order {
		in.log.line(plain(fmt.Sprintf("    %d × %s", counts[title], title)))
	}
}

func (in *invocation) nameTarget(t actions.Target) {
	source := ""
	if t.Source != "" {
		source = "  (from " + t.Source + ")"
	}
	in.log.line(plain("Server: "), paint(bold, t.Shown), paint(dim, source))
}

func effectOf(step *replay.Step) span {
	if step.ReadOnly {
		return paint(dim, "  read-only")
	}
	return paint(yellow, "  may change things")
}

// agreeToPlay lists the target and the calls, and asks if a call may change something or the command came from a file.
func (in *invocation) agreeToPlay(s *replay.Script, t actions.Target, yes bool) bool {
	in.listPlay(s, t)
	calls := phrase.Count(s.Changes(), "call") + " that may change things"
	switch {
	case t.FromFile && s.Changes() > 0:
		return in.confirm(yes, "This server comes from "+t.Source+". Start it, and make "+calls+"?")
	case t.FromFile:
		return in.confirm(yes, "This server comes from "+t.Source+". Start it?")
	case s.Changes() > 0:
		return in.confirm(yes, "Make "+calls+"?")
	}
	return true
}

// serverFailure shows a crash or a hang.
func (c *console) serverFailure(sentence string, stderr []string) {
	c.line(paint(red, sentence))
	c.lastStderr("Its last lines on stderr:", stderr)
}

func (c *console) lastStderr(heading string, stderr []string) {
	if len(stderr) > 0 {
		c.line(paint(dim, heading))
	}
	for _, line := range stderr {
		c.line(plain("  " + line))
	}
}
