package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/analysis/known"
	"sightglass/internal/analysis/lint"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// A Cause says what most likely made the later session fail, or that nothing relevant changed.
type Cause struct {
	Text  string `json:"text"`
	Found bool   `json:"found"` // it names a change
	// Stderr is the end of the server's, if it died.
	Stderr []string `json:"stderr"`
}

// LikelyCause takes clauses for the changes that neither session shows, such as one of the config.
func (c *Comparison) LikelyCause(elsewhere ...string) Cause {
	const most = 3
	failing, failure := c.failures()
	clauses := slices.Concat(c.serverClauses(), c.definitionClauses(failing), elsewhere, c.launchClauses())
	if failure != nil && !slices.ContainsFunc(c.Definitions, func(d Definition) bool { return failing[d.Name] && len(d.Breaks) > 0 }) {
		clauses = append(clauses, argumentClauses(*failure)...)
	}
	clauses = clauses[:min(len(clauses), most)]
	var cause Cause
	if c.after.died() {
		// What a server says on the wrong runtime, such as a syntax error, would only mislead.
		if _, newRuntime := c.fact(factRuntime); !newRuntime {
			clauses = append(clauses, c.after.deathClause())
		}
		cause.Stderr = c.after.Stderr
	} else if broken := c.connectionClause(); broken != "" {
		clauses = append(clauses, broken)
	}
	if len(clauses) == 0 {
		clauses = c.lesserClauses()
		clauses = clauses[:min(len(clauses), most)]
	}
	switch last := len(clauses) - 1; {
	case last > 0:
		cause.Text, cause.Found = "Since it last worked, "+strings.Join(clauses[:last], ", ")+", and "+clauses[last]+".", true
	case last == 0:
		cause.Text, cause.Found = "Since it last worked, "+clauses[0]+".", true
	case c.after.Failed+c.after.Unanswered == 0:
		cause.Text = "Nothing relevant changed, and nothing failed in the later session."
	default:
		cause.Text = "Nothing relevant changed: the server's version, its tools, its launch and the arguments are the same. " + c.after.failureSentence(failure) +
			"Look at what the server depends on, such as its data, its credentials or the network."
	}
	m, explained := known.Explain(strings.Join(cause.Stderr, "\n"))
	if !explained && failure != nil {
		m, explained = known.ExplainAnswer(c.after.errorIn(failure))
	}
	if explained {
		cause.Text += " " + m.Message + " " + m.Fix
	}
	return cause
}

// failures returns the names of the calls that fail in the later session, and the first of
// those calls. One that failed in the earlier session too is chosen only if there is no other.
func (c *Comparison) failures() (names map[string]bool, first *CallDiff) {
	names = map[string]bool{}
	fresh, old := -1, -1
	for row, p := range slices.Backward(c.pairs) {
		if p.b < 0 || !c.after.fails(&c.after.calls[p.b]) {
			continue
		}
		if names[c.after.calls[p.b].name] = true; p.a >= 0 && c.before.fails(&c.before.calls[p.a]) {
			old = row
		} else if p.a >= 0 || fresh < 0 || c.pairs[fresh].a < 0 { // a call that worked before says most
			fresh = row
		}
	}
	if fresh < 0 {
		fresh = old
	}
	if fresh >= 0 {
		first = new(c.Call(fresh))
	}
	return names, first
}

func (s *side) fails(c *call) bool {
	return c.status == session.Failed || c.status == session.Pending && !s.Live
}

// quote makes a peer's words fit within a sentence.
func quote(words string) string {
	return strings.TrimRight(jsonrpc.Clip(phrase.OneLine(words), 200), ".")
}

func (s *side) errorIn(d *CallDiff) string {
	at := slices.IndexFunc(s.calls, func(c call) bool { return int(c.row) == d.After.Row })
	return s.errorOf(&s.calls[at]).Str
}

func (s *side) failureSentence(d *CallDiff) string {
	if d == nil {
		return ""
	}
	if words := s.errorIn(d); words != "" {
		return "`" + d.Name + "` fails with: " + quote(words) + ". "
	} else if d.After.Status == session.Pending {
		return "`" + d.Name + "` gets no answer. "
	}
	return ""
}

// died reports whether the server could not start, crashed, or left with a request open.
func (s *side) died() bool {
	e := s.Ending
	return e != nil && !e.Remote && (e.Failed() || e.Unprompted() && (e.Asked != "" || !s.Answered || s.Unanswered > 0))
}

func (s *side) deathClause() string {
	clause := "the server " + s.Ending.String()
	if s.Ending.Error != "" {
		return clause
	} else if !s.Answered {
		clause += " at start"
	}
	if known.Telling(s.Stderr) != "" {
		clause += ": " + quote(known.Telling(s.Stderr))
	}
	return clause
}

// connectionClause says why requests do not get through to a server that did not die, or is empty.
func (c *Comparison) connectionClause() string {
	switch s := c.after; {
	case s.obstacle != "" && s.obstacle != c.before.obstacle:
		return s.obstacle
	case !s.Answered && s.Unanswered > 0:
		return "the server does not answer the handshake"
	}
	return ""
}

