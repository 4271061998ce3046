// Package settings reads the user's optional settings.yaml.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"
	"gopkg.in/yaml.v3"

	"sightglass/internal/redact"
	"sightglass/internal/trace"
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
	Patterns     []*regexp.Regexp
	HomePaths    bool // replace the home folder by ~ in recordings
	// Unknown describes keys that this version does not know. They are not an
	// error, since the file may have been written for a newer version.
	Unknown []string
}

// Default returns the settings that apply with no file.
func Default() Settings { return Settings{Capture: trace.Full, PayloadLimit: DefaultPayloadLimit} }

// Load reads the file at path, which need not exist. With an error it still
// returns the settings that it could read.
func Load(path string) (Settings, error) {
	s := Default()
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || err != nil && !errors.Is(err, fs.ErrPermission):
		return s, nil // the folder is missing or is no folder; recording reports that
	case err != nil:
		return s, err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return s, fmt.Errorf("%s: it must be a file of at most 1 MiB", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return s, err
	}
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		hint := ""
		if bytes.Contains(text, []byte("\n\t")) {
			hint = " (YAML is indented with spaces, not tabs)"
		}
		return s, fmt.Errorf("%s: %s%s", path, strings.TrimPrefix(err.Error(), "yaml: "), hint)
	}
	if len(root.Content) > 0 {
		if err := s.section(root.Content[0], ""); err != nil {
			return s, fmt.Errorf("%s: %s", path, strings.ReplaceAll(err.Error(), "\n", "; "))
		}
	}
	return s, nil
}

// section reads a mapping. Keys match in any letter case and joining style.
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
		name := prefix + strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(key.Value))
		if name == "redact" || name == "redaction" {
			errs = append(errs, s.section(value, "redact."))
			continue
		}
		if value.Tag == "!!null" {
			continue
		}
		known, err := s.set(name, value)
		if !known {
			s.Unknown = append(s.Unknown, fmt.Sprintf("line %d: %q is not a setting", key.Line, key.Value))
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("line %d: %s: %w", value.Line, key.Value, err))
		}
	}
	return errors.Join(errs...)
}

func (s *Settings) set(name string, value *yaml.Node) (known bool, err error) {
	switch name {
	case "capture":
		s.Capture, err = ParseCapture(value.Value)
	case "payloadlimit":
		s.PayloadLimit, err = ParsePayloadLimit(value.Value)
	case "redact.fields":
		var items []string
		items, err = list(value)
		for _, item := range items {
			for field := range strings.SplitSeq(item, ",") { // fields: ssn, iban
				s.Fields = append(s.Fields, strings.TrimSpace(field))
			}
		}
	case "redact.patterns":
		var patterns []string
		patterns, err = list(value)
		for _, text := range patterns {
			if pattern, bad := regexp.Compile(text); bad != nil {
				err = bad
			} else {
				s.Patterns = append(s.Patterns, pattern)
			}
		}
	case "redact.homepaths":
		if value.Decode(&s.HomePaths) != nil {
			err = errors.New("expected true or false")
		}
	default:
		return false, nil
	}
	return true, err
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

// Rules returns the redaction rules for a server with the given environment.
func (s Settings) Rules(userHome string, env []string) redact.Rules {
	rules := redact.Rules{Fields: s.Fields, Patterns: s.Patterns, Env: env}
	if s.HomePaths {
		rules.Home = userHome
	}
	return rules
}
