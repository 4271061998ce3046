package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists every package, from the top. docs/architecture.md explains them.
var layers = [][]string{
	{"", "cmd/sightglass", "internal/cli", "internal/mcpserver", "app", "app/browser", "app/desktop", "frontend"},
	{"internal/workspace", "internal/transfer", "internal/demo", "internal/doctor", "internal/diff", "internal/assert", "internal/inbox", "internal/lint", "internal/project", "internal/sarif", "internal/mock", "internal/replay", "internal/golden", "internal/fuzz", "internal/generate", "internal/export", "internal/retention", "internal/leave"},
	{"internal/session", "internal/library", "internal/leftover", "internal/timeline", "internal/filter", "internal/stats", "internal/readable", "configfinder"},
	{"proxy", "internal/bridge", "internal/record"},
	{
		"internal/trace", "internal/jsonrpc", "internal/sse", "internal/redact", "internal/settings", "internal/launch", "internal/proctree",
		"internal/auth", "internal/toolrules", "internal/opener", "internal/wrapped", "internal/jsonedit", "internal/document", "internal/splice", "internal/tomledit", "internal/yamledit", "internal/safewrite", "internal/history", "internal/mcpclient", "internal/home", "internal/phrase", "internal/lazy", "internal/wait", "internal/junit", "internal/snapshot", "internal/convert", "internal/yamljson", "internal/transcript", "internal/schema", "internal/version",
	},
}

func TestImportsPointDown(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	depth := func(path string) int {
		name := strings.TrimPrefix(strings.TrimPrefix(path, "sightglass"), "/")
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
	}
	for line := range strings.Lines(string(listing)) {
		path, imports := strings.Fields(line)[0], strings.Fields(line)[1:]
		if strings.HasPrefix(path, "sightglass/tools/") || strings.HasPrefix(path, "sightglass/internal/testkit/") {
			continue
		}
		if depth(path) < 0 {
			t.Errorf("%s is in no layer", path)
		}
		for _, imported := range imports {
			if strings.HasPrefix(imported, "sightglass/") && depth(imported) < depth(path) {
				t.Errorf("%s imports %s, which is above it", path, imported)
			}
			if strings.Contains(imported, "wailsapp") && path != "sightglass/app/desktop" {
				t.Errorf("%s imports Wails", path)
			}
		}
	}
}
