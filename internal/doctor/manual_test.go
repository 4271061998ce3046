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
	var page, texts strings.Builder
	page.WriteString("| You see | Cause | What the doctor does |\n|---|---|---|\n")
	for _, c := range slices.Concat(causes, remoteCauses, fileCauses, []*cause{&unknown}) {
		if len(c.Symptoms) == 0 || c.Cure == "" {
			t.Errorf("%s is not described", c.ID)
		}
		fmt.Fprintf(&page, "| `%s` | %s (`%s`) | %s |\n", strings.Join(c.Symptoms, "`<br>`"), c.Title, c.ID, c.Cure)
	}
	texts.WriteString("| You see | Cause | What to do |\n|---|---|---|\n")
	cell := strings.NewReplacer("|", `\|`, "{", "<", "}", ">", "`", "'")
	for _, e := range known.Catalogue() {
		if m, sure := known.Explain(e.Texts[0]); sure {
			fmt.Fprintf(&texts, "| `%s` | %s (`%s`) | %s |\n", cell.Replace(jsonrpc.Clip(m.Line, 110)), e.Title, e.ID,
				strings.NewReplacer("|", `\|`, "<", "&lt;").Replace(m.Fix))
		}
	}
	bridge := generated.ReadSource(t, "internal/relay/bridge").Values(t, "Cause")
	generated.Page(t, "errors.md", generated.Blocks{"causes": page.String(), "texts": texts.String(), "bridge": bridge})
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
