package redact

import "bytes"

// maxLevel is how often JSON may be carried in a string of JSON that is itself
// carried in a string. Deeper text is still searched, as plain text.
const maxLevel = 8

// scan adds the secrets in text to r.spans, at offsets in text.
func (r *Redactor) scan(text []byte, level int) {
	r.scanUnknown(text, level)
	r.findKnown(text, false)
}

// scanUnknown is the part of scan that is the same for every user and session.
func (r *Redactor) scanUnknown(text []byte, level int) {
	if len(text) < len("pwd=x") {
		return
	}
	r.forgetInputs(text)
	if len(text) > longestRecent || len(r.inputs) > 0 {
		r.scanAnew(text, level)
		return
	}
	slot, found := r.harmless.slot(text), len(r.spans)
	if slot.holds(text) {
		return
	}
	// JSON in the text is searched for the session's own secrets too, and those change.
	if r.scanAnew(text, level); len(r.spans) == found && len(r.inputs) == 0 && nextJSON(text, 0) < 0 {
		slot.keep(text)
	}
}

func (r *Redactor) scanAnew(text []byte, level int) {
	signs := signsIn(text)
	done := 0 // text before this was JSON, or has been searched as plain text
	for from := 0; level < maxLevel && signs&bracket != 0; {
		start := nextJSON(text, from)
		if start < 0 {
			break
		}
		w := walker{r: r, src: text, level: level}
		end, err := w.value(start, 0, r.placeBefore(text, start))
		// What a failed walk found stands, since the JSON may only be cut short.
		if err == nil {
			r.scanPlain(text[done:start], done, signs)
			done = end
		}
		from = max(end, start+1)
	}
	r.scanPlain(text[done:], done, signs)
}

// placeBefore returns the place of JSON that is assigned to a secret's name in the text around it: API_KEYS = {"prod": "…"}.
func (r *Redactor) placeBefore(text []byte, i int) place {
	start, end := wordBefore(text, i, " :=")
	if name := text[start:end]; bytes.ContainsAny(text[end:i], ":=") && r.secrecyOf(name) >= secret {
		return place{key: name, secrecy: r.secrecyOf(name)}
	}
	return place{}
}

// nextJSON returns the start of the next thing that opens as JSON does, or -1.
func nextJSON(text []byte, from int) int {
	if from == 0 {
		if start := skipSpace(text, 0); start < len(text) && text[start] == '[' {
			return start
		}
	}
	for from < len(text) {
		i := bytes.IndexByte(text[from:], '{')
		if i < 0 {
			break
		}
		next := skipSpace(text, from+i+1)
		if next < len(text) && text[next] == '"' {
			return from + i
		}
		from = next
	}
	return -1
}

func (r *Redactor) scanPlain(text []byte, base int, signs sign) {
	r.findShapes(text, base)
	r.findNames(text, base)
	if signs&hyphen != 0 {
		r.findCommands(text, base)
	}
}
