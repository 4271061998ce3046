package jsonrpc

import (
	"unicode/utf8"
)

// Clip returns s if it has at most n bytes, or else its start and an ellipsis.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return Prefix(s, n) + "…"
}

// Prefix returns at most the first n bytes of s, without splitting a character.
func Prefix(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}
