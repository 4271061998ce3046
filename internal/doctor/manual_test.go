package doctor

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/testkit/generated"
)

func TestGeneratedSymptoms(t *testing.T) {
	var page strings.Builder
	page.WriteString(`# Find your error

<!-- Generated from the causes in internal/doctor by "make generate". -->

Search this page for the text that your client or its log showed.
For any of them, ` + "`sightglass doctor --fix`" + ` does what is described; see [The doctor](doctor.md).

| You see | Cause | The doctor |
|---|---|---|
`)
	for _, c := range slices.Concat(causes, remoteCauses, fileCauses, []*cause{&unknown}) {
		if len(c.Symptoms) == 0 || c.Cure == "" {
			t.Errorf("%s is not described", c.ID)
		}
		fmt.Fprintf(&page, "| `%s` | %s (`%s`) | %s |\n", strings.Join(c.Symptoms, "`<br>`"), c.Title, c.ID, c.Cure)
	}
	generated.Check(t, "../../docs/errors.md", page.String())
}
