package project

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"gopkg.in/yaml.v3"

	"sightglass/internal/base/phrase"
)

// A reader stores one value. Its error starts with the line.
type reader func(*yaml.Node) error

type fields map[string]reader

func fault(at *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", at.Line, fmt.Sprintf(format, args...))
}

func resolved(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func empty(n *yaml.Node) bool { return n.ShortTag() == "!!null" }

// mapping reads the known keys. A key with no value is as good as absent.
func mapping(known fields) reader {
	return func(n *yaml.Node) error {
		names := slices.Sorted(maps.Keys(known))
		if n.Kind != yaml.MappingNode && !empty(n) {
			return fault(n, "expected keys and values, such as %q", names[0]+":")
		}
		seen := map[string]bool{}
		for pair := range slices.Chunk(n.Content, 2) {
			key, value := pair[0], resolved(pair[1])
			switch read := known[key.Value]; {
			case read == nil:
				return fault(key, "there is no key %q. %s", key.Value, phrase.DidYouMean(key.Value, names))
			case seen[key.Value]:
				return fault(key, "%q is given twice", key.Value)
			case !empty(value):
				if err := read(value); err != nil {
					return err
				}
			}
			seen[key.Value] = true
		}
		return nil
	}
}

func boolean(into *bool) reader {
	return func(n *yaml.Node) error {
		if n.Decode(into) != nil {
			return fault(n, "expected true or false, not %q", n.Value)
		}
		return nil
	}
}

func count[N int | int64](into *N) reader {
	return func(n *yaml.Node) error {
		if n.ShortTag() != "!!int" || n.Decode(into) != nil || *into < 0 {
			return fault(n, "expected a whole number of 0 or more, not %q", n.Value)
		}
		return nil
	}
}

func duration(into *time.Duration) reader {
	return func(n *yaml.Node) (err error) {
		if *into, err = time.ParseDuration(n.Value); err != nil || *into < 0 {
			return fault(n, "expected a time with its unit, such as 5s or 800ms, not %q", n.Value)
		}
		return nil
	}
}

// word reads a string that vet accepts.
func word(into *string, vet func(string) error) reader {
	return func(n *yaml.Node) error {
		if n.Kind != yaml.ScalarNode {
			return fault(n, "expected one value")
		}
		if err := vet(n.Value); err != nil {
			return fault(n, "%v", err)
		}
		*into = n.Value
		return nil
	}
}

// words reads a list of them, or one alone.
func words(into *[]string, vet func(string) error) reader {
	return func(n *yaml.Node) error {
		items := []*yaml.Node{n}
		if n.Kind == yaml.SequenceNode {
			items = n.Content
		}
		for _, item := range items {
			var s string
			if err := word(&s, vet)(resolved(item)); err != nil {
				return err
			}
			*into = append(*into, s)
		}
		return nil
	}
}

// path reads a path that is relative to dir.
func path(into *string, dir string) reader {
	return func(n *yaml.Node) error {
		err := word(into, func(string) error { return nil })(n)
		if err == nil && !filepath.IsAbs(*into) {
			*into = filepath.Join(dir, *into)
		}
		return err
	}
}
