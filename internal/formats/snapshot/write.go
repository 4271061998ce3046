package snapshot

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sightglass/internal/base/phrase"
	"sightglass/internal/base/safewrite"
	"sightglass/internal/formats/yamljson"
	"sightglass/internal/protocol/jsonrpc"
)

// leading are the names that go first in an object, so that it reads from its subject down.
var leading = []string{"name", "uri", "uriTemplate", "role", "type", "title", "description", "code", "message", "isError", "mimeType"}

func byName(a, b string) int {
	rank := func(name string) int { return (slices.Index(leading, name) + len(leading) + 1) % (len(leading) + 1) }
	return cmp.Or(rank(a)-rank(b), strings.Compare(a, b))
}

// A mapping is the members of a call, an answer or the file, in their order. It leaves out those that are empty.
type mapping []field

// A field has JSON, or else a body that writes what is under its key.
type field struct {
	key, json string
	body      func(*yamljson.Writer)
}

func (m mapping) json(key, value string) mapping {
	if value == "" {
		return m
	}
	return append(m, field{key: key, json: value})
}

func (m mapping) text(key, value string) mapping {
	if value == "" {
		return m
	}
	return m.json(key, quoted(value))
}

func quoted(text string) string { return jsonrpc.Quote(strings.ToValidUTF8(text, "\uFFFD")) }

// list has an empty list as [].
func (m mapping) list(key string, length int, item func(w *yamljson.Writer, i int)) mapping {
	if length == 0 {
		return m.json(key, "[]")
	}
	return append(m, field{key: key, body: func(w *yamljson.Writer) {
		for i := range length {
			item(w, i)
		}
	}})
}

func (m mapping) answers(key string, answers []Answer) mapping {
	if len(answers) == 0 {
		return m
	}
	return m.list(key, len(answers), func(w *yamljson.Writer, i int) {
		a := answers[i]
		mapping{}.text("method", a.Method).json("params", a.Params).json("result", a.Result).json("error", a.Error).writeItem(w)
	})
}

func (m mapping) write(w *yamljson.Writer) {
	for _, f := range m {
		if f.body == nil {
			w.Member(f.key, f.json)
		} else {
			w.Under(f.key, func() { f.body(w) })
		}
	}
}

func (m mapping) writeItem(w *yamljson.Writer) {
	if len(m) == 0 {
		w.Item("{}")
	} else {
		w.ItemOf(func() { m.write(w) })
	}
}

func (m mapping) writeTo(out io.Writer, indent int) error {
	w := &yamljson.Writer{Out: bufio.NewWriter(out), Order: byName, Indent: indent}
	m.write(w)
	return w.Out.Flush()
}

// bytes measures the text first, since a buffer that grows takes three times the room.
func (m mapping) bytes(indent int) []byte { return m.bytesOf(m.size(indent), indent) }

func (m mapping) bytesOf(size, indent int) []byte {
	out := bytes.NewBuffer(make([]byte, 0, size))
	_ = m.writeTo(out, indent) // memory never refuses
	return out.Bytes()
}

func (m mapping) size(indent int) int {
	var c counter
	_ = m.writeTo(&c, indent) // nor does a counter
	return int(c)
}

type counter int

func (c *counter) Write(text []byte) (int, error) {
	*c += counter(len(text))
	return len(text), nil
}

// sum is the same for the same text.
func (m mapping) sum() (sum [sha256.Size]byte) {
	hash := sha256.New()
	_ = m.writeTo(hash, 0) // nor does a hash
	return [sha256.Size]byte(hash.Sum(sum[:0]))
}

func (c Call) mapping() (m mapping) {
	if at := slices.IndexFunc(named, func(pair [2]string) bool { return pair[1] == c.Method }); at >= 0 {
		m = m.json(named[at][0], quoted(c.Name)).json("arguments", c.Arguments)
	} else {
		m = m.text("method", c.Method).json("params", c.Arguments)
	}
	if c.Task {
		m = m.json("task", "true")
	}
	return m.answers("asks", c.Asks).json("result", c.Result).json("error", c.Error)
}

// head is all but the calls.
func (f *File) head() mapping {
	m := mapping{}.text("sightglass", "snapshot").json("version", strconv.Itoa(cmp.Or(f.Version, Version))).
		text("server", f.Server).text("protocol", f.Protocol)
	if f.Bare {
		m = m.json("handshake", "false")
	}
	if z := f.Fuzz; z != nil {
		fuzz := mapping{}.text("finding", z.Finding).text("mutation", z.Mutation).json("seed", strconv.FormatUint(z.Seed, 10)).text("line", z.Line)
		m = append(m, field{key: "fuzz", body: fuzz.write})
	}
	m = m.json("clientCapabilities", f.ClientCapabilities).json("capabilities", f.Capabilities)
	for _, l := range Listings {
		if entries := *l.In(f); entries != nil {
			m = m.list(l.Section, len(entries), func(w *yamljson.Writer, i int) { w.Item(entries[i]) })
		}
	}
	return m.answers("answers", f.Answers)
}

func (f *File) mapping() mapping {
	return f.head().list("calls", len(f.Calls), func(w *yamljson.Writer, i int) { f.Calls[i].mapping().writeItem(w) })
}

// Encode writes the file's text, which is the same for the same values.
func (f *File) Encode(out io.Writer) error { return f.mapping().writeTo(out, 0) }

// Bytes returns what Encode writes.
func (f *File) Bytes() []byte { return f.mapping().bytes(0) }

// Write saves the file whole or not at all, and makes the folders above it. It refuses one that is too large to be read.
func (f *File) Write(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return errors.New("it is a folder: give a file in it, such as " + filepath.Join(path, "first.yaml"))
	}
	size := f.mapping().size(0)
	if size > MaxSize {
		return fmt.Errorf("it would be over %s, the limit for a snapshot: choose some calls with --call, or record a shorter session", phrase.Size(MaxSize))
	}
	text := f.mapping().bytesOf(size, 0)
	if before, err := os.ReadFile(path); err == nil {
		return safewrite.Replace(path, before, text)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return safewrite.Create(path, text, 0o644)
}
