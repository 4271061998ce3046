package schema

import (
	"iter"
	"math/big"
	"slices"
	"strconv"
)

// numbers yields numbers within the bounds, outwards from 1: whole ones first, where the schema allows others.
func numbers(r reading, name string, whole bool, count int) iter.Seq[any] {
	near := 1.0
	switch lastWord(name) {
	case "pid":
		near = 999_999_999 // no process has it
	case "port":
		near = 9 // discard
	}
	units := only[float64](r.all("multipleOf"))
	units = slices.DeleteFunc(units, func(unit float64) bool { return unit <= 0 })
	scales := []float64{1}
	if whole {
		units = append(units, 1)
	} else if len(units) == 0 {
		scales = []float64{1, 0.5, 0.1, 0.01, 1e-4, 1e-8, 1e-16}
	}
	return func(yield func(any) bool) {
		for _, scale := range scales {
			step := exactly(scale)
			if len(units) > 0 {
				step = commonMultiple(units)
			}
			start := exactly(near)
			for _, most := range only[float64](slices.Concat(r.all("maximum"), r.all("exclusiveMaximum"))) {
				start = slices.MinFunc([]*big.Rat{start, exactly(most)}, (*big.Rat).Cmp)
			}
			for _, least := range only[float64](slices.Concat(r.all("minimum"), r.all("exclusiveMinimum"))) {
				start = slices.MaxFunc([]*big.Rat{start, exactly(least)}, (*big.Rat).Cmp)
			}
			// The first multiple at or above start.
			start.Quo(start.Neg(start), step)
			first := new(big.Int).Div(start.Num(), start.Denom())
			first.Neg(first)
			for _, direction := range []int64{1, -1} {
				for i := range int64(count + 4) {
					k := new(big.Int).Add(first, big.NewInt(direction*i))
					value, _ := new(big.Rat).Mul(new(big.Rat).SetInt(k), step).Float64()
					if r.within(value) && !yield(value) {
						return
					}
				}
			}
		}
		// Bounds that are no number's, or that are a single fraction's.
		yield(append(only[float64](r.all("minimum")), near)[0])
	}
}

// within also knows the exclusive bounds of draft-04, which are flags.
func (r reading) within(value float64) bool {
	return !slices.ContainsFunc(r, func(n *Node) bool {
		beyond := func(inclusive, exclusive string, sign float64) bool {
			bound, has := n.Keywords[inclusive].(float64)
			open, hasOpen := n.Keywords[exclusive].(float64)
			return has && (sign*value > sign*bound || value == bound && n.Keywords[exclusive] == true) || hasOpen && sign*value >= sign*open
		}
		return beyond("maximum", "exclusiveMaximum", 1) || beyond("minimum", "exclusiveMinimum", -1)
	})
}

// exactly returns a number as it was written: 0.1 is a tenth.
func exactly(f float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, 64))
	return r
}

func commonMultiple(units []float64) *big.Rat {
	multiple := exactly(units[0])
	for _, unit := range units[1:] {
		ratio := new(big.Rat).Quo(multiple, exactly(unit))
		multiple.Mul(multiple, new(big.Rat).SetInt(ratio.Denom()))
	}
	return multiple
}
