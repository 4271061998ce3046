package doctor

import (
	"slices"
	"strings"

	"sightglass/internal/analysis/known"
	"sightglass/internal/base/lazy"
	"sightglass/internal/redact"
)

// This file reads what a failed launch wrote.

// failed reports whether the server was started, and did not answer or did not stay up.
func (x *attempt) failed() bool { return x.outcome != nil && !x.outcome.answered }

// stderr returns what a launch that failed wrote there, and on stdout apart from messages.
func (x *attempt) stderr() string {
	if !x.failed() {
		return ""
	}
	return strings.Join(slices.Concat(x.outcome.stray, x.outcome.stderr, []string{x.outcome.refusal}), "\n")
}

// matches returns the entries of the catalogue that a failed launch's output has, best first.
func (x *attempt) matches() []known.Match {
	o := x.outcome
	if !x.failed() {
		return nil
	}
	if o.matches == nil {
		o.matches = slices.Concat([]known.Match{}, known.All(o.refusal), known.All(strings.Join(o.stderr, "\n")), known.All(strings.Join(o.stray, "\n")))
		for i, m := range o.matches {
			o.matches[i].Sure = m.Sure && x.fits(m)
		}
		rank := func(m known.Match) int { return 2*btoi(!m.Sure) + btoi(m.General) }
		slices.SortStableFunc(o.matches, func(a, b known.Match) int { return rank(a) - rank(b) })
	}
	return o.matches
}

// fits reports whether the launch, and the way in which it ended, agree with a text.
func (x *attempt) fits(m known.Match) bool {
	const shellFoundNothing = 127
	switch o := x.outcome; m.ID {
	case "missing-variable": // a server may say the same of a value that it does not like
		c, inContainer := containerOf(x.argv)
		return slices.ContainsFunc(x.wanted(m), func(name string) bool {
			return x.system.Get(name) == "" || inContainer && !slices.Contains(c.passes, name)
		})
	case stdioMode:
		return !o.timedOut && !o.died
	case "not-installed": // a shell's profile may lack a program, and the shell goes on
		isLast := strings.HasSuffix(strings.TrimSpace(strings.Join(o.stderr, "\n")), m.Line)
		return !o.timedOut && (o.status == shellFoundNothing || isLast || !shellSays.Get().MatchString(m.Line))
	}
	return true
}

var shellSays = lazy.Regexp(`: (command )?not found`)

// shown returns the catalogue's best match, if that proves the cause with the given id.
func (x *attempt) shown(id string) (known.Match, bool) {
	if all := x.matches(); len(all) > 0 && all[0].Sure && all[0].ID == id {
		return all[0], true
	}
	return known.Match{}, false
}

// telling returns the line that says most about why the launch failed, or "".
func (o *outcome) telling() string {
	if line := known.Telling(o.stderr); line != "" {
		return line
	}
	return known.Telling(o.stray)
}

// complainsOf reports whether the output says that a path, or some other word, is missing or wrong.
func (x *attempt) complainsOf(word string) bool {
	for line := range strings.Lines(x.stderr()) {
		if word != "" && strings.Contains(line, word) && notFound.Get().MatchString(line) {
			return true
		}
	}
	return false
}

var notFound = lazy.Regexp(`(?i)no such|not found|ENOENT|not exist|n't exist|not a (valid )?(directory|file)|invalid|not accessible|error accessing|` +
	`(cannot|can't|could not|unable to|failed to) (find|open|read|access|load)`)

// said returns the first group that the pattern catches in a failed launch's
// output, or all of its match if it has no group, or "".
func (x *attempt) said(p *lazy.Pattern) string {
	match := p.Get().FindStringSubmatch(x.stderr())
	for i, text := range match {
		if text != "" && (i > 0 || len(match) == 1) {
			return text
		}
	}
	return ""
}

// last returns the end of a stream as it may be shown, with the error in it even if that came earlier.
func (x *attempt) last(stream []string) []string {
	const most = 12
	var lines []string
	var redacting redact.Lines
	inStack := false
	for _, line := range stream {
		if out, _ := redacting.Next(x.redactor, []byte(line)); strings.TrimSpace(line) != "" {
			// A stack's first frame says where; the rest would push the error out of sight.
			isFrame := stackFrame.Get().MatchString(line)
			if !isFrame || !inStack {
				lines = append(lines, string(out))
			}
			inStack = isFrame
		}
	}
	from, telling := max(len(lines)-most, 0), known.Telling(lines)
	if at := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == telling }); at >= 0 && at < from {
		return slices.Concat(lines[at:at+1], []string{"…"}, lines[from+1:])
	}
	return lines[from:]
}

var stackFrame = lazy.Regexp(`^\s+at \S`)
