package redact

// mostScreened is the most known secrets that are worth copying to a Screen. It is too few for any to have been forgotten.
const mostScreened = 256

// A Screen finds out, on another goroutine, which messages a Redactor would leave as they are. It is not safe for concurrent use.
type Screen struct {
	copied *Redactor
	known  int // how many secrets the Redactor knew
}

// Screen returns a Screen with all that r knows now, or nil.
func (r *Redactor) Screen() *Screen {
	if len(r.known.literals) > mostScreened || len(r.inputs) > 0 {
		return nil
	}
	copied := &Redactor{
		fields: r.fields, keep: r.keep, patterns: r.patterns, homes: r.homes, shapes: r.shapes, stems: r.stems,
		names: map[string]verdict{}, recent: new(recentNames), harmless: new(recentTexts),
	}
	for _, l := range r.known.literals {
		copied.known.add(l)
	}
	return &Screen{copied, len(r.known.literals)}
}

// Passes reports whether src is valid JSON in which there is nothing to remove or to remember.
func (s *Screen) Passes(src []byte) bool {
	r := s.copied
	r.inputs = nil
	return r.walk(src) == nil && len(r.spans) == 0 && len(r.inputs) == 0
}

// Trusts reports whether r has learnt nothing since it made s. If so, JSON need not be given what s passes.
func (r *Redactor) Trusts(s *Screen) bool {
	return s != nil && s.known == len(r.known.literals) && len(r.inputs) == 0
}
