package project

import (
	"fmt"
	"regexp"

	"sightglass/internal/analysis/diff"
)

// Snapshot is the section for `sightglass snapshot` and `verify`.
type Snapshot struct {
	Ignore    []string // paths, beside those of Diff
	Noise     []string // regular expressions
	Variables []string // whose values are written ${NAME}
	// Fields and Patterns are redacted.
	Fields, Patterns []string
}

func (s *Snapshot) reader() reader {
	return mapping(fields{
		"ignore": words(&s.Ignore, vetPath),
		"noise":  words(&s.Noise, vetExpression),
		"variables": words(&s.Variables, func(name string) error {
			if matched, _ := regexp.MatchString(`^[A-Za-z_]\w*$`, name); !matched {
				return fmt.Errorf("%q is not the name of a variable", name)
			}
			return nil
		}),
		"redact": mapping(fields{
			"fields":   words(&s.Fields, func(string) error { return nil }),
			"patterns": words(&s.Patterns, vetExpression),
		}),
	})
}

func vetPath(text string) error {
	_, err := diff.ParsePattern(text)
	return err
}

func vetExpression(text string) error {
	expression, err := regexp.Compile(text)
	if err == nil && expression.MatchString("") {
		return fmt.Errorf("the expression %s matches empty text", text)
	}
	return err
}
