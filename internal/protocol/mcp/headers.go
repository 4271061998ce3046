package mcp

import (
	"strings"

	"github.com/tidwall/gjson"
)

// The HTTP headers, as net/http spells them.
const (
	HeaderPrefix      = "Mcp-"
	HeaderSession     = "Mcp-Session-Id"
	HeaderVersion     = "Mcp-Protocol-Version"
	HeaderMethod      = "Mcp-Method"
	HeaderName        = "Mcp-Name"
	HeaderParamPrefix = "Mcp-Param-"
	HeaderLastEvent   = "Last-Event-Id"
)

// A Mirror is an argument that a header repeats.
type Mirror struct {
	Path string // within the arguments, for gjson
	Name string // of the header, after Mcp-Param-
}

// Mirrors returns what a tool's input schema marks with x-mcp-header, less any name that no header can have.
func Mirrors(schema gjson.Result) []Mirror { return mirrorsIn(schema, "", 0) }

func mirrorsIn(schema gjson.Result, prefix string, depth int) (found []Mirror) {
	const deepest = 16
	if depth == deepest || !strings.Contains(schema.Raw, "x-mcp-header") {
		return nil
	}
	for name, property := range schema.Get("properties").All() {
		path := prefix + gjson.Escape(name.Str)
		if header := property.Get("x-mcp-header").Str; IsHeaderName(header) {
			found = append(found, Mirror{strings.Clone(path), strings.Clone(header)})
		}
		found = append(found, mirrorsIn(property, path+".", depth+1)...)
	}
	return found
}

// IsHeaderName reports whether a text is an HTTP token.
func IsHeaderName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c) })
}
