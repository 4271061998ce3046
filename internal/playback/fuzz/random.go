package fuzz

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"sightglass/internal/config/jsonedit"
)

// alphabet has nothing that a shell, a path, a URL or a query language gives a meaning to.
const alphabet = "AZaz09_éßİ漢😀\u0301\u200b\u202e\ufeff"

// random returns one to three mutations of unrelated values, each planned or made up.
func random(r *rand.Rand, sites []site, planned []mutation) (chosen []mutation) {
	for range 1 + r.IntN(3) {
		next := sites[r.IntN(len(sites))].random(r)
		if len(planned) > 0 && (next == nil || r.IntN(3) == 0) {
			next = []mutation{planned[r.IntN(len(planned))]}
		}
		for _, m := range next {
			if !slices.ContainsFunc(chosen, func(o mutation) bool { return o.at.within(m.at) || m.at.within(o.at) }) {
				chosen = append(chosen, m)
			}
		}
	}
	return chosen
}

func (s site) random(r *rand.Rand) []mutation {
	switch s.kind() {
	case "string":
		return s.randomText(r)
	case "number":
		return s.randomNumber(r)
	}
	return nil
}

func (s site) randomText(r *rand.Rand) []mutation {
	switch r.IntN(4) {
	case 0:
		if text, ok := cut(s.text(), r.Float64()); ok {
			return s.mutation(third, truncated, jsonedit.Quote(text), "is cut short")
		}
	case 1:
		return s.mutation(third, tooLong, jsonedit.Quote(filler(longest>>r.IntN(16)+r.IntN(3)-1)), "")
	}
	letters := []rune(alphabet)
	var text strings.Builder
	for range 1 + r.IntN(12) {
		text.WriteRune(letters[r.IntN(len(letters))])
	}
	return s.mutation(third, odd, jsonedit.Quote(text.String()), "")
}

func (s site) randomNumber(r *rand.Rand) []mutation {
	var n float64
	switch recorded, _ := strconv.ParseFloat(s.value.Raw(), 64); r.IntN(4) {
	case 0:
		n = recorded + float64(r.IntN(7)-3)
	case 1:
		n = float64(r.IntN(200) - 50)
	case 2:
		n = math.Ldexp(float64(1-2*r.IntN(2)), r.IntN(53)) + float64(r.IntN(3)-1)
	default:
		n = float64(r.IntN(2001)-1000) / 8
	}
	c := allowed
	switch {
	case math.IsInf(n, 0):
		return nil
	case n == 0:
		c = zero
	case n < 0:
		c = negative
	case n != math.Trunc(n):
		c = fraction
	case n > 100:
		c = huge
	}
	return s.mutation(third, c, encode(n), "")
}
