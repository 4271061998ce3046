// Package bom decodes text that may start with a byte-order mark, as what Windows programs save often does.
package bom

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Reader returns text as UTF-8, without its mark. Text that has none passes unchanged.
func Reader(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Decode is Reader for text that is in memory.
func Decode(text []byte) []byte {
	decoded, _ := io.ReadAll(Reader(bytes.NewReader(text))) // what cannot be decoded becomes U+FFFD
	return decoded
}
