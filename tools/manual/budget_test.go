package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sightglass/internal/testkit/generated"
)

// maxWords keeps the manual short enough to read. Stay under it by merging, cutting or generating, never by squeezing sentences.
const maxWords = 22_000

// TestTheManualIsShort counts words as wc does, in all tracked Markdown, apart from generated blocks.
func TestTheManualIsShort(t *testing.T) {
	listing, err := exec.Command("git", "-C", root, "ls-files", "-z", "*.md").Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("git listed no Markdown files: %v", err)
	}
	// On one page, all that follows a comment is generated.
	block := regexp.MustCompile(`(?ms)^` + generated.BlockStart + `.*?^` + generated.BlockEnd + `|^<!-- .make generate. writes the rest.*`)
	total := 0
	for name := range strings.SplitSeq(strings.TrimSuffix(string(listing), "\x00"), "\x00") {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		words := len(strings.Fields(block.ReplaceAllString(string(text), "")))
		t.Logf("%6d %s", words, name)
		total += words
	}
	t.Logf("%6d in all", total)
	if total > maxWords {
		t.Errorf("the manual has %d hand-written words, and may have %d", total, maxWords)
	}
}
