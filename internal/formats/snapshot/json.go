package snapshot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/formats/yamljson"
	"sightglass/internal/protocol/jsonrpc"
)

// jsonLike returns the file as JSON, with the indentation and the line endings of a text that someone converted to JSON.
// It returns nil if that fails.
func (f *File) jsonLike(model []byte) []byte {
	trimmed := bytes.TrimSpace(model)
	_, second, isIndented := bytes.Cut(trimmed, []byte("\n"))
	indent := string(second[:len(second)-len(bytes.TrimLeft(second, " \t"))])
	ending, isCRLF := string(model[len(bytes.TrimRight(model, "\r\n")):]), bytes.Contains(trimmed, []byte("\r\n"))

	text, err := asJSON(f.Bytes())
	if err == nil && isIndented {
		var out bytes.Buffer
		err = json.Indent(&out, text, "", indent)
		text = out.Bytes()
	}
	if err != nil {
		return nil
	} else if isCRLF {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return append(text, ending...)
}

// asJSON converts a saved snapshot, and never holds the nodes of all its calls.
func asJSON(saved []byte) ([]byte, error) {
	values, taken := yamljson.NewReader(len(saved)), map[string][]string{}
	var failure error
	take := func(key string, items *yaml.Node) {
		if list, err := values.JSON(items); err != nil {
			failure = err
		} else {
			taken[key] = append(taken[key], list[1:len(list)-1])
		}
	}
	root, err := rootOf(saved, values, yamljson.Lists{Take: take, Restart: func() { clear(taken) }})
	if err != nil || failure != nil {
		return nil, cmp.Or(err, failure)
	}
	var members []string
	for pair := range slices.Chunk(root.Content, 2) {
		value, err := values.JSON(pair[1])
		if err != nil {
			return nil, err
		} else if items := taken[pair[0].Value]; items != nil {
			value = "[" + strings.Join(items, ",") + "]"
		}
		members = append(members, pair[0].Value, value)
	}
	return []byte(jsonrpc.Object(members...)), nil
}
