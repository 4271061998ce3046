package generated

import (
	"os"
	"strings"
	"testing"
)

// The lines that enclose a generated block of a Markdown page. The first is followed by the block's name.
const (
	BlockStart = "<!-- generated: "
	BlockEnd   = "<!-- end -->"
)

// Blocks holds the generated parts of one page, by name.
type Blocks map[string]string

// Page is Check for a page of docs/reference. It replaces the page's blocks, and keeps the text between them.
func Page(t *testing.T, name string, blocks Blocks) {
	t.Helper()
	path := Path("docs/reference/" + name)
	old, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := string(old)
	if count := strings.Count(page, BlockStart); count != len(blocks) {
		t.Fatalf("%s has %d generated blocks, and the generator has %d", name, count, len(blocks))
	}
	for block, text := range blocks {
		start := BlockStart + block + " -->"
		before, rest, _ := strings.Cut(page, start)
		_, after, found := strings.Cut(rest, BlockEnd)
		if !found {
			t.Fatalf("%s lacks the lines %s and %s", name, start, BlockEnd)
		}
		page = before + start + "\n\n" + strings.TrimSpace(text) + "\n\n" + BlockEnd + after
	}
	Check(t, path, page)
}

// Table returns a Markdown table. The first row holds the headings.
func Table(rows [][]string) string {
	var text strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			text.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		text.WriteString("|\n")
		if i == 0 {
			text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return text.String()
}

// Code returns text as a Markdown code span.
func Code(text string) string { return "`" + text + "`" }

// Sentence gives a phrase a capital letter and a full stop.
func Sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	return strings.ToUpper(phrase[:1]) + strings.TrimSuffix(phrase[1:], ".") + "."
}
