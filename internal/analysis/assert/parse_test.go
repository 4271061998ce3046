package assert

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func texts(rules []Rule) (all []string) {
	for _, rule := range rules {
		all = append(all, rule.Text)
	}
	return all
}

func TestReadsEachWayOfWritingTheSameRules(t *testing.T) {
	const usual = "rules:\n  - tool_called: a\n  - tool_called: b\n  - no_errors: true\n  - max_latency: 1500\n"
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(usual)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(usual)
	want := []string{"tool_called: a", "tool_called: b", "no_errors: true", "max_latency: 1500"}
	for _, source := range []string{
		usual, "%YAML 1.2\n---\n" + usual, "\uFEFF" + usual, strings.ReplaceAll(usual, "\n", "\r\n"), little, big,
		"- tool_called: [a, b]\n- no_errors\n- no_retries: false\n- max_latency: 1.5s",
		"tool_called: a\ntool_called: b\nno_errors:\nmax_latency: '1500'",
		"Rules:\n  Tool-Called: [a, b]\n  NO_ERRORS: Yes\n  maxLatency: 1500 ms",
		"---\n- tool_called: a\n  tool_called: b\n-\n---\nno_errors: on\nmax_latency: 1_500\n---\n",
		`{"rules": [{"tool_called": ["a", "b"]}, {"no_errors": true}, {"max_latency": 1.5e3}]}`,
	} {
		if rules, err := Parse([]byte(source)); !slices.Equal(texts(rules), want) {
			t.Errorf("%q gave %q, %v", source, texts(rules), err)
		}
	}
}

func TestAMistakeNamesItsLineAndTheCure(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for source, want := range map[string]string{
		"": "no rules", "# none": "no rules", "rules: []": "no rules", "no_errors: false": "no rules",
		bomb: "aliases are expanded", "&a [*a]": "aliases are expanded",
		"rules:\n  - no_errors\n  - tool_caled: a":         `line 3: "tool_caled" is not a rule. Did you mean tool_called?`,
		"rule:\n  - no_errors":                             "Did you mean rules?",
		"- max_steps:3":                                    "line 1: put a space after the colon",
		"\nmax_steps: many":                                "line 2: max_steps needs a whole number from 0 up, not many. Write it as in `max_steps: 10`.",
		"min_steps: 1.5":                                   "whole number",
		"min_steps: -1":                                    "whole number",
		"- max_steps":                                      "line 1: max_steps needs a whole number",
		"max_latency: -1":                                  "milliseconds",
		"max_latency: .nan":                                "milliseconds",
		"no_errors: 3":                                     "true or false",
		"```yaml\n- no_errors\n```":                        "Markdown",
		"tool_called: 7":                                   "in quotes",
		"tool_order: []":                                   "at least one",
		"tool_not_called: a, b":                            "as a list",
		"tool_called:\n  - a\n  - {b: c}":                  "line 3: tool_called needs a tool's name",
		"- tool_called_times:\n  tool: a\n  times: 1":      "indented under it",
		"tool_called_times:\n  tool: a\n  time: 1":         "line 3: tool_called_times has no \"time\" (Did you mean times?)",
		"tool_called_times: {tool: a}":                     "both tool and times",
		"tool_called_with: {tool: a, args: q}":             "a map of arguments",
		"tool_called_with: {tool: a, args: {zip: 01234}}":  "cannot take 01234",
		"tool_called_with: {tool: a, args: {q: 1, q: 2}}":  "q twice",
		"tool_called_with: {tool: a, tool: b, args: {q:}}": "tool twice",
		"rules:\n\t- no_errors":                            "not tabs",
	} {
		if _, err := Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %q", source, err, want)
		}
	}
}

func TestEveryExampleIsARule(t *testing.T) {
	for _, k := range kinds {
		source := k.name + ": " + k.example
		if rules, err := Parse([]byte(source)); !slices.Equal(texts(rules), []string{source}) {
			t.Errorf("%s gave %q, %v", source, texts(rules), err)
		}
	}
}

func TestLayoutDoesNotChangeTheRules(t *testing.T) {
	name := rapid.Map(rapid.String(), func(s string) string { return quote("t" + strings.NewReplacer(",", "", ">", "").Replace(s)) })
	rule := rapid.Custom(func(t *rapid.T) string {
		tool, n := name.Draw(t, "tool"), rapid.IntRange(0, 1e6).Draw(t, "n")
		return rapid.SampledFrom([]string{
			"tool_called: " + tool, "tool_not_called: " + tool, "tool_order: [" + tool + ", b]", "no_retries: true",
			fmt.Sprintf("tool_called_times: {tool: %s, times: %d}", tool, n), fmt.Sprintf("max_latency: %d.25", n),
			fmt.Sprintf("tool_called_with: {tool: a, args: {%s: [%d, %s]}}", tool, n, tool), fmt.Sprint("max_steps: ", n),
		}).Draw(t, "rule")
	})
	proptest.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rule, 1, 8).Draw(t, "rules")
		lead := rapid.SampledFrom([]string{"", "- ", "  ", "    - "}).Draw(t, "lead")
		newline := rapid.SampledFrom([]string{"\n", "\r\n", " # note\n"}).Draw(t, "newline")
		source := rapid.SampledFrom([]string{"rules:", "\uFEFFRULES:", "---", "# rules"}).Draw(t, "head") + newline + lead + strings.Join(want, newline+lead)
		rules, err := Parse([]byte(source))
		if !slices.Equal(texts(rules), want) {
			t.Fatalf("%q gave %q, %v", source, texts(rules), err)
		}
		for i, rule := range rules {
			if rule.Line != i+2 {
				t.Fatalf("rule %d of %q is on line %d", i, source, rule.Line)
			}
		}
	})
}

func TestAnyTextGivesRulesOrAnError(t *testing.T) {
	pieces := []string{"rules", ": ", "\n", "  ", "- ", "[", "]", "{", "}", ", ", "&a ", "*a", "<<", "!!int ", "? ", "---\n", "tool", "args", "times", "1", "~", "\xff"}
	for _, k := range kinds {
		pieces = append(pieces, k.name+": ", k.example)
	}
	proptest.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		if rules, err := Parse([]byte(source)); (err == nil) == (len(rules) == 0) {
			t.Fatalf("%q gave %d rules and %v", source, len(rules), err)
		}
	})
}
