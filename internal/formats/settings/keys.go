package settings

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

// A Key is one setting.
type Key struct {
	Name  string // dotted, within a section
	About string
	List  bool
	// Value returns the setting in a form that Set takes back: a string, a number, a bool or a []string.
	Value func(Settings) any

	records bool // it decides what a trace keeps
	read    func(*Settings, *yaml.Node) error
}

// Keys lists every setting.
var Keys = []Key{
	{
		Name: "capture", About: "full, or metadata to keep no arguments or results", records: true,
		Value: func(s Settings) any { return string(s.Capture) },
		read:  func(s *Settings, v *yaml.Node) (err error) { s.Capture, err = ParseCapture(v.Value); return err },
	},
	{
		Name: "payload_limit", About: "how much of one message is kept", records: true,
		Value: func(s Settings) any { return sizeText(s.PayloadLimit) },
		read: func(s *Settings, v *yaml.Node) (err error) {
			s.PayloadLimit, err = ParsePayloadLimit(v.Value)
			return err
		},
	},
	{
		Name: "redact.fields", About: "more keys whose values are secret", List: true, records: true,
		Value: func(s Settings) any { return append([]string{}, s.Fields...) },
		read:  func(s *Settings, v *yaml.Node) error { return readNames(&s.Fields, v) },
	},
	{
		Name: "redact.keep", About: "keys whose values are not secret, despite their names", List: true, records: true,
		Value: func(s Settings) any { return append([]string{}, s.Keep...) },
		read:  func(s *Settings, v *yaml.Node) error { return readNames(&s.Keep, v) },
	},
	{
		Name: "redact.patterns", About: "regular expressions whose matches are secret", List: true, records: true,
		Value: func(s Settings) any {
			texts := []string{}
			for _, pattern := range s.Patterns {
				texts = append(texts, pattern.String())
			}
			return texts
		},
		read: readPatterns,
	},
	{
		Name: "redact.home_paths", About: "write ~ for your home folder", records: true,
		Value: func(s Settings) any { return s.HomePaths },
		read:  func(s *Settings, v *yaml.Node) error { return readSwitch(&s.HomePaths, v) },
	},
	{
		Name: "retention.max_size", About: "prune the oldest sessions when all take more than this",
		Value: func(s Settings) any { return limitText(s.Retention.MaxSize) },
		read:  func(s *Settings, v *yaml.Node) error { return readLimit(&s.Retention.MaxSize, v, 1) },
	},
	{
		Name: "retention.max_age", About: "prune sessions older than this",
		Value: func(s Settings) any { return ageText(s.Retention.MaxAge) },
		read:  readMaxAge,
	},
	{
		Name: "retention.session_limit", About: "how large one session may grow",
		Value: func(s Settings) any { return limitText(s.Retention.SessionLimit) },
		read:  func(s *Settings, v *yaml.Node) error { return readLimit(&s.Retention.SessionLimit, v, smallestSession) },
	},
	{
		Name: "price_per_million_tokens", About: "the price of a million tokens in US dollars, for estimates of cost",
		Value: func(s Settings) any { return s.Price },
		read:  readPrice,
	},
	{
		Name: "slow", About: "a call that takes at least this long is marked as slow",
		Value: func(s Settings) any { return s.Slow.String() },
		read:  readSlow,
	},
	{
		Name: "open_window", About: "open the window when a recorded server starts",
		Value: func(s Settings) any { return s.OpenWindow },
		read:  func(s *Settings, v *yaml.Node) error { return readSwitch(&s.OpenWindow, v) },
	},
	{
		Name: "agent_restart", About: "let a coding agent restart servers, through `sightglass serve`",
		Value: func(s Settings) any { return s.AgentRestart },
		read:  func(s *Settings, v *yaml.Node) error { return readSwitch(&s.AgentRestart, v) },
	},
	{
		Name: "notifications", About: "while the app runs, notify of a failed start, a crash or a changed definition",
		Value: func(s Settings) any { return s.Notify },
		read:  func(s *Settings, v *yaml.Node) error { return readSwitch(&s.Notify, v) },
	},
	{
		Name: "theme", About: "system, light or dark",
		Value: func(s Settings) any { return s.Theme },
		read:  readTheme,
	},
}

// Find returns the setting with a name, in any letter case and joining style.
func Find(name string) (Key, error) {
	name, given := fold(name), name
	if i := slices.IndexFunc(Keys, func(k Key) bool { return fold(k.Name) == name }); i >= 0 {
		return Keys[i], nil
	}
	return Key{}, fmt.Errorf("%q is not a setting; `sightglass settings` lists them", given)
}

func fold(name string) string {
	return strings.NewReplacer("_", "", "-", "", " ", "", "redaction", "redact").Replace(strings.ToLower(name))
}

func sizeText(size int64) string {
	switch {
	case size%(1<<20) == 0:
		return fmt.Sprint(size>>20, "MiB")
	case size%(1<<10) == 0:
		return fmt.Sprint(size>>10, "KiB")
	}
	return fmt.Sprint(size)
}

func readSwitch(to *bool, v *yaml.Node) error {
	if v.Decode(to) != nil {
		return errors.New("expected true or false")
	}
	return nil
}

func readPrice(s *Settings, v *yaml.Node) error {
	price, err := strconv.ParseFloat(strings.TrimPrefix(v.Value, "$"), 64)
	if err != nil || price < 0 || price > 1e6 || math.IsNaN(price) {
		return fmt.Errorf("%q is not a price: write US dollars, as in 3 or 0.25", v.Value)
	}
	s.Price = price
	return nil
}

func readSlow(s *Settings, v *yaml.Node) error {
	text := strings.ReplaceAll(v.Value, " ", "")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "ms"
	}
	slow, err := time.ParseDuration(text)
	if err != nil || slow <= 0 {
		return fmt.Errorf("%q is not a duration: write it as 2s, 500ms or 500", v.Value)
	}
	s.Slow = slow
	return nil
}

func readTheme(s *Settings, v *yaml.Node) error {
	theme := strings.ToLower(v.Value)
	if theme != "system" && theme != "light" && theme != "dark" {
		return fmt.Errorf("%q is not a theme: use system, light or dark", v.Value)
	}
	s.Theme = theme
	return nil
}
