package export

import (
	"bufio"
	"cmp"
	"fmt"
	"sort"
	"strings"
	"time"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/readable"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

var report = Format{Name: "report", About: "Markdown for a bug report, without secrets or user names", Extensions: []string{".md", ".markdown"}, Judges: true, write: writeReport}

// These keep a report within the 65,536 characters of an issue on GitHub.
const (
	maxFindings = 15
	maxFailures = 20
	fullAt      = 50_000 // bytes, after which no call is added
	maxBlock    = 1500   // bytes
	maxLine     = 500
	maxStderr   = 20 // lines
)

// A reporter puts whatever is not its own words in code, where Markdown has no effect.
type reporter struct {
	*source
	w      *strings.Builder
	people *people
}

// A failure is the first of the calls that failed in one way.
type failure struct{ index, count int }

func writeReport(w *bufio.Writer, s *source) error {
	verdict, err := s.judge()
	if err != nil {
		return err
	}
	failures, others := s.failures()
	r := reporter{s, new(strings.Builder), newPeople(s.UserHome, s.Users)}
	// A draft teaches the names, so that one which is met late is taken out of the start too.
	launch := s.Header.Launch
	r.people.scrub(strings.Join([]string{launch.Path, launch.ClientPath, launch.ClientDir, s.UserHome}, "\n"))
	r.write(verdict, failures, others)
	r.w.Reset()
	r.write(verdict, failures, others)
	_, err = w.WriteString(r.w.String())
	return err
}

// failures also counts the failing calls that it has no room for. If a filter
// chose only calls that went well, those are what the user wants to show.
func (s *source) failures() (listed []failure, others int) {
	places := map[[3]string]int{}
	for _, wanted := range []func(*timeline.Row) bool{
		func(r *timeline.Row) bool { return r.Status == session.Failed || r.Unanswered },
		func(r *timeline.Row) bool { return s.Filter != "" && r.Kind == session.KindCall },
	} {
		for _, index := range s.chosen {
			if !wanted(s.Rows()[index]) {
				continue
			}
			c := s.Call(int(index))
			cause := [3]string{c.Method, c.Name, c.Error}
			if at, seen := places[cause]; seen {
				listed[at].count++
			} else if len(listed) < maxFailures {
				places[cause], listed = len(listed), append(listed, failure{int(index), 1})
			} else {
				others++
			}
		}
		if len(listed) > 0 {
			break
		}
	}
	return listed, others
}

func (r reporter) write(verdict lint.Report, failures []failure, others int) {
	word, counts := r.verdict(verdict)
	fmt.Fprintf(r.w, "# MCP session with %s\n\n**%s** `sightglass check`: %s. The session has %s.\n\n", r.code(r.Header.Name), word, counts, r.tally())
	for _, f := range verdict.Findings[:min(len(verdict.Findings), maxFindings)] {
		text := fmt.Sprintf("%s %s: %s", f.Severity, f.Rule, f.Message)
		if len(f.Evidence) > 0 && f.Evidence[0].Text != "" && !f.Quotes(f.Evidence[0]) {
			text += "\nSeen: " + f.Evidence[0].Text
		}
		r.block("", "text", text+"\nFix: "+f.Fix, 2*maxLine)
	}
	if more := len(verdict.Findings) - maxFindings; more > 0 {
		fmt.Fprintf(r.w, "And %s.\n\n", phrase.Count(more, "more finding"))
	}
	r.block("About the recording", "text", strings.Join(r.Notices(), "\n"), maxBlock)
	r.facts("Versions", r.versions())
	launch := r.Header.Launch
	r.facts("Launch", append(r.launch(), known(fact{"PATH", launch.Path}, fact{"Unexpanded variables", strings.Join(launch.Unexpanded, " ")})...))
	switch {
	case r.Filter != "":
		fmt.Fprintf(r.w, "## Calls\n\nOf the %s matching %s:\n\n", phrase.Count(r.callCount, "call"), r.code(r.Filter))
	case len(failures) == 0:
		fmt.Fprint(r.w, "## Failing calls\n\nNone.\n\n")
	default:
		fmt.Fprint(r.w, "## Failing calls\n\n")
	}
	for _, f := range failures {
		if r.w.Len() < fullAt {
			r.failure(r.call(f.index), f.count)
		} else {
			others += f.count
		}
	}
	if others > 0 {
		fmt.Fprintf(r.w, "And %s.\n\n", phrase.Count(others, "more call"))
	}
	if count := r.StderrCount(); count > 0 && (r.Ending == nil || r.Ending.Failed() || len(failures) == 0 && word != "Passed") {
		fmt.Fprint(r.w, "## The end of stderr\n\n")
		r.stderrBlock("", max(count-maxStderr, 0), count)
	}
	fmt.Fprint(r.w, "Written by Sightglass, which took out the secrets, user names and home folders that it found.\n")
}

func (r reporter) facts(heading string, facts []fact) {
	fmt.Fprintf(r.w, "## %s\n\n", heading)
	for _, f := range facts {
		fmt.Fprintf(r.w, "- %s: %s\n", f.label, r.code(f.value))
	}
	fmt.Fprintln(r.w)
}

func (r reporter) failure(c call, count int) {
	fmt.Fprintf(r.w, "### %s: %s\n\nSent by the %s, %s into the session", r.code(c.Method+" "+c.Name), c.Verdict(), c.From, phrase.Duration(max(c.Start.Sub(r.Header.Time), 0)))
	if r.timed(c) {
		fmt.Fprintf(r.w, ", and took %s", phrase.Duration(c.Took()))
	}
	if count > 1 {
		fmt.Fprintf(r.w, ". It is the first of %s like it", phrase.Count(count, "call"))
	}
	fmt.Fprint(r.w, ".\n\n")
	arguments, result := c.pieces()
	r.pieces("Arguments", arguments)
	if c.answer.Raw == "" || c.Payload != trace.Whole || c.Task != "" {
		r.block("Error", "text", cmp.Or(c.Error, c.Note), maxLine)
	}
	r.pieces("Result", result)
	from, to := r.stderrNear(c)
	r.stderrBlock("Stderr near it", from, to)
}

// stderrNear returns a range among the lines of stderr: those during a call, and a few just before and after.
func (r reporter) stderrNear(c call) (from, to int) {
	const few, near = 5, 2 * time.Second
	count, first := r.StderrCount(), r.Line(timeline.Calls, c.Index)
	when := func(i int) time.Time { return timeOf(r.Lines()[r.Line(timeline.Stderr, i)]) }
	from = sort.Search(count, func(i int) bool { return r.Line(timeline.Stderr, i) > first })
	to = from + len(r.StderrDuring(c.Index))
	for least := max(from-few, 0); from > least && c.Start.Sub(when(from-1)) < near; {
		from--
	}
	for most := min(to+few, count); to < most && when(to).Sub(c.End) < near; {
		to++
	}
	return from, to
}

// stderrBlock keeps both ends of a long range, since a cause may come first or last.
func (r reporter) stderrBlock(label string, from, to int) {
	part := func(from, to int) string {
		var lines []int32
		for i := from; i < to; i++ {
			lines = append(lines, int32(r.Line(timeline.Stderr, i)))
		}
		texts := strings.Split(r.clean(r.stderr(lines), 64<<10), "\n")
		for i, text := range texts {
			texts[i] = clip(text, max(maxBlock/len(texts), 160))
		}
		return strings.Join(texts, "\n")
	}
	text := ""
	if skipped := to - from - maxStderr; skipped > 0 {
		text = part(from, from+maxStderr/2) + "\n[" + phrase.Count(skipped, "more line") + "]\n"
		from = to - maxStderr/2
	}
	r.fence(label, "text", text+part(from, to))
}

func (r reporter) pieces(label string, blocks []readable.Block) {
	language, texts := "text", []string{}
	if len(blocks) == 1 && blocks[0].Kind == readable.JSON {
		language, blocks[0].Label = "json", ""
	}
	for _, b := range blocks {
		if b.Label != "" {
			b.Text = b.Label + ":\n" + b.Text
		}
		texts = append(texts, b.Text)
	}
	r.block(label, language, strings.Join(texts, "\n\n"), maxBlock)
}

// clean scrubs before it cuts, so that no half of a secret or a name is left.
func (r reporter) clean(text string, limit int) string {
	text = withoutBase64(r.secrets.String(printable(text)))
	if start := jsonrpc.Prefix(text, 2*limit+4096); len(start) < len(text) {
		return jsonrpc.Prefix(r.people.scrub(start), limit) + "… [of " + phrase.Size(int64(len(text))) + "]"
	}
	return clip(r.people.scrub(text), limit)
}

func (r reporter) block(label, language, text string, limit int) {
	r.fence(label, language, r.clean(text, limit))
}

func (r reporter) fence(label, language, text string) {
	if strings.TrimSpace(text) == "" {
		return
	} else if label != "" {
		fmt.Fprintf(r.w, "%s:\n\n", label)
	}
	fence := backticks(text, 3)
	fmt.Fprintf(r.w, "%s%s\n%s\n%s\n\n", fence, language, strings.TrimRight(text, "\n"), fence)
}

func (r reporter) code(text string) string {
	text = cmp.Or(phrase.OneLine(r.clean(text, maxLine)), " ")
	ticks := backticks(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// backticks returns a run that is longer than any in the text.
func backticks(text string, least int) string {
	run := strings.Repeat("`", least)
	for strings.Contains(text, run) {
		run += "`"
	}
	return run
}