// noteObstacle keeps the first failure that is of the connection and not of one call.
func (s *side) noteObstacle(c *session.Call) {
	switch {
	case c.Method == mcp.Initialize && c.Status == session.OK: // a sign-in or another version has worked
		s.obstacle = ""
	case c.Status != session.Failed || c.From != trace.Client || s.obstacle != "":
	case c.Failure == session.HTTPError:
		s.obstacle = "`" + c.Title() + "` fails on the way to the server: " + quote(c.Error)
	case c.Method == mcp.Initialize:
		s.obstacle = "the handshake fails: " + quote(c.Error)
	case c.Name == "" && c.Code != mcp.CodeMethodNotFound:
		s.obstacle = "`" + c.Method + "` fails: " + quote(c.Error)
	}
}

// lesserClauses name the changes that seldom explain a failure, for when there is no other.
func (c *Comparison) lesserClauses() (clauses []string) {
	for _, f := range c.Findings {
		if f.Kind == Added && f.Severity == lint.Error {
			clauses = append(clauses, strings.ToLower(f.Message[:1])+quote(f.Message[1:]))
		}
	}
	for _, d := range c.Definitions {
		clauses = append(clauses, d.clauses()...)
	}
	for _, f := range c.Facts {
		if f.Counts {
			clauses = append(clauses, fmt.Sprintf("the %s went from %s to %s", f.Name, cmp.Or(f.Before, "none"), cmp.Or(f.After, "none")))
		}
	}
	return clauses
}

func (d Definition) clauses() []string {
	switch {
	case len(d.Breaks) > 0:
		return d.Breaks
	case d.Kind == Added:
		return []string{"there is a new " + d.Type + " `" + d.Name + "`"}
	case !slices.ContainsFunc(d.Changes, func(c Change) bool { return !strings.HasSuffix(c.Path, ".description") }):
		return []string{"the description of `" + d.Name + "` has changed"}
	}
	return []string{"the definition of `" + d.Name + "` has changed"}
}

func (c *Comparison) fact(name string) (Fact, bool) {
	at := slices.IndexFunc(c.Facts, func(f Fact) bool { return f.Name == name })
	if at < 0 {
		return Fact{}, false
	}
	return c.Facts[at], true
}

func (c *Comparison) serverClauses() []string {
	if f, changed := c.fact(factServer); changed {
		return []string{fmt.Sprintf("the server is now %s, not %s", f.After, f.Before)}
	}
	if f, changed := c.fact(factVersion); changed {
		return []string{fmt.Sprintf("the server went from %s to %s", f.Before, f.After)}
	}
	return nil
}

// definitionClauses leaves out the tools that did not fail, if any did.
func (c *Comparison) definitionClauses(failing map[string]bool) []string {
	var clauses []string
	for _, d := range c.Definitions {
		if failing[d.Name] {
			clauses = append(clauses, d.clauses()...)
		} else if len(failing) == 0 {
			clauses = append(clauses, d.Breaks...)
		}
	}
	return clauses
}

func (c *Comparison) launchClauses() []string {
	var clauses []string
	runtime, newRuntime := c.fact(factRuntime)
	program, newProgram := c.fact(factProgram)
	command, newCommand := c.fact(factCommand)
	argvA, argvB := c.before.Header.Launch.Argv, c.after.Header.Launch.Argv
	switch {
	case newRuntime:
		clauses = append(clauses, fmt.Sprintf("the client now runs %s, not %s", runtime.After, runtime.Before))
	case newProgram && c.after.Header.Launch.Program == "":
		clauses = append(clauses, "the client no longer finds "+program.Before)
	case newProgram:
		clauses = append(clauses, fmt.Sprintf("the client now runs %s, not %s", program.After, program.Before))
	}
	if newCommand && len(argvA) > 0 && len(argvB) > 0 && Scrub(launch.Join(argvA[1:])) != Scrub(launch.Join(argvB[1:])) {
		clauses = append(clauses, "the command is now `"+command.After+"`")
	}
	if f, changed := c.fact(factVariables); changed && f.Before != "" {
		gone := strings.Split(f.Before, ", ")
		if len(gone) > 3 {
			gone = append(gone[:3], phrase.Count(len(gone)-3, "other variable"))
		}
		clauses = append(clauses, "the server no longer gets "+phrase.List(gone))
	}
	if f, changed := c.fact(factAddress); changed {
		clauses = append(clauses, fmt.Sprintf("the client now connects to %s, not %s", f.After, f.Before))
	}
	if f, changed := c.fact(factFolder); changed {
		clauses = append(clauses, fmt.Sprintf("the server now starts in %s, not %s", f.After, f.Before))
	}
	if f, changed := c.fact(factProtocol); changed {
		clauses = append(clauses, fmt.Sprintf("the protocol went from %s to %s", f.Before, f.After))
	}
	if _, changed := c.fact(factPath); changed && len(clauses) == 0 && !c.after.Answered {
		clauses = append(clauses, "the server's PATH has changed")
	}
	return clauses
}

func argumentClauses(d CallDiff) []string {
	if d.Kind == Added {
		return []string{"the client calls `" + d.Name + "` differently"}
	}
	for _, change := range d.Changes.Changes {
		if name, isArgument := strings.CutPrefix(change.Path, "arguments."); isArgument {
			now, then := cmp.Or(change.After, "nothing"), cmp.Or(change.Before, "nothing")
			return []string{fmt.Sprintf("the client calls `%s` with %s for `%s`, not %s", d.Name, now, name, then)}
		}
	}
	return nil
}
