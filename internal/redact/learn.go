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

// Learn has a secret redacted from now on, wherever it turns up.
func (r *Redactor) Learn(secret string) {
	r.learn(secret, KindEnv)
	r.learnFrom(secret)
}

// Seen holds the secrets that a Redactor has found in the traffic.
type Seen struct{ literals []literal }

// Seen returns what another Redactor needs to go on from this one.
func (r *Redactor) Seen() Seen {
	return Seen{slices.DeleteFunc(slices.Clone(r.known.literals), func(l literal) bool { return l.kind != KindSeen })}
}

// Recall has the secrets that another Redactor saw redacted from now on.
func (r *Redactor) Recall(s Seen) {
	for _, l := range s.literals {
		r.known.add(l)
	}
}

// LearnEnv learns the secrets among variables, which are given as NAME=value.
func (r *Redactor) LearnEnv(env []string) {
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if s := r.classify(name); name == "PWD" || s == public || s == doubtful && lookOf([]byte(value)) < generated {
			r.learnFrom(value) // DATABASE_URL is no secret, but the password in it is
			continue
		}
		if filepath.IsAbs(value) {
			if _, err := os.Stat(value); err == nil {
				continue // GOOGLE_APPLICATION_CREDENTIALS names a file
			}
		}
		r.Learn(value)
		// A log splits a value of several lines.
		const shortestLine = 16
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= shortestLine && !strings.HasPrefix(line, "-----") {
				r.learn(line, KindEnv)
			}
		}
	}
}

// learnFrom learns the secrets in a part of a server's configuration. An address
// there is the user's own, so whatever looks like a key in it is one.
func (r *Redactor) learnFrom(text string) {
	src := []byte(text)
	r.spans = r.spans[:0]
	r.scan(src, 0)
	r.findAddressKeys(src)
	for _, s := range r.spans {
		if s.kind != KindHome && s.kind != KindCustom {
			r.learn(string(s.value(src)), KindEnv)
		}
	}
}

// remember learns the secrets that were just found in src, and reports whether any is new.
func (r *Redactor) remember(src []byte) (fresh bool) {
	for _, s := range r.spans {
		switch s.kind {
		case KindEnv, KindSeen, KindCustom, KindHome, KindState, kindPrivate:
			continue
		}
		if size := s.end - s.start; s.unsure || size < gramSize {
			continue
		}
		value := s.value(src)
		// A short password is told from other short words only by its mix of letters and digits.
		distinct := len(value) >= shortestSeen || isMixed(value) && isPasswordName([]byte(s.name))
		if distinct && len(value) <= longestSeen && !r.known.has[string(value)] {
			fresh = r.learn(string(value), KindSeen) || fresh
		}
	}
	return fresh
}

// A browser escapes other signs than Go does, in a form and in encodeURIComponent.
var (
	asForm      = strings.NewReplacer("%2A", "*", "~", "%7E")
	asComponent = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
)

// learn adds a secret in the spellings that URLs, JSON and quoted code give it, and reports whether any is new.
func (r *Redactor) learn(value, kind string) (fresh bool) {
	value = strings.TrimSpace(value)
	if scheme, rest, found := strings.Cut(value, " "); found && isScheme([]byte(scheme)) {
		value = rest
	}
	text := []byte(value)
	if len(text) < gramSize || harmless(text) || isNonValue(text) || plainWord(text) && isCommon(text) {
		return false
	}
	quoted := gjson.AppendJSONString(nil, value)
	forms := []string{value, url.QueryEscape(value), url.PathEscape(value), string(quoted[1 : len(quoted)-1]), strings.ReplaceAll(value, "'", `\'`)}
	if strings.ContainsAny(value, " !'()*~") {
		forms = append(forms, asForm.Replace(forms[1]), asComponent.Replace(forms[1]))
	}
	if plain, err := url.PathUnescape(value); err == nil {
		forms = append(forms, plain)
	}
	const short = 8
	l := literal{kind: kind, generated: lookOf(text) == generated}
	l.alone = !l.generated && (len(text) < short || plainWord(text) || len(bytes.Trim(text, digits)) == 0)
	for _, form := range forms {
		l.text = []byte(form)
		fresh = r.known.add(l) || fresh
	}
	if fresh {
		clear(r.recent[:]) // a name may hold the new secret
	}
	return fresh
}
