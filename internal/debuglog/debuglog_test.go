package debuglog

import (
	"errors"
	"net/url"
	"os"
	"runtime"
	"strings"
	"testing"

	"sightglass/internal/base/home"
	"sightglass/internal/redact"
)

func start(t *testing.T) (home.Dir, *strings.Builder) {
	dir, echo := home.Dir(t.TempDir()), new(strings.Builder)
	Start("test", dir, redact.Rules{Fields: []string{"badge"}}, echo)
	t.Cleanup(func() { current.Store(nil) })
	return dir, echo
}

func TestEveryKindOfValueIsRedacted(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "planted-own-9f3k")
	_, echo := start(t)
	Learn([]string{"DB_PASSWORD=planted-env-7h2m"}, "planted-header-4c8x")
	target, _ := url.Parse("https://me:planted-user-1z@example.com/mcp?k=planted-q")
	Note("got planted-own-9f3k", "command", []string{"server", "--api-key", "planted-arg-5d1q"}, "url", target, "nothing", nil)
	Note("again", "nested", struct{ Text string }{"planted-arg-5d1q and planted-env-7h2m"}, "own rule", "badge=planted-badge-3b")
	Failure("asking", errors.New(`Get "http://example.com/?x=planted-x": planted-header-4c8x`+"\nlevel=ERROR forged"))
	if text := echo.String(); strings.Contains(text, "planted") || strings.Contains(text, "nothing") || strings.Count(text, "\n") != 4 {
		t.Errorf("want four lines with no secret, got\n%s", text)
	}
	for _, want := range []string{"server --api-key [REDACTED]", "https://example.com/mcp?k=[REDACTED]", "asking failed"} {
		if !strings.Contains(echo.String(), want) {
			t.Errorf("%q is not in\n%s", want, echo)
		}
	}
}

func TestTheFileIsPrivateAndBounded(t *testing.T) {
	dir, _ := start(t)
	for _, event := range []string{"first", "second"} {
		if err := os.Truncate(dir.DebugLog(), maxSize); err != nil {
			t.Fatal(err)
		}
		Note(event, "long", strings.Repeat("word ", longestValue))
	}
	text, _ := os.ReadFile(dir.DebugLog())
	if !strings.Contains(string(text), "second") || len(text) > longestValue+200 {
		t.Errorf("the log has %d bytes: %.200s", len(text), text)
	}
	files, _ := os.ReadDir(string(dir))
	if len(files) != 2 {
		t.Errorf("got %v, want the log and one old one", files)
	}
	for _, file := range files {
		if info, _ := file.Info(); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", file.Name(), info.Mode())
		}
	}
}
