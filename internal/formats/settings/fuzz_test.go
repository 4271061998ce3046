package settings

import (
	"fmt"
	"testing"
)

// values returns each setting that a text gives, and whether the text has no fault.
func values(text string) (all []string, sound bool) {
	s := Default()
	root, err := parse("settings", []byte(text))
	if err == nil && len(root.Content) > 0 {
		err = s.section(root.Content[0], "")
	}
	for _, k := range Keys {
		all = append(all, fmt.Sprintf("%s=%q", k.Name, fmt.Sprint(k.Value(s))))
	}
	return all, err == nil && len(s.Faults) == 0
}

// FuzzEdit holds that setting one key in a sound file gives it that value, and changes no other.
func FuzzEdit(f *testing.F) {
	f.Add("# top\r\nSlow:   1s # why\r\npayloadLimit: 64KiB\r\ntheme: &t dark\r\n", uint8(0), "metadata")
	f.Add("redact:\n    fields:\n    - a\n    # old\n    - b\n\ncapture: full", uint8(3), `\d{1,2}`)
	f.Add("redact: {fields: a, homePaths: true}\nretention:\n  max_age: 30d\n  max_size: 2GB\n", uint8(2), "")
	f.Fuzz(func(t *testing.T, text string, key uint8, word string) {
		want, sound := values(text)
		at := int(key) % len(Keys)
		k, alone := Keys[at], Default()
		words := []string{word}[:min(len(word), 1)]
		value, err := k.node(words)
		if err != nil {
			return
		}
		if value != nil {
			_ = k.read(&alone, value) // node has read it once
		}
		edited, err := edit("settings", text, k, value)
		if err != nil || !sound {
			return
		}
		want[at] = fmt.Sprintf("%s=%q", k.Name, fmt.Sprint(k.Value(alone)))
		if got, sound := values(edited); !sound || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%q gives\n%s, want\n%s", edited, got, want)
		}
	})
}
