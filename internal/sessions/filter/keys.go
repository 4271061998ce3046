package filter

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// A key is what can stand before a colon.
type key struct {
	name, example, about string
	parse                func(value string, slow time.Duration) (predicate, error)
	reads                bool
}

var keys = []key{
	{name: "is", example: "is:failed", about: "How the call went", parse: parseState},
	{name: "tool", example: "tool:search", about: "The tool, prompt or URI has this in its name", parse: naming(func(s *Subject) string { return s.Name })},
	{name: "method", example: "method:tools/list", about: "The method has this in its name", parse: naming(func(s *Subject) string { return s.Method })},
	{name: "server", example: "server:notes", about: "The server has this in its name", parse: naming(func(s *Subject) string { return s.Server })},
	{name: "from", example: "from:server", about: "The side that asked", parse: parseSide},
	{name: "took", example: "took:>2s", about: "Longer or shorter than a time", parse: parseTook},
	{name: "size", example: "size:>100KB", about: "The answer is larger or smaller than a size", parse: parseSize},
	{name: "args", example: "args:invoice", about: "The arguments have this text", parse: searching(Arguments), reads: true},
	{name: "result", example: `result:"not found"`, about: "The result or error has this text", parse: searching(Result), reads: true},
	{name: "stderr", example: "stderr:timeout", about: "Stderr during the call has this text", parse: searching(Stderr), reads: true},
}

func keyNames() []string {
	var names []string
	for _, k := range keys {
		names = append(names, k.name)
	}
	return names
}

// A state is what can follow is:.
type state struct {
	name, about string
	holds       func(s *Subject, slow time.Duration) bool
}

func status(want session.Status) func(*Subject, time.Duration) bool {
	return func(s *Subject, _ time.Duration) bool { return s.Status == want }
}

var states = []state{
	{"failed", "A JSON-RPC error, or a tool's isError", status(session.Failed)},
	{"error", "Failed, or never answered", func(s *Subject, _ time.Duration) bool { return s.Status == session.Failed || s.Unanswered }},
	{"slow", "Slow, by the limit in Settings", func(s *Subject, slow time.Duration) bool { return Slow(s.Method, max(s.Took(), s.Lasted), slow) }},
	{"blocked", "Stopped by a block rule", status(session.Blocked)},
	{"ok", "Succeeded", status(session.OK)},
	{"pending", "Has no answer", status(session.Pending)},
	{"cancelled", "The sender gave up waiting", status(session.Cancelled)},
	{"late", "Answered after it was cancelled", func(s *Subject, _ time.Duration) bool { return s.Late }},
	{"retry", "Same tool and arguments as an earlier call", func(s *Subject, _ time.Duration) bool { return s.Retry }},
	{"tool", "A call of a tool", func(s *Subject, _ time.Duration) bool { return s.Method == mcp.CallTool }},
	{"stray", "A line that is not JSON-RPC", func(s *Subject, _ time.Duration) bool { return s.Kind == session.KindStray }},
	{"gap", "Lost or damaged records", func(s *Subject, _ time.Duration) bool {
		return s.Kind == session.KindGap || s.Kind == session.KindDamaged
	}},
	{"redacted", "A secret was taken out", func(s *Subject, _ time.Duration) bool { return s.Redacted }},
	{"truncated", "Not all of it was kept", func(s *Subject, _ time.Duration) bool { return s.Payload == trace.Truncated }},
}

// Slow reports whether a call was slow. A subscription is meant to stay open.
func Slow(method string, took, threshold time.Duration) bool {
	return took >= threshold && took > 0 && method != mcp.Listen
}

