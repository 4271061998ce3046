package snapshot

import (
	"regexp"
	"testing"
)

func TestEverySampleIsKnownByItsShape(t *testing.T) {
	shapes := regexp.MustCompile(SampleShapes)
	for _, kind := range []string{"time", Epoch, Number, Digits, "uuid", "cursor", "token", "temp", Handle, Noise, Ignored} {
		for _, number := range []int{0, 1, 100, 999} {
			p := Placeholder{Kind: kind, Number: number}
			text := p.sample()
			if shapes.FindString(text) != text || IsHandle(text) != (number > 0) {
				t.Errorf("%s is %s, which is found as %q, and as a handle: %t", p, text, shapes.FindString(text), IsHandle(text))
			}
		}
	}
}
