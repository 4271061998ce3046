package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func set(t *testing.T, before, words string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.yaml")
	if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields(words)
	err := Set(path, args[0], args[1:]...)
	after, _ := os.ReadFile(path)
	return string(after), err
}

func TestSetChangesOnlyItsKey(t *testing.T) {
	for _, c := range [][3]string{
		{"", "slow 2s", "slow: 2s\n"},
		{"", "slow", ""},
		{"# mine", "redact.fields a 1", "# mine\nredact:\n  fields: [a, \"1\"]\n"},
		{"# top\n\nSlow:   1s # why\n\ncolour:  blue\n", "slow 250", "# top\n\nSlow: 250 # why\n\ncolour:  blue\n"},
		{"theme: dark\r\n", "open_window true", "theme: dark\r\nopen_window: true\r\n"},
		{"payloadLimit: 5\n\n# look\ntheme: dark\n", "payload_limit", "\n# look\ntheme: dark\n"},
		{"# only\nslow: 1\n", "slow", "# only\n"},
		{"slow: 1\nslow: 2\n", "slow 3", "slow: 3\n"},
		{"redact:\n    fields:\n    - a\n    # old\n    - b\n\ntheme:  dark\n", "redact.fields c", "redact:\n    fields: [c]\n    # old\n\ntheme:  dark\n"},
		{"redact:\n    fields: a\n\ntheme:  dark", `redact.patterns \d{1,2}`, "redact:\n    fields: a\n    patterns: ['\\d{1,2}']\n\ntheme:  dark"},
		{"redact:\n\ntheme:  dark\n", "redact.homePaths true", "redact:\n  home_paths: true\n\ntheme:  dark\n"},
		{"redact:\n  fields: a\n\ntheme:  dark\n", "redact.fields", "redact:\n\ntheme:  dark\n"},
		{"# flow\nredact: {fields: a, homePaths: true}\n", "redact.fields b", "# flow\nredact: {fields: [b], homePaths: true}\n"},
		{"redact: {fields: a, homePaths: }\n", "redact.fields b", "redact: {fields: [b], homePaths: null}\n"},
		{"capture: some\n", "capture full", "capture: full\n"},
	} {
		if got, err := set(t, c[0], c[1]); err != nil || got != c[2] {
			t.Errorf("%q in %q: got %q, %v; want %q", c[1], c[0], got, err, c[2])
		}
	}
}

func TestSetRefusesAndChangesNothing(t *testing.T) {
	for _, c := range [][3]string{
		{"redact: [unclosed", "slow 1s", "nothing was changed"},
		{"- a list", "slow 1s", "key: value"},
		{"slow: &s 5\nother: *s\n", "slow 1s", "by hand"},
		{"", "colour blue", "not a setting"},
		{"", "slow -1", "not a duration"},
		{"", "slow 1s 2s", "one value"},
		{"", "theme pink", "not a theme"},
		{"", "open_window null", "true or false"},
		{"", "price_per_million_tokens NaN", "not a price"},
		{"", "redact.patterns (", "regexp"},
	} {
		if got, err := set(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) || got != c[0] {
			t.Errorf("%q in %q: got %q, %v", c[1], c[0], got, err)
		}
	}
}

func TestAFaultInTheViewersSettingsIsNoError(t *testing.T) {
	s, err := load(t, "price_per_million_tokens: free\ntheme: [a]\nslow: 250\nopen_window: perhaps")
	if err != nil || len(s.Faults) != 3 || s.Price != 3 || s.Theme != "system" || s.Slow != 250*time.Millisecond {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestWhiteSpaceAroundASizeChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.yaml")
	if err := Set(path, "retention.max_size", "\n2GiB\n"); err != nil {
		t.Fatal(err)
	}
	if s, err := Load(path); err != nil || s.Retention.MaxSize != 2<<30 {
		t.Errorf("%+v, %v", s, err)
	}
	// Taken as bytes, it would have every session pruned.
	if s, _ := load(t, `retention: {max_size: "500 "}`); len(s.Faults) != 1 || !strings.Contains(s.Faults[0], "no unit") {
		t.Errorf("%+v", s)
	}
}
