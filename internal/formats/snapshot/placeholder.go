package snapshot

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sightglass/internal/base/lazy"
)

// A placeholder such as <<uuid>> stands for what differs between runs. One with
// a number, such as <<uuid 1>>, is a handle: a later call sends that value back.

// The kinds of placeholder, beside those that the diff engine names.
const (
	Number  = "number" // stands for a JSON number, although it is written as a string
	Digits  = "digits" // the same number within a string
	Epoch   = "epoch"
	Handle  = "handle"
	Noise   = "noise" // matches a project's own pattern
	Ignored = "ignored"
)

// Placeholder writes one. Its number is 0 unless it is a handle.
func Placeholder(kind string, number int) string {
	if number == 0 {
		return "<<" + kind + ">>"
	}
	return fmt.Sprintf("<<%s %d>>", kind, number)
}

// Typed returns a placeholder as it is written for a JSON number, or else within a string.
func Typed(placeholder string, isNumber bool) string {
	if isNumber {
		return strings.Replace(placeholder, Digits, Number, 1)
	}
	return strings.Replace(placeholder, Number, Digits, 1)
}

const suffix = `(?: (\d{1,9}))?>>`

// placeholders matches one in JSON, with the quotes of a number at any depth of JSON within text.
var placeholders = lazy.Regexp(`\\*"<<(number)` + suffix + `\\*"|<<(time|elapsed|epoch|digits|uuid|cursor|token|temp|handle|noise|ignored)` + suffix)

// Handles returns the placeholders that have a number, by the samples that Trace writes for them.
func (f *File) Handles() map[string]string {
	var sent strings.Builder
	for _, c := range f.Calls {
		sent.WriteString(c.Params())
	}
	all := map[string]string{}
	for _, m := range placeholders().FindAllStringSubmatch(sent.String(), -1) {
		if number, _ := strconv.Atoi(m[2] + m[4]); number > 0 {
			all[sample(m[1]+m[3], number)] = Placeholder(m[1]+m[3], number)
		}
	}
	return all
}

// withSamples replaces each placeholder in JSON by a fixed value of its kind, so
// that a mock's answers have the types and formats that a client expects.
func withSamples(json string) string {
	if !strings.Contains(json, "<<") {
		return json
	}
	return placeholders().ReplaceAllStringFunc(json, func(found string) string {
		m := placeholders().FindStringSubmatch(found)
		number, _ := strconv.Atoi(m[2] + m[4])
		return sample(m[1]+m[3], number)
	})
}

// sampleTime is 2001-01-01T01:01:01Z.
const sampleTime = 978310861

func sample(kind string, number int) string {
	switch kind {
	case "time":
		return time.Unix(sampleTime+int64(number)*60, 0).UTC().Format(time.RFC3339)
	case "elapsed":
		return "1ms"
	case Epoch, Number, Digits:
		return strconv.Itoa(1_010_101_000 + number)
	case "uuid":
		return fmt.Sprintf("00000000-0000-4000-8000-%012d", number)
	case "temp":
		return fmt.Sprintf("/tmp/sample%04d", number)
	}
	return fmt.Sprintf("%s0sample0x%04d", kind, number)
}

// SampleShapes is a regular expression for the samples that stand for a value which a client may send back.
const SampleShapes = `2001-01-\d\dT\d\d:\d\d:01Z|00000000-0000-4000-8000-\d{12}|/tmp/sample\d{4}|(?:cursor|token|handle|noise|ignored)0sample0x\d{4}|\b1010101\d{3}\b`

// IsHandle reports whether a match of SampleShapes is the sample of a placeholder with a number.
func IsHandle(found string) bool {
	return !slices.ContainsFunc([]string{"time", Number, "uuid", "temp"}, func(kind string) bool { return found == sample(kind, 0) }) &&
		!strings.HasSuffix(found, sample("", 0))
}
