package redact

import (
	"bytes"
	"slices"
	"strings"
)

// This file tells a secret from what else stands after a secret's name in text.

// namesAnother reports whether the word before the colon at i is a host, a file
// or a test's verdict: http://auth:8080/, src/token:12, "PASS: TestLogin".
func namesAnother(text []byte, keyStart, i int) bool {
	port := i+1 < len(text) && '0' <= text[i+1] && text[i+1] <= '9'
	return port && keyStart > 0 && (text[keyStart-1] == '/' || text[keyStart-1] == '@') || string(text[keyStart:i]) == "PASS"
}

func endsClause(text []byte, i int) bool {
	i = skipBlanks(text, i)
	return i == len(text) || strings.IndexByte("\r\n,;}", text[i]) >= 0
}

func isNonValue(value []byte) bool {
	return len(value) < 16 && slices.Contains(nonValues, strings.ToLower(string(value)))
}

// isChosen tells Summer(2024) from get(name) and argv[2].
func isChosen(value []byte) bool {
	count := 0
	for _, c := range value {
		if '0' <= c && c <= '9' {
			count++
		}
	}
	return count >= 3 && value[0] != '{' && value[0] != '<'
}

// isCode reports whether an unquoted value opens a structure, or is a call or a look-up.
func isCode(value []byte) bool {
	name := runOf(value, 0, nameByte)
	if name == 0 {
		return bytes.ContainsAny(value[:1], "{[(<")
	}
	return name < len(value) && (value[name] == '(' || value[name] == '[') && !bytes.ContainsAny(value[:name], "0123456789")
}

// nonValues stand after a secret's name in code and in complaints.
var nonValues = []string{
	"true", "false", "null", "nil", "none", "undefined", "string", "str", "text", "bool", "boolean", "any",
	"required", "optional", "missing", "invalid", "expired", "unset", "set", "empty", "***",
	"number", "unknown", "object", "incorrect", "changed", "updated", "denied", "failed", "present", "provided", "configured", "loaded",
}

// aboutAuthorization reports whether a header's value has a scheme and no secret.
func aboutAuthorization(value []byte) bool {
	scheme, rest, _ := bytes.Cut(value, []byte(" "))
	return isScheme(scheme) && (harmless(rest) || string(rest) == "undefined" || string(rest) == "null")
}

// isFolder recognises "pwd" as the working folder.
func isFolder(key, value []byte) bool {
	return hasSuffixFold(key, "pwd") && len(value) > 0 && (value[0] == '/' || len(value) > 2 && string(value[1:3]) == `:\`)
}

// readsAsProse reports whether an unquoted value is a word, a name in code or a
// sign, as opposed to something that a person would choose for a secret.
func readsAsProse(value []byte) bool {
	value = bytes.TrimRight(value, ".!?:")
	for part := range bytes.SplitSeq(value, []byte(".")) {
		variable := len(part) > 0 && !bytes.ContainsAny(part, "0123456789abcdefghijklmnopqrstuvwxyz") && runOf(part, 0, tokenByte) == len(part)
		if len(part) > 1 && (!plainWord(part) && !variable || random(part)) {
			return false
		}
	}
	return true
}

// ownLine reports whether a pair is all that its line holds, as in YAML or an INI file.
func ownLine(text []byte, start, end int) bool {
	before := bytes.TrimRight(text[max(0, start-64):start], " \t-")
	after := skipBlanks(text, end)
	return (len(before) == 0 || before[len(before)-1] == '\n') && (after == len(text) || text[after] == '\n' || text[after] == '\r')
}
