package lint

import (
	"fmt"
	"strings"
	"testing"

	"sightglass/internal/testkit/generated"
)

func TestGeneratedRules(t *testing.T) {
	var page strings.Builder
	page.WriteString("The limits of clients and models are as of " + LimitsDate + ".\n")
	prose, listed := strings.NewReplacer("*", `\*`, "<", `\<`), 0
	for _, section := range []struct {
		heading string
		rules   []*Rule
	}{
		{"Messages", messageRules}, {"Lifecycle", lifecycleRules}, {"HTTP", httpRules},
		{"Definitions", definitionRules}, {"Client and model limits", limitRules}, {"Calls", callRules},
	} {
		fmt.Fprintf(&page, "\n## %s\n", section.heading)
		for _, r := range section.rules {
			if r.Summary == "" || r.Why == "" || r.Fix == "" || r.Source == "" || r.Fault == "" || r.Severity.Rank() < 0 {
				t.Errorf("%s is not described", r.ID)
			}
			listed++
			fmt.Fprintf(&page, "\n### %s\n\n%s\n\n- **Severity:** %s\n", r.ID, prose.Replace(r.Summary), r.Severity)
			for _, field := range r.details() {
				fmt.Fprintf(&page, "- **%s:** %s\n", field[0], prose.Replace(field[1]))
			}
		}
	}
	if listed != len(Rules) {
		t.Errorf("the page has %d of %d rules", listed, len(Rules))
	}
	generated.Page(t, "rules.md", generated.Blocks{"rules": page.String()})
}
