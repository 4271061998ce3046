// Package settings reads and changes the user's optional settings.yaml.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"gopkg.in/yaml.v3"

	"sightglass/internal/base/yamlversion"
	"sightglass/internal/formats/trace"
)

// Limits on how much of one message is kept.
const (
	DefaultPayloadLimit = 16 << 20
	MaxPayloadLimit     = 64 << 20
)

const maxFileSize = 1 << 20

// Settings holds every setting, with defaults filled in.
type Settings struct {
	Capture      trace.Capture
	PayloadLimit int64
	Fields       []string
	Keep         []string
	Patterns     []*regexp.Regexp
	HomePaths    bool // replace the home folder by ~ in recordings
	Retention    Retention

	Price        float64       // US dollars for a million tokens
	Slow         time.Duration // a call that takes this long is slow
	OpenWindow   bool          // a starting proxy opens the window
	Notify       bool          // the native window tells of failures in notifications
	AgentRestart bool          // the MCP server offers restart_server
	Theme        string        // system, light or dark

	// Faults describes bad values of settings that do not concern recording. They
	// are not an error, and those settings keep their defaults.
	Faults []string
	// Unknown describes keys that this version does not know. They are not an
	// error, since the file may have been written for a newer version.
	Unknown []string
}

// Default returns the settings that apply with no file.
func Default() Settings {
	return Settings{
		Capture: trace.Full, PayloadLimit: DefaultPayloadLimit, Price: 3, Slow: time.Second, Theme: "system", Notify: true,
		// Age alone fills no disk, so nothing is deleted for it unless the user asks.
		Retention: Retention{MaxSize: 5 << 30, SessionLimit: 1 << 30},
	}
}

// Load reads the file at path, which need not exist. With an error it still
// returns the settings that it could read.
func Load(path string) (Settings, error) {
	s := Default()
	text, err := read(path)
	if err != nil || len(text) == 0 {
		return s, err
	}
	root, err := parse(path, text)
	if err != nil {
		return s, err
	}
	if len(root.Content) > 0 {
		if err := s.section(root.Content[0], ""); err != nil {
			return s, fmt.Errorf("%s: %s", path, strings.ReplaceAll(err.Error(), "\n", "; "))
		}
	}
	return s, nil
}

// read returns nil if there is no file.
func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || err != nil && !errors.Is(err, fs.ErrPermission):
		return nil, nil // the folder is missing or is no folder; recording reports that
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s: it must be a file of at most 1 MiB", path)
	}
	return os.ReadFile(path)
}

func parse(path string, text []byte) (*yaml.Node, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(yamlversion.Blank(text), &root); err != nil {
		hint := ""
		if bytes.Contains(text, []byte("\n\t")) {
			hint = " (YAML is indented with spaces, not tabs)"
		}
		return nil, fmt.Errorf("%s: %s%s", path, strings.TrimPrefix(err.Error(), "yaml: "), hint)
	}
	return &root, nil
}

// section reads a mapping.
func (s *Settings) section(node *yaml.Node, prefix string) error {
	if node.Tag == "!!null" {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: expected lines of the form key: value", node.Line)
	}
	var errs []error
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		if fold(prefix+key.Value) == "redact" {
			errs = append(errs, s.section(value, "redact."))
			continue
		}
		if fold(prefix+key.Value) == "retention" {
			if err := s.section(value, "retention."); err != nil && meansRedaction("", value) {
				errs = append(errs, err)
			} else if err != nil {
				s.Faults, s.Retention.Doubt = append(s.Faults, err.Error()), err
			}
			continue
		}
		k, err := Find(prefix + key.Value)
		if value.Tag == "!!null" && (err == nil || prefix != "redact.") {
			continue
		}
		if err != nil && meansRedaction(prefix+key.Value, value) {
			errs = append(errs, fmt.Errorf("line %d: %q is not a setting here: fields, keep, patterns and home_paths go under redact, indented", key.Line, key.Value))
			continue
		} else if err != nil {
			s.Unknown = append(s.Unknown, fmt.Sprintf("line %d: %q is not a setting", key.Line, key.Value))
			s.doubt(prefix+key.Value, s.Unknown[len(s.Unknown)-1])
			continue
		}
		if err = k.read(s, value); err == nil {
			continue
		}
		if err = fmt.Errorf("line %d: %s: %w", value.Line, key.Value, err); k.records || meansRedaction("", value) {
			errs = append(errs, err)
		} else {
			s.Faults = append(s.Faults, err.Error())
			s.doubt(k.Name, err.Error())
		}
	}
	return errors.Join(errs...)
}

// list reads a list of strings, or one string.
func list(value *yaml.Node) ([]string, error) {
	if value.Kind == yaml.ScalarNode {
		return []string{value.Value}, nil
	}
	var items []string
	if value.Decode(&items) != nil {
		return nil, errors.New("expected a list of strings")
	}
	return items, nil
}

// ParseCapture reads a capture mode. With an error it returns Metadata, which keeps less.
func ParseCapture(text string) (trace.Capture, error) {
	if mode := trace.Capture(strings.ToLower(text)); mode == trace.Full || mode == trace.Metadata {
		return mode, nil
	}
	return trace.Metadata, fmt.Errorf("%q is not a capture mode: use full or metadata", text)
}

// ParsePayloadLimit reads a size such as 4096, 64KiB or 2MB. With an error it
// returns the default.
func ParsePayloadLimit(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	// The comma in 1,5MB could be a decimal point, and ParseBytes would drop it.
	if err != nil || size == 0 || size > MaxPayloadLimit || strings.Contains(text, ",") {
		return DefaultPayloadLimit, fmt.Errorf("%q is not a size from 1 byte to 64MiB: write it as 4096, 64KiB or 2MiB", text)
	}
	return int64(size), nil
}
