package doctor

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/analysis/known"
	"sightglass/internal/protocol/jsonrpc"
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
	page.WriteString(`
## Known error texts

The doctor, ` + "`check`" + `, Failures and What changed? explain these texts, whether they come on stderr or in a reply.

| You see | Cause | What to do |
|---|---|---|
`)
	cell := strings.NewReplacer("|", `\|`, "{", "<", "}", ">", "`", "'")
	for _, e := range known.Catalogue() {
		if m, sure := known.Explain(e.Texts[0]); sure {
			fmt.Fprintf(&page, "| `%s` | %s (`%s`) | %s |\n", cell.Replace(jsonrpc.Clip(m.Line, 110)), e.Title, e.ID, strings.NewReplacer("|", `\|`, "<", "&lt;").Replace(m.Fix))
		}
	}
	generated.Check(t, "../../docs/reference/errors.md", page.String())
}

func TestTheCataloguesMovesExist(t *testing.T) {
	for _, e := range known.Catalogue() {
		for _, edit := range e.Try {
			if edit.Do != "" && move(edit.Do) == nil {
				t.Errorf("%q names the move %s", e.Title, edit.Do)
			}
		}
	}
}
