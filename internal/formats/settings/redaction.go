package settings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"gopkg.in/yaml.v3"

	"sightglass/internal/redact"
)

// Rules returns the redaction rules for a server with the given environment.
func (s Settings) Rules(userHome string, env []string) redact.Rules {
	rules := redact.Rules{Fields: s.Fields, Keep: s.Keep, Patterns: s.Patterns, Env: env}
	if s.HomePaths {
		rules.Home = userHome
	}
	return rules
}

// readNames reads a list of names, or one line on which commas or spaces divide them.
func readNames(to *[]string, v *yaml.Node) error {
	if v.Kind == yaml.ScalarNode {
		*to = append(*to, strings.FieldsFunc(v.Value, func(c rune) bool { return c == ',' || c == ';' || unicode.IsSpace(c) })...)
		return nil
	}
	items, err := list(v)
	for i, item := range items {
		quoted := i < len(v.Content) && v.Content[i].Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
		for name := range strings.SplitSeq(item, ",") {
			switch words := strings.Fields(name); {
			case len(words) > 1 && !quoted:
				err = fmt.Errorf("%q could be one name or several: write %s or %s", item, strings.Join(words, "_"), strings.Join(words, ", "))
			case len(words) > 0:
				*to = append(*to, strings.TrimSpace(name))
			}
		}
	}
	return err
}

func readPatterns(s *Settings, v *yaml.Node) error {
	patterns, err := list(v)
	for _, text := range patterns {
		if pattern, bad := regexp.Compile(text); bad != nil {
			err = bad
		} else {
			s.Patterns = append(s.Patterns, pattern)
		}
	}
	return err
}

// meansRedaction reports whether a key that could not be read, or one below it, is a slip for a
// setting of redaction or is one in the wrong place. To ignore it would store what the user meant to keep out.
func meansRedaction(key string, value *yaml.Node) bool {
	for part := range strings.SplitSeq(fold(key), ".") {
		isSlipFor := func(word string) bool { return levenshtein.ComputeDistance(part, word) <= len(word)/3 }
		if strings.Contains(part, "redac") || slices.ContainsFunc([]string{"redact", "fields", "patterns", "keep", "homepaths"}, isSlipFor) {
			return true
		}
	}
	for i := 0; value.Kind == yaml.MappingNode && i+1 < len(value.Content); i += 2 {
		if meansRedaction(value.Content[i].Value, value.Content[i+1]) {
			return true
		}
	}
	return false
}
