package project

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"sightglass/internal/analysis/lint"
)

func TestTheNearestFileAboveIsRead(t *testing.T) {
	root := t.TempDir()
	deep := filepath.Join(root, "a", "b")
	if err := os.MkdirAll(deep, 0o700); err != nil {
		t.Fatal(err)
	}
	for dir, text := range map[string]string{
		root:               "nonsense",
		filepath.Dir(deep): "check:\n  strict: true\n  off: [stdout-pollution]\n  on: server-crashed\n  client:\n  slow-call: 1.5s\n  max-tools: 40\n  baseline: good.jsonl\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	f, err := Find(deep)
	want := Check{Strict: true, Options: lint.Options{
		Off: []string{"stdout-pollution"}, On: []string{"server-crashed"}, Baseline: filepath.Join(root, "a", "good.jsonl"),
		Thresholds: lint.Thresholds{SlowCall: 1500 * time.Millisecond, MaxTools: 40},
	}}
	if err != nil || !reflect.DeepEqual(f.Check, want) {
		t.Errorf("got %+v, %v; want %+v", f, err, want)
	}
}

func TestTheDiffSection(t *testing.T) {
	f, err := parse("f", []byte("diff:\n  mode: strict\n  ignore: [etag, 'items[*].rank']\n"))
	if want := (Diff{"strict", []string{"etag", "items[*].rank"}}); err != nil || !reflect.DeepEqual(f.Diff, want) {
		t.Errorf("got %+v, %v", f, err)
	}
	for text, want := range map[string]string{"diff:\n  mode: strickt": "is not a mode", "diff:\n  ignore: a[1": "lacks a closing ]"} {
		if _, err := parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), "line 2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestAnEmptyFileSetsNothing(t *testing.T) {
	for _, text := range []string{"", "# soon\n", "---\n", "%YAML 1.2\n---\n", "check:\n"} {
		if f, err := parse("f", []byte(text)); err != nil || !reflect.DeepEqual(f.Check, Check{}) {
			t.Errorf("%q gives %+v, %v", text, f, err)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"chek: {}":                              `line 1: there is no key "chek". Did you mean`,
		"check:\n  strikt: true":                `line 2: there is no key "strikt". Did you mean`,
		"check:\n  off:\n    - stdout-polution": `line 3: there is no rule "stdout-polution". Did you mean`,
		"check:\n  client: cursr":               `line 2: there is no client "cursr". Did you mean`,
		"check:\n  slow-call: 5":                "line 2: expected a time",
		"check:\n  max-tools: 1.5":              "line 2: expected a whole number",
		"check:\n  max-tools: -1":               "line 2: expected a whole number",
		"check:\n  strict: maybe":               "line 2: expected true or false",
		"check:\n  off: {a: b}":                 "line 2: expected one value",
		"check: {}\ncheck: {}":                  `line 2: "check" is given twice`,
		"- check":                               "line 1: expected keys",
		"check:\n  off: [":                      "line 2",
	} {
		if _, err := parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
