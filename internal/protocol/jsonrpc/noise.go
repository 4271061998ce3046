package jsonrpc

import (
	"encoding/json"
	"strings"
)

const (
	space = " \t\r\n"
	// maxValidDepth is the nesting past which json.Valid refuses any value.
	maxValidDepth = 10_000
)

// SplitNoise splits a line of stdout into the message that it ends with, if
// any, and whatever comes before. Together they are the line, so white space
// around a clean message is part of it. The time taken is linear.
func SplitNoise(line string) (noise, message string) {
	text := strings.TrimRight(line, space)
	start, depth := lastValue(text)
	if start < 0 {
		return line, ""
	}
	value := []byte(text[start:])
	if depth > maxValidDepth {
		var o Outline
		o.Feed(value)
		value = o.Bytes()
	}
	switch {
	case !json.Valid(value) || !IsMessage(string(value)):
		return line, ""
	case strings.TrimLeft(line[:start], space) == "":
		return "", line
	}
	return line[:start], line[start:]
}

// lastValue returns where the object or list that ends text would start, or -1,
// and how deep it is. It reads backwards, since noise can hold any bracket or quote.
func lastValue(text string) (start, deepest int) {
	if !strings.HasSuffix(text, "}") && !strings.HasSuffix(text, "]") {
		return -1, 0
	}
	depth, quoted := 0, false
	for i := len(text) - 1; i >= 0; i-- {
		switch c := text[i]; {
		case c == '"':
			// Inside a string, only its opening quote has no backslash before it.
			quoted = !quoted || i > 0 && text[i-1] == '\\'
		case quoted:
		case c == '}' || c == ']':
			depth++
			deepest = max(deepest, depth)
		case c == '{' || c == '[':
			if depth--; depth == 0 {
				return i, deepest
			}
		}
	}
	return -1, 0
}
