package lint

import (
	"testing"
)

func TestClientsAreKnownByWhatTheyCallThemselves(t *testing.T) {
	for name, want := range map[string]string{
		"claude-code": "claude-code", "claude-ai": "claude-desktop", "cursor-vscode": "cursor", "Visual Studio Code - Insiders": "vscode",
		"codex-mcp-client": "codex", "gemini-cli-mcp-client": "gemini", "Zed": "zed", "my-script": "", "": "",
	} {
		got := ""
		if c := clientCalled(name); c != nil {
			got = c.ID
		}
		if got != want {
			t.Errorf("%q is taken for %q, want %q", name, got, want)
		}
	}
}
