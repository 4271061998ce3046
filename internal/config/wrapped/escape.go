package wrapped

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
)

// The mark is a plus sign, since cmd.exe acts on a percent sign.
var (
	special = lazy.Regexp(`[\s+&|<>^%"'()!]`)
	escaped = lazy.Regexp(`\+[0-9A-F]{2}`)
)

func (o *Options) texts() []*string {
	texts := []*string{&o.Name, &o.Home, &o.Exec, &o.Path, &o.Cwd, &o.Build}
	o.Watch = slices.Clone(o.Watch) // a copy of the options shares the list
	for i := range o.Watch {
		texts = append(texts, &o.Watch[i])
	}
	return texts
}

// escape clears Escaped if no value needs it.
func (o *Options) escape() {
	needed := false
	for _, text := range o.texts() {
		needed = needed || o.Escaped && strings.Trim(strings.Join(special.Get().FindAllString(*text, -1), ""), "+") != ""
	}
	if o.Escaped = needed; !needed {
		return
	}
	for _, text := range o.texts() {
		*text = special.Get().ReplaceAllStringFunc(*text, func(c string) string { return fmt.Sprintf("+%02X", c) })
	}
}

// Unescape turns the values that flags have set into what they mean.
func (o *Options) Unescape() {
	if !o.Escaped {
		return
	}
	for _, text := range o.texts() {
		*text = escaped.Get().ReplaceAllStringFunc(*text, func(code string) string {
			c, _ := hex.DecodeString(code[1:]) // the pattern has only its digits
			return string(c)
		})
	}
}
