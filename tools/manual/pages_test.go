// Package manual holds the tests that keep the README, docs/ and the commands' help true.
package manual

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = "../.."

// A page is a Markdown file, divided at its fences.
type page struct {
	name   string // from the repository's root
	prose  string
	blocks []block
}

// A block is a fenced block, or the examples in one command's help.
type block struct {
	language string
	lines    []string
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	p := page{name: name}
	for i, part := range regexp.MustCompile("(?m)^ *```").Split(strings.ReplaceAll(string(text), "\r", ""), -1) {
		if i%2 == 0 {
			p.prose += part
			continue
		}
		lines := strings.Split(strings.ReplaceAll(part, "\\\n", ""), "\n")
		p.blocks = append(p.blocks, block{lines[0], lines[1:]})
	}
	return p
}

// pages reads the files that match the patterns, each of which must match some.
func pages(t *testing.T, patterns ...string) (all []page) {
	t.Helper()
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		if len(paths) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		for _, path := range paths {
			name, _ := filepath.Rel(root, path)
			all = append(all, readPage(t, filepath.ToSlash(name)))
		}
	}
	return all
}

func manual(t *testing.T) []page { return pages(t, "README.md", "docs/*/*.md") }

const installGuide = "docs/guides/install.md"

// isFollowed says whether the page is a guide whose blocks are run in order, on the practice server.
func (p page) isFollowed() bool {
	return strings.HasPrefix(p.name, "docs/guides/") && p.name != installGuide
}

func (b block) text() string { return strings.Join(b.lines, "\n") }

// captures returns what the pattern's first group matches, each time.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

const codeSpan = "`([^`\n]+)`"

func (p page) spans() []string { return captures(codeSpan, p.prose) }

func (p page) links() []string {
	return captures(`\]\(([^)\s]+)\)`, regexp.MustCompile(codeSpan).ReplaceAllString(p.prose, "code"))
}

// anchors names the headings as GitHub does.
func (p page) anchors() (names []string) {
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range captures(`(?m)^#+ (.+)$`, p.prose) {
		names = append(names, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return names
}

func TestLinksResolve(t *testing.T) {
	for _, p := range append(manual(t), pages(t, "C*.md", "examples/*/README.md", "tools/*/README.md")...) {
		for _, link := range p.links() {
			if strings.Contains(link, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := p.name
			if file != "" {
				target = filepath.Join(filepath.Dir(p.name), file)
			}
			if _, err := os.Stat(filepath.Join(root, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", p.name, link)
			} else if anchor != "" && !slices.Contains(readPage(t, target).anchors(), anchor) {
				t.Errorf("%s links to %s, and that page has no such heading", p.name, link)
			}
		}
	}
}

func TestEveryPageIsListed(t *testing.T) {
	for folder, index := range map[string]string{"docs/guides": "README.md", "docs/reference": "docs/reference/README.md"} {
		listed := readPage(t, index).links()
		for _, p := range pages(t, folder+"/*.md") {
			if p.name != index && !slices.Contains(listed, strings.TrimPrefix(p.name, path.Dir(index)+"/")) {
				t.Errorf("add %s to the table in %s", p.name, index)
			}
		}
	}
}

// TestGuidesNameRealControls looks in the front end's source for each name that a guide has in bold.
func TestGuidesNameRealControls(t *testing.T) {
	sources, _ := filepath.Glob(filepath.Join(root, "frontend/src/*/*.ts*"))
	var window strings.Builder
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		window.Write(text)
	}
	for _, p := range manual(t) {
		for _, name := range captures(`\*\*([A-Z][^*]*)\*\*`, p.prose) {
			if p.isFollowed() && !strings.Contains(window.String(), name) {
				t.Errorf("%s names the control %q, which the window lacks", p.name, name)
			}
		}
	}
}

func TestMakeTargetsExist(t *testing.T) {
	makefile, err := os.ReadFile(filepath.Join(root, "Makefile"))
	if err != nil {
		t.Fatal(err)
	}
	targets := strings.Fields(strings.Join(captures(`(?m)^([a-z][a-z0-9 -]*):`, string(makefile)), " "))
	named := 0
	for _, p := range manual(t) {
		code := p.spans()
		for _, b := range p.blocks {
			code = append(code, b.lines...)
		}
		for _, words := range captures(`(?m)(?:^|&& )(?:sudo |\w+=\S+ )*make((?: [a-z][a-z0-9-]*)+)`, strings.Join(code, "\n")) {
			for _, target := range strings.Fields(words) {
				if named++; !slices.Contains(targets, target) {
					t.Errorf("%s names `make %s`, which the Makefile lacks", p.name, target)
				}
			}
		}
	}
	if named == 0 {
		t.Error("no target was found in the manual")
	}
}
