package diff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/base/phrase"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

// ErrNeverWorked means that a server has no good session to compare with.
var ErrNeverWorked = errors.New("no earlier session of it went well")

// GoodBefore returns the earlier sessions of the same server that went well. It reads no trace.
func GoodBefore(sessions []library.Summary, now library.Summary) []library.Summary {
	return slices.DeleteFunc(slices.Clone(sessions), func(s library.Summary) bool {
		return s.Name != now.Name || s.Path == now.Path || s.Started.After(now.Started) || !s.Good()
	})
}

// LastGood picks, from a counted list that is newest first, the good session to
// set before the given one. Clients start servers that they never call, so a
// session in which the failing tool worked is preferred to a newer, idle one.
func LastGood(sessions []library.Summary, now library.Summary) (library.Summary, error) {
	const looks = 20
	good := GoodBefore(sessions, now)
	if len(good) == 0 {
		return library.Summary{}, fmt.Errorf("cannot compare %s: %w", now.Name, ErrNeverWorked)
	}
	if own := slices.DeleteFunc(slices.Clone(good), func(s library.Summary) bool { return s.Client != now.Client }); len(own) > 0 {
		good = own
	}
	failing := namesCalled(now.Path, func(c *session.Call) bool { return c.Status == session.Failed || c.Unanswered })
	for _, s := range good[:min(len(good), looks*btoi(len(failing) > 0))] {
		if len(namesCalled(s.Path, func(c *session.Call) bool { return failing[c.Name] })) > 0 {
			return s, nil
		}
	}
	return good[0], nil
}

func namesCalled(path string, wanted func(*session.Call) bool) map[string]bool {
	names := map[string]bool{}
	s, err := session.Open(path, session.Observer{Settled: func(c *session.Call) {
		if c.Name != "" && wanted(c) {
			names[c.Name] = true
		}
	}})
	if err == nil {
		_ = s.ReadAll() // what could be read will do
		s.Close()
	}
	return names
}

// LikelyCause says in a sentence what most likely made the later session fail,
// or that nothing relevant changed.
func (c *Comparison) LikelyCause() string {
	failing, firstFailure := map[string]bool{}, -1
	for row, p := range c.pairs {
		if p.b >= 0 && (c.after.calls[p.b].status == session.Failed || c.after.calls[p.b].status == session.Pending && !c.after.Live) {
			if failing[c.after.calls[p.b].name] = true; firstFailure < 0 {
				firstFailure = row
			}
		}
	}
	clauses := slices.Concat(c.serverClauses(), c.definitionClauses(failing), c.launchClauses())
	if firstFailure >= 0 && len(c.definitionClauses(failing)) == 0 {
		clauses = append(clauses, argumentClauses(c.Call(firstFailure))...)
	}
	for _, f := range c.Findings {
		if len(clauses) == 0 && f.Kind == Added && f.Severity == lint.Error && !lint.Has(f.Rule, lint.AboutEnding) {
			clauses = append(clauses, "there is a new "+f.Rule+" error")
		}
	}
	switch {
	case len(clauses) == 0 && len(failing) == 0 && c.after.Failed == 0 && (c.after.Ending == nil || !c.after.Ending.Failed()):
		return "Nothing relevant changed, and nothing failed in the later session."
	case len(clauses) == 0:
		return "Nothing relevant changed: not the server's version, the tools that were used, the launch or the arguments. " +
			"Look at what the server depends on, such as its data, its credentials or the network."
	}
	clauses = clauses[:min(len(clauses), 3)]
	sentence := clauses[len(clauses)-1]
	if len(clauses) > 1 {
		sentence = strings.Join(clauses[:len(clauses)-1], ", ") + ", and " + sentence
	}
	return "Since it last worked, " + sentence + "."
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
		if failing[d.Name] || len(failing) == 0 {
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
	if newCommand && len(argvA) > 0 && len(argvB) > 0 && Scrub(strings.Join(argvA[1:], " ")) != Scrub(strings.Join(argvB[1:], " ")) {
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
		return []string{"the client calls `" + d.Name + "` in a way that it did not then"}
	}
	for _, change := range d.Changes.Changes {
		if name, isArgument := strings.CutPrefix(change.Path, "arguments."); isArgument {
			return []string{fmt.Sprintf("the client calls `%s` with %s for `%s`, not %s", d.Name, cmp.Or(change.After, "nothing"), name, cmp.Or(change.Before, "nothing"))}
		}
	}
	return nil
}
