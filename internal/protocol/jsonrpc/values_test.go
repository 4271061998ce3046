package jsonrpc

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func TestNumbersAreCanonicalOnlyWhenEqual(t *testing.T) {
	// A rules file may also write a plus, or a point with nothing on one side.
	number := rapid.StringMatching(`[-+]?((0|1|10|100)(\.(0|1|01|10)?)?|\.(1|10))([eE][+-]?[0-2])?`)
	proptest.Check(t, func(t *rapid.T) {
		a, b := number.Draw(t, "a"), number.Draw(t, "b")
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		if (CanonicalNumber(a) == CanonicalNumber(b)) != (x.Cmp(y) == 0) {
			t.Fatalf("%s is %s, and %s is %s", a, CanonicalNumber(a), b, CanonicalNumber(b))
		}
	})
}
