package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"gopkg.in/yaml.v3"

	"sightglass/internal/base/safewrite"
)

// Set changes one setting in the file at path, and keeps the rest of the file.
// A list takes several values. With none, the setting goes back to its default.
func Set(path, key string, values ...string) error {
	k, err := Find(key)
	if err != nil {
		return err
	}
	value, err := k.node(values)
	if err != nil {
		return fmt.Errorf("%s: %w", k.Name, err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock %s: %w", path, err)
	}
	defer lock.Close()

	before, err := read(path)
	if err != nil {
		return err
	}
	after, err := edit(path, string(before), k, value)
	switch {
	case err != nil:
		return fmt.Errorf("%w; nothing was changed", err)
	case after == string(before):
		return nil
	case before == nil:
		err = safewrite.Create(path, []byte(after), 0o600)
	default:
		err = safewrite.Replace(path, before, []byte(after))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// node checks values, and returns them as they are to be written: on one line, or nil if there are none.
func (k Key) node(values []string) (*yaml.Node, error) {
	if len(values) == 0 {
		return nil, nil
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: strings.Join(strings.Fields(values[0]), " ")}
	switch {
	case k.List:
		node = &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, value := range values {
			if value == "" {
				return nil, fmt.Errorf("value %d is empty", len(node.Content)+1)
			}
			node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value})
		}
	case len(values) > 1:
		return nil, fmt.Errorf("it takes one value, not %d", len(values))
	case node.ShortTag() == "!!null":
		node.Tag = "!!str"
	}
	return node, k.read(new(Settings), node)
}
