package assert

import (
	"testing"

	"sightglass/internal/testkit/generated"
)

// TestGeneratedRules takes each rule's meaning from the comment on its variable, such as toolCalled for tool_called.
func TestGeneratedRules(t *testing.T) {
	source, meanings := generated.ReadSource(t, "internal/analysis/assert"), map[string]string{}
	for name, comment := range source.Comments {
		if comment != "" {
			meanings[fold(name)] = source.Describe(name)
		}
	}
	rows := [][]string{{"Rule", "Meaning"}}
	for _, k := range kinds {
		if meanings[fold(k.name)] == "" {
			t.Errorf("%s needs a doc comment", k.name)
		}
		rows = append(rows, []string{generated.Code(k.name + ": " + k.example), meanings[fold(k.name)]})
	}
	generated.Page(t, "assertions.md", generated.Blocks{"rules": generated.Table(rows)})
}
