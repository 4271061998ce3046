package snapshot

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sightglass/internal/base/lazy"
)

// A Placeholder, such as <<uuid 1>>, stands for what differs between runs.
type Placeholder struct {
	Kind string
	// Number is the same wherever the value is, and differs between values. It is 0 if any value will do.
	// A later call that sends the placeholder sends that value back.
	Number int
	// Detail narrows what it stands for: a ClockRule, the form of an id, the shape of a temporary name, or Measured.
	Detail string
}

// The kinds of placeholder, beside those that the diff engine names.
const (
	Number  = "number" // stands for a JSON number, although it is written as a string
	Digits  = "digits" // the same number within a string
	Epoch   = "epoch"
	Handle  = "handle"
	Noise   = "noise" // matches a project's own pattern
	Ignored = "ignored"
)

// Measured is the detail of an amount of time that is no more than its call took.
const Measured = "measured"

// MeasuredOr is the detail of such an amount that may also be just what was recorded.
func MeasuredOr(amount string) string {
	return Measured + " or " + strings.NewReplacer(" ", "", "µ", "u").Replace(amount)
}

// IsMeasured reports whether the placeholder's detail is Measured or MeasuredOr.
func (p Placeholder) IsMeasured() bool {
	return p.Detail == Measured || strings.HasPrefix(p.Detail, Measured+" or ")
}

func (p Placeholder) String() string {
	text := "<<" + p.Kind
	if p.Number > 0 {
		text += " " + strconv.Itoa(p.Number)
	}
	return strings.TrimSpace(text+" "+p.Detail) + ">>"
}

// TempName returns the shape of a temporary name, and the name as it was recorded if that may have been a chosen one.
func (p Placeholder) TempName() (shape, recorded string) {
	shape, recorded, _ = strings.Cut(p.Detail, " or ")
	return shape, recorded
}

// ServerMask stands for a [REDACTED] that the server itself sent, and that therefore hides no secret.
const ServerMask = "[REDACTED-BY-SERVER]"

// Typed returns the placeholder as it is written for a JSON number, or else within a string.
func (p Placeholder) Typed(isNumber bool) Placeholder {
	if isNumber {
		p.Kind = Number
	} else if p.Kind == Number {
		p.Kind = Digits
	}
	return p
}

const (
	kinds  = `time|elapsed|epoch|digits|uuid|cursor|token|temp|handle|noise|ignored`
	suffix = `(?: (\d{1,9}))?(?: ((?:now|today)[^<>"\n]*|` + Measured + `|[/#\w.+@-]+(?: or [\w.+@-]+)?))?>>`
)

var (
	inText = lazy.Regexp(`<<(number|` + kinds + `)` + suffix)
	// inJSON also matches the quotes of a number, at any depth of JSON within text.
	inJSON = lazy.Regexp(`\\*"<<(number)` + suffix + `\\*"|<<(` + kinds + `)` + suffix)
)

func placeholderOf(m []string) Placeholder {
	if m[1] == "" {
		m = m[3:]
	}
	number, _ := strconv.Atoi(m[2])
	return Placeholder{m[1], number, m[3]}
}

// HasPlaceholder reports whether a text, or JSON, has one.
func HasPlaceholder(text string) bool {
	return strings.Contains(text, "<<") && inText.Get().MatchString(text)
}

// Split returns a text's placeholders, and the text before, between and after them.
func Split(text string) (literals []string, placeholders []Placeholder) {
	if !strings.Contains(text, "<<") {
		return []string{text}, nil
	}
	for _, m := range inText.Get().FindAllStringSubmatch(text, -1) {
		placeholders = append(placeholders, placeholderOf(m))
	}
	return inText.Get().Split(text, -1), placeholders
}

// Handles returns the placeholders that a call sends back, by the samples that WriteTrace writes for them.
func (f *File) Handles() map[string]Placeholder {
	all := map[string]Placeholder{}
	for _, c := range f.Calls {
		_, sent := Split(c.Params())
		for _, p := range sent {
			if p.Number > 0 {
				all[p.sample()] = p
			}
		}
	}
	return all
}

// withSamples replaces each placeholder in JSON by a fixed value of its kind, so
// that a mock's answers have the types and formats that a client expects.
func withSamples(json string) string { return filled(json, Placeholder.sample) }

func filled(json string, value func(Placeholder) string) string {
	if !strings.Contains(json, "<<") {
		return json
	}
	return inJSON.Get().ReplaceAllStringFunc(json, func(found string) string { return value(placeholderOf(inJSON.Get().FindStringSubmatch(found))) })
}

// sampleTime is 2001-01-01T01:01:01Z.
const sampleTime = 978310861

// sample depends only on the kind and the number if there is a number, since a call sends it back without its detail.
func (p Placeholder) sample() string {
	if rule, isClock := ParseClockRule(p.Detail); isClock && p.Number == 0 {
		return rule.sample()
	}
	switch p.Kind {
	case "time":
		return time.Unix(sampleTime+int64(p.Number)*60, 0).UTC().Format(time.RFC3339)
	case "elapsed":
		return "1ms"
	case Epoch, Number, Digits:
		return strconv.Itoa(1_010_101_000 + p.Number)
	case "uuid":
		return fmt.Sprintf("00000000-0000-4000-8000-%012d", p.Number)
	case "temp":
		if p.Number > 0 || p.Detail == "" {
			return fmt.Sprintf("/tmp/sample%04d", p.Number)
		}
		shape, _ := p.TempName()
		return strings.NewReplacer("/", "/tmp/", "##", "x0", "#", "0").Replace(shape)
	}
	return fmt.Sprintf("%s0sample0x%04d", p.Kind, p.Number)
}

// SampleShapes is a regular expression for the samples that stand for a value which a client may send back.
const SampleShapes = `2001-01-\d\dT\d\d:\d\d:01Z|00000000-0000-4000-8000-\d{12}|/tmp/sample\d{4}|(?:cursor|token|handle|noise|ignored)0sample0x\d{4}|\b1010101\d{3}\b`

// IsHandle reports whether a match of SampleShapes is the sample of a placeholder with a number.
func IsHandle(found string) bool {
	return !slices.ContainsFunc([]string{"time", Number, "uuid", "temp"}, func(kind string) bool { return found == Placeholder{Kind: kind}.sample() }) &&
		!strings.HasSuffix(found, Placeholder{}.sample())
}
