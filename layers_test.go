package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders from the top. docs/reference/architecture.md explains them.
var layers = [][]string{
	{"", "cmd", "cli", "mcpserver", "app", "frontend", "examples"},
	{"actions"},
	{"playback"},
	{"doctor"},
	{"analysis"},
	{"sessions"},
	{"configfinder", "proxy"},
	{"relay"},
	{"config"},
	{"formats"},
	{"protocol"},
	{"redact", "debuglog", "process"},
	{"base"},
}

// folder returns the first folder of a package's path, not counting the module and internal/.
func folder(path string) string {
	if strings.HasSuffix(path, "/analysis/known") { // it is a table of texts, by which convert tells a pasted error too
		return "base"
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(path+"/", "sightglass/"), "internal/"), "/")
	return name
}

func depth(path string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, folder(path)) })
}

func TestImportsPointDown(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		path, imports := strings.Fields(line)[0], strings.Fields(line)[1:]
		if folder(path) == "tools" || folder(path) == "testkit" {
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
