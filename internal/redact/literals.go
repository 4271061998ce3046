package redact

import (
	"bytes"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A literal is a known secret, redacted wherever it turns up.
type literal struct {
	text []byte
	// alone limits a short secret to where it is a word of its own: it could be
	// part of any longer word by chance.
	alone bool
}

const (
	shortestLiteral = 4
	shortLiteral    = 8
)

// switches are values of variables such as USE_AUTH, which say whether and how, not what.
var switches = []string{"true", "false", "none", "null", "auto", "basic", "bearer", "oauth", "enabled", "disabled", "required", "optional", "oauth2", "token", "undefined"}

func (r *Redactor) learnEnv(env []string) {
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if name == "PWD" || !r.classify(name).hides([]byte(value)) {
			r.learnFrom(value) // DATABASE_URL is no secret, but the password in it is
			continue
		}
		if filepath.IsAbs(value) {
			if _, err := os.Stat(value); err == nil {
				continue // GOOGLE_APPLICATION_CREDENTIALS names a file
			}
		}
		r.learn(value)
		r.learnFrom(value)
		// A log splits a value of several lines.
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= 2*shortLiteral && !strings.HasPrefix(line, "-----") {
				r.learn(line)
			}
		}
	}
}

// learnFrom remembers the secrets that the other rules find in text.
func (r *Redactor) learnFrom(text string) {
	r.spans = r.spans[:0]
	r.scan([]byte(text), 0)
	for _, s := range r.spans {
		if s.kind != KindHome && s.kind != KindCustom {
			r.learn(text[s.start:s.end])
		}
	}
}

func (r *Redactor) learn(value string) {
	value = strings.TrimSpace(value)
	if len(value) < shortestLiteral || harmless([]byte(value)) || slices.Contains(switches, strings.ToLower(value)) {
		return
	}
	quoted := gjson.AppendJSONString(nil, value)
	forms := []string{value, url.QueryEscape(value), url.PathEscape(value), string(quoted[1 : len(quoted)-1])}
	if plain, err := url.PathUnescape(value); err == nil && len(plain) >= shortestLiteral {
		forms = append(forms, plain)
	}
	for _, form := range forms {
		if !slices.ContainsFunc(r.literals, func(l literal) bool { return string(l.text) == form }) {
			r.literals = append(r.literals, literal{[]byte(form), len(form) < shortLiteral})
			clear(r.recent[:])
		}
	}
}

// findKnown finds what is particular to this user: literals, patterns and the home folder.
func (r *Redactor) findKnown(text []byte) {
	for _, l := range r.literals {
		for start := range occurrences(text, l.text) {
			end := start + len(l.text)
			if !l.alone || startsWord(text, start) && runOf(text, end, alnumByte) == end {
				r.add(start, end, KindEnv)
			}
		}
	}
	for _, pattern := range r.patterns {
		for _, match := range pattern.FindAllIndex(text, -1) {
			if match[0] < match[1] {
				r.add(match[0], match[1], KindCustom)
			}
		}
	}
	for _, home := range r.homes {
		for start := range occurrences(text, home) {
			// /home/sam is not the start of /home/samantha, nor the end of /mnt/home/sam.
			if end := start + len(home); runOf(text, end, tokenByte) == end && startsWord(text, start) {
				r.spans = append(r.spans, span{start, end, KindHome, "~"})
			}
		}
	}
}

// occurrences yields the start of each copy of needle in text.
func occurrences(text, needle []byte) func(func(int) bool) {
	return func(yield func(int) bool) {
		for from := 0; len(text)-from >= len(needle); {
			i := bytes.Index(text[from:], needle)
			if i < 0 || !yield(from+i) {
				return
			}
			from += i + len(needle)
		}
	}
}
