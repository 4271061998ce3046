package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func load(t *testing.T, text string) (Settings, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestAMissingOrEmptyFileGivesTheDefaults(t *testing.T) {
	if s, err := Load(filepath.Join(t.TempDir(), "none")); err != nil || !reflect.DeepEqual(s, Default()) {
		t.Errorf("no file: %+v, %v", s, err)
	}
	for _, text := range []string{"", "# later\n", "---\n", "capture:\nredact:\n"} {
		if s, err := load(t, text); err != nil || !reflect.DeepEqual(s, Default()) {
			t.Errorf("%q: %+v, %v", text, s, err)
		}
	}
}

func TestTheWaysPeopleWriteSettings(t *testing.T) {
	const plain = "capture: metadata\npayloadLimit: 64KiB\nredact:\n  fields: [ssn, iban]\n  patterns:\n    - 'A-\\d{1,2}'\n  homePaths: true\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	for _, text := range []string{
		plain, "%YAML 1.2\n---\n" + plain, "\uFEFF" + plain, wide, strings.ReplaceAll(plain, "\n", "\r\n"),
		"Capture: Metadata\npayload-limit: 65536\nredaction:\n  fields: ssn, iban\n  patterns: A-\\d{1,2}\n  home_paths: yes",
	} {
		s, err := load(t, text)
		if got := fmt.Sprint(s); err != nil || got != `{metadata 65536 [ssn iban] [] [A-\d{1,2}] true {5368709120 0s 1073741824 <nil>} 3 1s false true false system [] []}` {
			t.Errorf("%q: %s, %v", text, got, err)
		}
	}
}

func TestMistakesNameTheFileAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"capture: some":                 "line 1: capture: \"some\" is not a capture mode",
		"\npayloadLimit: 1GB":           "line 2: payloadLimit: \"1GB\" is not a size",
		"payloadLimit: 0":               "is not a size",
		"payloadLimit: 1,5MB":           "is not a size",
		"redact:\n  patterns: ['(']":    "line 2: patterns: error parsing regexp",
		"redact:\n  fields: {a: b}":     "expected a list",
		"redact:\n  homePaths: perhaps": "expected true or false",
		"redact:\n\tfields: [a]":        "not tabs",
		"redact: false":                 "key: value",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "settings.yaml") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAnUnknownKeyIsReportedAndTheRestApplies(t *testing.T) {
	s, err := load(t, "colour: blue\npayloadLimit: 10")
	if err != nil || s.PayloadLimit != 10 || !reflect.DeepEqual(s.Unknown, []string{`line 1: "colour" is not a setting`}) {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestHomePathsAreScrubbedOnlyWhenAsked(t *testing.T) {
	if off, on := Default().Rules("/home/sam", nil), (Settings{HomePaths: true}).Rules("/home/sam", nil); off.Home != "" || on.Home != "/home/sam" {
		t.Errorf("off %q, on %q", off.Home, on.Home)
	}
}
