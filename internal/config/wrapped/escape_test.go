package wrapped

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestEscapedValuesComeBackAndNeedNoQuotes(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), strings.Split(`a|é| |+|+20|%|&|'|"|(|\|/|	`, "|")
	text := func() (s string) {
		for range random.IntN(6) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 2000 {
		o := Options{Name: text(), Exec: text(), Path: text(), Home: text(), Escaped: true}
		args := o.Args()
		back, _, _ := Parse("sightglass", append(args, "server"))
		if back.Name != o.Name || back.Exec != o.Exec || back.Path != o.Path || back.Home != o.Home || strings.ContainsAny(strings.Join(args, ""), " \t%&'\"(") {
			t.Fatalf("%+v is written as %q, and read as %+v", o, args, back)
		}
	}
}
