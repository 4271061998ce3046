package replay

import (
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"
)

func elementsOf(list gjson.Result) (all []string) {
	for element := range list.Values() {
		all = append(all, element.Raw)
	}
	return all
}

// pairUp joins the elements of two lists that have the same outline, in order. Two lone ones are always a pair.
func pairUp[T any](was, is []T, outline func(T) string, each func(a, b T)) {
	if len(was) == 1 && len(is) == 1 {
		each(was[0], is[0])
		return
	}
	// Those with one outline form a chain, from the first by next. Each index is one too high, so that 0 is the end.
	first, next := map[uint64]int32{}, make([]int32, len(is))
	for i, b := range slices.Backward(is) {
		key := xxhash.Sum64String(outline(b))
		next[i], first[key] = first[key], int32(i+1)
	}
	for i := 0; i < len(was) && len(first) > 0; i++ {
		if key := xxhash.Sum64String(outline(was[i])); first[key] > 0 {
			each(was[i], is[first[key]-1])
			first[key] = next[first[key]-1]
		}
	}
}
