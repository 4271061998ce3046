package jsonrpc

import (
	"bytes"
	"unicode/utf8"
)

// Bounds on an outline. Depth 1 is the message and depth 2 its params or result.
const (
	outlineString   = 4096 // bytes of a string; well above what mcp.Metadata keeps, so a secret cut here is never kept
	outlineDepth    = 6
	outlineElements = 16 // of a list or object below depth 2
	outlineBudget   = 256 << 10
	outlineLimit    = 1 << 20
)

// An Outline reduces a message that is too large or too deep to hold, as it
// streams past, to small JSON of the same outer shape. The id and the isError
// flag often come after the payload, so keeping the start would not do.
// The outline of valid JSON is valid; that of anything else may not be.
type Outline struct {
	out     []byte
	depth   int
	counts  [outlineDepth + 1]int // elements seen at each depth
	skipTo  int                   // if not 0, all is dropped until this depth closes
	quoted  bool                  // inside a string
	cut     bool                  // the rest of this string is dropped
	length  int                   // of this string so far
	escaped bool                  // the last byte was a backslash
	hex     int                   // digits of a \u escape still to come
}

// Bytes returns the outline of what was written.
func (o *Outline) Bytes() []byte { return o.out }

// Feed takes the next part of the message.
func (o *Outline) Feed(p []byte) {
	for i := 0; i < len(p) && len(o.out) < outlineLimit; i++ {
		if !o.quoted {
			o.structure(p[i])
			continue
		}
		if o.cut && !o.escaped {
			next := bytes.IndexAny(p[i:], `"\`)
			if next < 0 {
				return
			}
			i += next
		}
		o.stringByte(p[i])
	}
}

func (o *Outline) stringByte(c byte) {
	switch {
	case o.escaped:
		o.escaped = false
		if c == 'u' && !o.cut {
			o.hex = 4
		}
	case o.hex > 0:
		o.hex--
	case c == '"':
		o.quoted, o.cut = false, o.skipTo != 0
	default:
		o.cut = o.cut || o.length >= outlineString && utf8.RuneStart(c)
		o.escaped = c == '\\'
	}
	if !o.cut {
		o.out = append(o.out, c)
		o.length++
	}
}

func (o *Outline) structure(c byte) {
	skipping := o.skipTo != 0
	switch c {
	case ' ', '\t', '\r', '\n':
		return
	case '"':
		o.quoted, o.cut, o.length, o.hex = true, skipping, 0, 0
	case '{', '[':
		o.depth++
		if skipping {
			return
		}
		if o.depth > outlineDepth || o.depth > 2 && len(o.out) > outlineBudget {
			o.skipTo = o.depth
		} else {
			o.counts[o.depth] = 0
		}
	case '}', ']':
		if o.depth == o.skipTo {
			o.skipTo, skipping = 0, false
		}
		o.depth = max(o.depth-1, 0)
	case ',':
		if skipping {
			return
		}
		o.counts[o.depth]++
		if o.depth > 2 && (o.counts[o.depth] >= outlineElements || len(o.out) > outlineBudget) ||
			o.depth == 2 && len(o.out) > 2*outlineBudget {
			o.skipTo = o.depth
			return
		}
	}
	if !skipping {
		o.out = append(o.out, c)
	}
}
