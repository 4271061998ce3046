package transcript

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/yamljson"
	"sightglass/internal/protocol/jsonrpc"
)

// pieceSize is about how much is parsed at once. A parsed tree takes some 50 times its text.
const pieceSize = 2 << 20

var mark = lazy.Regexp(`(?im)^[\x{FEFF}{]?["']?sightglass["']?\s*:\s*["']?transcript\b`)

// Is reports whether a UTF-8 text is meant as a transcript. It looks only at the start.
func Is(head []byte) bool { return mark().Match(head[:min(len(head), 64<<10)]) }

// Trace returns a transcript, given as UTF-8, as the trace that it was made from.
func Trace(text []byte) ([]byte, error) { return read(text, pieceSize) }

func read(text []byte, size int) ([]byte, error) {
	budget := yamljson.NewReader(len(text))
	var out []byte
	for line, count := 1, 0; len(text) > 0 || out == nil; {
		piece := text[:pieceEnd(text, size)]
		records, err := parse(piece, budget)
		if err != nil && line > 1 {
			return nil, fmt.Errorf("counting from line %d: %w", line, err)
		} else if err != nil {
			return nil, err
		}
		if out == nil {
			if out, err = header(records); err != nil {
				return nil, err
			}
			records = records.Get("records")
		}
		if !records.IsArray() && records.Type != gjson.Null {
			return nil, errors.New("its `records` must be a list, and come last")
		}
		for _, record := range records.Array() {
			if count++; record.Get("type").Str == "" {
				return nil, fmt.Errorf("its record number %d has no `type`, such as message or stderr", count)
			}
			out = append(append(out, record.Raw...), '\n')
		}
		text, line = text[len(piece):], line+bytes.Count(piece, []byte("\n"))
	}
	return out, nil
}

// pieceEnd returns where the first record past size begins. Only a record has a dash in the first column.
func pieceEnd(text []byte, size int) int {
	if len(text) > size {
		if at := bytes.Index(text[size:], []byte("\n- ")); at >= 0 {
			return size + at + 1
		}
	}
	return len(text)
}

func parse(piece []byte, budget *yamljson.Reader) (gjson.Result, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(piece, &root); err != nil {
		return gjson.Result{}, err
	}
	raw, err := budget.JSON(&root)
	return gjson.Parse(raw), err
}

func header(root gjson.Result) ([]byte, error) {
	session := root.Get("session")
	switch given := root.Get("version").Int(); {
	case given > version:
		return nil, fmt.Errorf("it is in transcript format %d, and this Sightglass reads up to format %d: upgrade Sightglass", given, version)
	case given < 1:
		return nil, errors.New("it has no `version: 1`, which follows `sightglass: transcript`")
	case session.Get("id").String() == "":
		return nil, errors.New("it has no `session` with an `id`; export the session again")
	}
	// A transcript's first version holds the records of the trace format's first.
	return []byte(`{"sightglass":1,"type":"start","seq":0,` + jsonrpc.Except(session.Raw, "sightglass", "type", "seq")[1:] + "\n"), nil
}
