package redact

import (
	"bytes"
	"iter"
	"slices"
	"sync"
)

// longestName is how far a name in text reaches to either side of its stem.
const longestName = 64

// A mention is a secret's name in a text.
type mention struct {
	r          *Redactor
	text       []byte
	base       int // the offset of text in what is being scanned
	start, end int
	secrecy    secrecy
	resume     int // where the search for names goes on
}

func (m *mention) name() []byte { return m.text[m.start:m.end] }

// A stemSieve finds the stems, in any letter case, of which every secret's name has one.
type stemSieve struct{ sieve }

// stemGroups are arranged so that a mix of the stems in one group spells nothing common.
// The last group is for the user's own fields.
func stemGroups() [][]string {
	return [][]string{
		{"key", "_pat", "_pw"}, {"psk", "pass", "pdo("}, {"pwd", "jwt", "otp"}, {"auth", "cred", "cooki", "mnemo"}, {"salt", "sig=", "ndpw", "login"},
		{"dphra", "_phra", "ntifi", "erifi", "serti", "onnec"}, {"token", "secre", "codes", "beare", "gnatu", "cures"}, {},
	}
}

var sharedStems = sync.OnceValue(func() *stemSieve { return newStems(nil) })

func stemsFor(fields []string) *stemSieve {
	if len(fields) == 0 {
		return sharedStems()
	}
	return newStems(fields)
}

func newStems(fields []string) *stemSieve {
	groups := stemGroups()
	for _, field := range fields {
		if parts := words(field); len(parts) > 0 {
			groups[7] = append(groups[7], slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) }))
		}
	}
	var allowed mesh
	for group, stems := range groups {
		for _, stem := range stems {
			allowed.allow(stem, group)
		}
	}
	for i := range allowed {
		for c := 'a'; c <= 'z'; c++ {
			allowed[i][c-'a'+'A'] |= allowed[i][c]
		}
	}
	s := new(stemSieve)
	s.build(&allowed)
	return s
}

// mentions yields each secret's name in a text.
func (r *Redactor) mentions(text []byte, base int) iter.Seq[*mention] {
	return func(yield func(*mention) bool) {
		first := r.stems.next(text, 0)
		// The sieve does not see a stem that the end of the text cuts off from its window.
		cutOff := len(text) <= sample && r.stems.mayEnd(text)
		if first < 0 && !cutOff {
			return
		}
		m := mention{r: r, text: text, base: base}
		for i := first; i >= 0; i = r.stems.next(text, m.resume) {
			if m.around(i); m.secrecy != public && !yield(&m) {
				return
			}
		}
		if last := len(text) - 1; cutOff && last >= m.resume && is(text[last], alnumByte) {
			if m.around(last); m.secrecy != public {
				yield(&m)
			}
		}
	}
}

// around makes m the name that has a stem at i.
func (m *mention) around(i int) {
	text := m.text
	inName := func(c byte) bool { return is(c, nameByte) || c >= 0x80 && len(m.r.fields) > 0 }
	start, end := i, i
	for start > 0 && i-start < longestName && inName(text[start-1]) {
		start--
	}
	for end < len(text) && inName(text[end]) {
		end++
	}
	if m.resume, m.secrecy = max(end, i+1), public; end-i > longestName || i-start == longestName {
		return
	}
	if isAny(byteAt(text, start-1), "[;") {
		if after := start + bytes.IndexByte(text[start:i], 'm') + 1; beforeColours(text, after) < after {
			start = after // the end of a terminal's colour code
		}
	}
	if byteAt(text, start-1) == '\\' && isAny(text[start], "nrt") && start < i {
		start++ // the end of an escape
	}
	for end > start && isAny(text[end-1], ".-") {
		end--
	}
	if hasSuffixFold(text[:start], markerStart+"#") {
		return
	}
	m.start, m.end = start, end
	m.secrecy = m.r.secrecyOf(m.name())
	if m.secrecy == secret && (hasSuffixFold(m.name(), "cookie") || hasSuffixFold(m.name(), "cookies")) {
		m.secrecy = secretish // text speaks of cookies far more often than it holds one
	}
	if m.secrecy <= doubtful && !m.r.verdictOn(m.name()).kept {
		m.secrecy = max(m.secrecy, m.inContext())
	}
}

// inContext judges the names that are a secret's only in some places.
func (m *mention) inContext() secrecy {
	text, name := m.text, m.name()
	before, after := byteAt(text, m.start-1), byteAt(text, m.end)
	switch {
	case (before == '?' || before == '&') && after == '=':
		const shortest = 16 // ?key=name is a look-up
		named := string(name) == "key" || string(name) == "sig" || hasSuffixFold(name, "signature")
		if named && runOf(text[:min(len(text), m.end+1+shortest)], m.end+1, bearerByte) == m.end+1+shortest {
			return secret
		}
	case before == ' ' && len(name) == len("key") && hasSuffixFold(name, "key"): // API key
		if start, _ := wordBefore(text, m.start-1, ""); m.r.secrecyOf(text[start:m.end]) >= secret {
			m.start = start
			return secret
		}
	case string(name) == "IDENTIFIED" && hasPrefix(text[m.end:], " BY "):
		return secret
	case string(name) == "identified" && hasPrefix(text[m.end:], " by '"), after == '(' && (hasSuffixFold(name, "login") || hasPrefix(name, "jwt.")):
		return secretish
	case after == '(' && secretArgument(name) > 0:
		return doubtful
	}
	return public
}

// findNames finds the values of the secrets' names in a text.
func (r *Redactor) findNames(text []byte, base int) {
	tableEnd := 0
	for m := range r.mentions(text, base) {
		if end, isInput := m.input(); isInput {
			m.resume = end
			continue
		}
		if m.secrecy > doubtful && m.start >= tableEnd {
			var headingEnd int
			if headingEnd, tableEnd = m.table(); headingEnd > 0 {
				m.resume = max(m.resume, headingEnd)
				continue
			}
		}
		if string(m.name()) == "chpasswd" {
			r.findCommandAt(text, m.start, base)
		}
		if m.positional(); m.secrecy > doubtful || secretArgument(m.name()) == 0 {
			m.findValue()
		}
	}
}

func (m *mention) remove(v value) *span {
	m.resume = max(m.resume, v.end)
	return m.r.addNamed(m.base+v.start, m.base+v.end, m.name())
}