// anyOf reads a list of alternatives, set off by commas unless it is quoted.
func anyOf(value string, one func(string) (predicate, error)) (predicate, error) {
	parts := []string{unquote(value)}
	if !strings.Contains(value, `"`) {
		parts = strings.FieldsFunc(value, func(c rune) bool { return c == ',' })
	}
	if len(parts) == 0 {
		return nil, fmt.Errorf("%s has nothing between its commas: write it as in is:failed,slow", value)
	}
	var all []predicate
	for _, part := range parts {
		holds, err := one(part)
		if err != nil {
			return nil, err
		}
		all = append(all, holds)
	}
	return func(s *Subject) bool { return slices.ContainsFunc(all, func(holds predicate) bool { return holds(s) }) }, nil
}

func parseState(value string, slow time.Duration) (predicate, error) {
	return anyOf(strings.ToLower(value), func(name string) (predicate, error) {
		var names []string
		for _, st := range states {
			if names = append(names, st.name); st.name == strings.Replace(name, "canceled", "cancelled", 1) {
				return func(s *Subject) bool { return st.holds(s, slow) }, nil
			}
		}
		return nil, fmt.Errorf("is:%s is not a state. %s", name, strings.TrimSuffix(phrase.DidYouMean(name, names), "."))
	})
}

// naming matches part of a name, or after = all of it.
func naming(field func(*Subject) string) func(string, time.Duration) (predicate, error) {
	return func(value string, _ time.Duration) (predicate, error) {
		return anyOf(value, func(want string) (predicate, error) {
			if whole, exact := strings.CutPrefix(want, "="); exact {
				return func(s *Subject) bool { return field(s) == whole }, nil
			}
			has := containing(strings.Trim(want, "*"))
			return func(s *Subject) bool { return field(s) != "" && has(field(s)) }, nil
		})
	}
}

func searching(in Scope) func(string, time.Duration) (predicate, error) {
	return func(value string, _ time.Duration) (predicate, error) {
		has := containing(unquote(value))
		return func(s *Subject) bool { return s.Any(in, has) }, nil
	}
}

func parseSide(value string, _ time.Duration) (predicate, error) {
	side := trace.Side(strings.ToLower(unquote(value)))
	if side != trace.Client && side != trace.Server {
		return nil, fmt.Errorf("from:%s names no side: use from:client or from:server", value)
	}
	return func(s *Subject) bool { return s.From == side }, nil
}

// comparison takes the sign off a value. With none, it means at least.
func comparison(value string) (holds func(have, limit int64) bool, rest string) {
	rest = strings.TrimLeft(unquote(value), "<>=")
	return map[string]func(have, limit int64) bool{
		">":  func(have, limit int64) bool { return have > limit },
		"<":  func(have, limit int64) bool { return have < limit },
		"<=": func(have, limit int64) bool { return have <= limit },
		">=": func(have, limit int64) bool { return have >= limit },
		"":   func(have, limit int64) bool { return have >= limit },
	}[strings.TrimSuffix(unquote(value), rest)], rest
}

func parseTook(value string, _ time.Duration) (predicate, error) {
	holds, rest := comparison(value)
	if _, err := strconv.ParseFloat(rest, 64); err == nil {
		rest += "ms"
	}
	limit, err := time.ParseDuration(strings.ToLower(rest))
	if holds == nil || err != nil || limit < 0 {
		return nil, fmt.Errorf("took:%s is not a comparison with a time: write took:>2s or took:<150ms", value)
	}
	return func(s *Subject) bool {
		if s.End.IsZero() { // an open call will only get longer
			return s.Lasted > 0 && holds(int64(s.Lasted), int64(limit)) && holds(math.MaxInt64, int64(limit))
		}
		return holds(int64(s.Took()), int64(limit))
	}, nil
}

func parseSize(value string, _ time.Duration) (predicate, error) {
	holds, rest := comparison(value)
	limit, err := humanize.ParseBytes(rest)
	if holds == nil || err != nil || limit > 1<<62 {
		return nil, fmt.Errorf("size:%s is not a comparison with a size: write size:>100KB or size:<512", value)
	}
	return func(s *Subject) bool { return holds(s.Size, int64(limit)) }, nil
}
