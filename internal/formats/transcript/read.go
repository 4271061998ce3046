package transcript

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/yamljson"
	"sightglass/internal/protocol/jsonrpc"
)

var mark = lazy.Regexp(`(?im)^[\x{FEFF}{]?["']?sightglass["']?\s*:\s*["']?transcript\b`)

// Is reports whether a UTF-8 text is meant as a transcript. It looks only at the start.
func Is(head []byte) bool { return mark.Get().Match(head[:min(len(head), 64<<10)]) }

// Trace returns a transcript, given as UTF-8, as the trace that it was made from.
func Trace(text []byte) ([]byte, error) {
	r := records{values: yamljson.NewReader(len(text))}
	d, err := r.values.Parse(text, yamljson.Lists{Take: r.take, Restart: func() { r = records{values: r.values} }})
	raw := ""
	if err == nil && d.Root != nil {
		raw, err = r.values.JSON(d.Root)
	}
	if err != nil {
		return nil, err
	}
	first, err := header(gjson.Parse(raw))
	if r.add(gjson.Get(raw, "records")); err != nil || r.err != nil {
		return nil, cmp.Or(err, r.err)
	}
	return bytes.Join(append([][]byte{first}, r.lines...), nil), nil
}

// records collects the lines of the trace, and keeps the first fault.
type records struct {
	values *yamljson.Reader
	lines  [][]byte // many in each
	count  int
	err    error
}

func (r *records) take(key string, items *yaml.Node) {
	if key == "records" && r.err == nil {
		var list string
		list, r.err = r.values.JSON(items)
		r.add(gjson.Parse(list))
	}
}

func (r *records) add(list gjson.Result) {
	if !list.IsArray() && list.Type != gjson.Null {
		r.err = cmp.Or(r.err, errors.New("its `records` must be a list"))
	}
	lines := make([]byte, 0, len(list.Raw))
	for _, record := range list.Array() {
		if r.count++; record.Get("type").Str == "" && r.err == nil {
			r.err = fmt.Errorf("its record number %d has no `type`, such as message or stderr", r.count)
		}
		lines = append(append(lines, record.Raw...), '\n')
	}
	r.lines = append(r.lines, lines)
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
