package mock

import (
	"encoding/json"
	"regexp"
	"strings"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/base/home"
	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/redact"
)

// A vocabulary says which parts of a recorded argument stand for something that is not known.
type vocabulary struct {
	marker bool       // [REDACTED]
	home   bool       // ~
	given  givenNoise // set in a snapshot, which has variables and samples of noise
}

func (v vocabulary) hasUnknowns() bool { return v.marker || v.home || v.given != nil }

const (
	uuidShape = `[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`
	timeShape = `\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`
)

var (
	samples  = lazy.Regexp(snapshot.SampleShapes)
	unknowns = lazy.Regexp(regexp.QuoteMeta(redact.Marker) + `|~|\$\$\{|\$\{\w+\}|` + snapshot.SampleShapes)
)

// givenNoise holds the samples that a snapshot's results have had so far. A client
// that sends one of them back must send that one. The first of each kind is no
// such handle: it stands for all noise that is never sent back.
type givenNoise map[string]bool

func (g givenNoise) add(message string) {
	for _, sample := range samples.Get().FindAllString(message, -1) {
		if snapshot.IsHandle(sample) {
			g[strings.Clone(sample)] = true
		}
	}
}

// A pattern is a recorded string in parts, of which some are not known.
type pattern []part

type part struct {
	kind partKind
	text string // of a literal; of noise, its kind
}

type partKind uint8

const (
	literal partKind = iota
	anything
	homeFolder
	noise
)

// pattern returns nil for a value that stands only for itself.
func (v vocabulary) pattern(value any) (p pattern) {
	text, _ := value.(string)
	if number, is := value.(json.Number); is {
		text = string(number)
	}
	done := 0
	for _, span := range unknowns.Get().FindAllStringIndex(text, -1) {
		var next part
		switch word := text[span[0]:span[1]]; {
		case word == redact.Marker:
			next.kind = anything
		case word == "~" && v.home:
			next.kind = homeFolder
		case word == "~" || v.given == nil || v.given[word]:
			continue
		case word == "$${":
			next.text = "${"
		case strings.Contains(word, "-"):
			next = part{noise, diff.Scrub(word)}
		default:
			next.kind = anything
		}
		p, done = append(p, part{text: text[done:span[0]]}, next), span[1]
	}
	if p == nil {
		return nil
	}
	return append(p, part{text: text[done:]})
}

func (p pattern) matches(value any) bool {
	text, isText := value.(string)
	if !isText { // a secret may have been a number, or an object
		return len(p) == 3 && p[0].text+p[2].text == "" && p[1].kind == anything
	}
	if !strings.HasPrefix(text, p[0].text) || !strings.HasSuffix(text, p[len(p)-1].text) {
		return false
	}
	var expression strings.Builder
	var kinds []string
	for _, part := range p {
		switch part.kind {
		case literal:
			expression.WriteString(regexp.QuoteMeta(part.text))
		case anything:
			expression.WriteString(`.*`)
		case homeFolder:
			expression.WriteString(`(?:~|/root|(?:/home|/?[A-Za-z]:[/\\]+Users|/Users)[/\\]+[^/\\]+|` + regexp.QuoteMeta(home.User()) + `)`)
		case noise:
			expression.WriteString(`(` + uuidShape + `|` + timeShape + `|.+?)`)
			kinds = append(kinds, part.text)
		}
	}
	compiled, err := regexp.Compile(`(?s)^` + expression.String() + `$`)
	if err != nil {
		return false
	}
	found := compiled.FindStringSubmatch(text)
	for i, kind := range kinds {
		if found != nil && diff.Scrub(found[i+1]) != kind {
			return false
		}
	}
	return found != nil
}
