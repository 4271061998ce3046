package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sightglass/configfinder"
	"sightglass/internal/testkit/product"
)

const config = `{"mcpServers": {"notes": {"command": "sh", "args": ["notes.sh"]}}}`

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, said)
	}
	return string(said)
}

// In a module of its own, the example can import nothing of internal/.
func TestItWorksAsASeparateModule(t *testing.T) {
	home := product.NewHome(t)
	root, _ := filepath.Abs("../..")
	requirements := strings.Replace(read(t, "../../go.mod"), "module sightglass", "module example.com/goapi", 1)
	home.Write("module/go.mod", fmt.Sprintf("%s\nrequire sightglass v0.0.0\nreplace sightglass => %q\n", requirements, root), 0o600)
	home.Write("module/go.sum", read(t, "../../go.sum"), 0o600)
	home.Write("module/main.go", read(t, "main.go"), 0o600)
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", home.Path("goapi.exe"))
	build.Dir, build.Env = home.Path("module"), append(os.Environ(), "CGO_ENABLED=0")
	output(t, build)
	example := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), home.Path("goapi.exe"), args...)
		cmd.Dir, cmd.Env = home.Dir, home.Env
		return output(t, cmd)
	}

	path := home.Write(".cursor/mcp.json", config, 0o600)
	id, rest, _ := strings.Cut(example(), " ")
	if rest != "notes "+path+" false\n" {
		t.Fatalf("it lists %q", rest)
	}
	example("wrap", id, product.Binary(t))
	if listed := output(t, home.Command("servers", "--json")); !strings.Contains(listed, `"wrapped": true`) {
		t.Errorf("it is not wrapped: %s", listed)
	}
	if example("unwrap", id); read(t, path) != config {
		t.Errorf("unwrapping left %s", read(t, path))
	}
}

func TestAFinderThatWasMadeByHandCanWrap(t *testing.T) {
	home := product.NewHome(t)
	finder := &configfinder.Finder{UserHome: home.Dir, Home: "data"}
	finder.System.Env = home.Env
	edits, err := finder.Wrap(finder.Open(home.Write(".cursor/mcp.json", config, 0o600), nil).Servers...)
	if err != nil || len(edits) != 1 || !strings.Contains(edits[0].Diff(), `"run"`) {
		t.Errorf("got %v, %v", edits, err)
	}
}
