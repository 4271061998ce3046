package cli

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"

	"sightglass/internal/testkit/generated"
)

// constantOf reads the source, since few of the limits are exported.
func constantOf(t *testing.T, name string) int64 {
	t.Helper()
	dir, name, _ := strings.Cut(name, ".")
	paths, _ := filepath.Glob(filepath.Join("..", dir, "*.go"))
	if paths == nil { // it is not in internal
		paths, _ = filepath.Glob(filepath.Join("..", "..", dir, "*.go"))
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil || !strings.Contains(string(text), name) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && spec.Names[0].Name == name && len(spec.Values) == 1 {
				result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, types.ExprString(spec.Values[0]))
				if err != nil {
					t.Fatal(err)
				}
				value, _ := constant.Int64Val(result.Value)
				return value
			}
		}
	}
	t.Fatalf("%s has no constant %s", dir, name)
	return 0
}

// TestGeneratedLimits keeps the page's own text, and writes the tables below it.
func TestGeneratedLimits(t *testing.T) {
	const path, mark = "../../docs/reference/limits.md", "<!-- `make generate` writes the rest of this page from the code's limits. -->\n"
	text, err := os.ReadFile(path)
	intro, _, found := strings.Cut(string(text), mark)
	if err != nil || !found {
		t.Fatalf("%s lacks the line %q: %v", path, mark, err)
	}
	page := intro + mark
	for _, table := range limitTables {
		columns := 2
		if table.rows[0].past != "" {
			columns++
		}
		row := func(cells ...string) { page += "| " + strings.Join(cells[:columns], " | ") + " |\n" }
		page += "\n## " + table.heading + "\n\n"
		row("What", "Limit", "Past it")
		page += strings.Repeat("|---", columns) + "|\n"
		for _, l := range table.rows {
			value := constantOf(t, l.constant)
			if l.unit == "MiB" {
				value >>= 20
			}
			row(l.what, strings.TrimSpace(humanize.Comma(value)+" "+l.unit), l.past)
		}
	}
	generated.Check(t, path, page)
}
