//go:build unix

package doctor

import (
	"os"
	"path/filepath"
	"testing"

	"sightglass/configfinder"
	"sightglass/internal/base/home"
	"sightglass/internal/process/launch"
	"sightglass/internal/testkit/product"
)

func TestAHomebrewProgramIsNotCalledBrokenOnAMacAndStillGetsItsFullPath(t *testing.T) {
	h := product.NewHome(t)
	program := h.Write("opt/homebrew/bin/notes-server", "#!/bin/sh\nexec '"+product.Binary(t)+"' demo-server\n", 0o755)
	config := h.Write("claude_desktop_config.json", `{"mcpServers": {"notes": {"command": "notes-server"}}}`, 0o600)
	mac := launch.System{OS: "darwin", Env: []string{"HOME=" + h.Dir, "PATH=" + filepath.Dir(program) + string(os.PathListSeparator) + "/bin"}}
	f := &configfinder.Finder{System: mac, UserHome: h.Dir, Home: home.Default(h.Dir), Terminal: func() launch.Terminal { return launch.Terminal{System: mac} }}
	file := f.Open(config, nil)
	r := (&Doctor{Finder: f}).Check(t.Context(), Subject{Server: file.Servers[0], File: file}, true)
	if r.Status != Unchecked || !r.OnlyAssumed() || r.Cure == nil || r.Cure.to.Words()[0] != program {
		t.Errorf("got %+v", r)
	}
}
