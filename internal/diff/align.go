package diff

import (
	"cmp"
	"math/bits"
	"slices"
)

// A pair is one row of a comparison: a call of each side, or of only one.
type pair struct {
	link // -1 for a side that lacks the call
	kind Kind
	// moved is set if calls that did not overlap were made in another order.
	moved bool
	hides bool // some field was ignored, or not compared
}

// align pairs calls by what they are, never by id. Swapping the sides gives the
// same pairs, swapped.
func align(a, b []call) []pair {
	order := func(x, y call) int {
		return cmp.Or(cmp.Compare(x.identity(), y.identity()), cmp.Compare(x.rawOutcome, y.rawOutcome))
	}
	if slices.CompareFunc(a, b, order) <= 0 {
		return rowsOf(a, b, partners(a, b))
	}
	pairs := rowsOf(b, a, partners(b, a))
	for i, p := range pairs {
		pairs[i].link = link{p.b, p.a}
	}
	return pairs
}

// partners returns, for each call of a, the index of its call in b, or -1.
func partners(a, b []call) []int32 {
	partner, taken := slices.Repeat([]int32{-1}, len(a)), make([]bool, len(b))
	join := func(i, j int) { partner[i], taken[j] = int32(j), true }
	tokens := func(calls []call) []uint64 {
		all := make([]uint64, len(calls))
		for i := range calls {
			all[i] = calls[i].identity()
		}
		return all
	}

	// Outcomes count here only, to tell which of several equal calls is the new one.
	head, tail := sharedEnds(len(a), len(b), func(i, j int) bool { return a[i].identity() == b[j].identity() && a[i].rawOutcome == b[j].rawOutcome })
	for i := range head {
		join(i, i)
	}
	for i := 1; i <= tail; i++ {
		join(len(a)-i, len(b)-i)
	}
	inA, inB := a[head:len(a)-tail], b[head:len(b)-tail]
	links := common(tokens(inA), tokens(inB))
	for _, l := range links {
		join(head+int(l.a), head+int(l.b))
	}

	// The same call somewhere else has moved.
	waiting := map[uint64][]int32{}
	for j := range b {
		if !taken[j] {
			waiting[b[j].identity()] = append(waiting[b[j].identity()], int32(j))
		}
	}
	for i := range a {
		if others := waiting[a[i].identity()]; partner[i] < 0 && len(others) > 0 {
			join(i, int(others[0]))
			waiting[a[i].identity()] = others[1:]
		}
	}

	// What is left in the same place, of the same tool, is a call whose arguments changed.
	gaps(links, len(inA), len(inB), func(fromA, toA, fromB, toB int, _ link) {
		var leftA, leftB []int
		for i := head + fromA; i < head+toA; i++ {
			if partner[i] < 0 {
				leftA = append(leftA, i)
			}
		}
		for j := head + fromB; j < head+toB; j++ {
			if !taken[j] {
				leftB = append(leftB, j)
			}
		}
		for _, l := range alike(a, b, leftA, leftB) {
			join(leftA[l.a], leftB[l.b])
		}
	})
	joinConcurrent(a, b, partner, taken)
	return partner
}

func alike(a, b []call, leftA, leftB []int) []link {
	if len(leftA) == 0 || len(leftB) == 0 {
		return nil
	}
	if len(leftA)*len(leftB) <= maxLikest {
		return likest(len(leftA), len(leftB), func(i, j int) int {
			x, y := &a[leftA[i]], &b[leftB[j]]
			return btoi(x.hash == y.hash) * (64 + bits.OnesCount64(x.arguments.sketch&y.arguments.sketch))
		})
	}
	subjects := func(calls []call, left []int) []uint64 {
		all := make([]uint64, len(left))
		for i, at := range left {
			all[i] = calls[at].hash
		}
		return all
	}
	return common(subjects(a, leftA), subjects(b, leftB))
}

// joinConcurrent pairs a call whose arguments changed, and which was also sent in
// another order among others that ran at the same time.
func joinConcurrent(a, b []call, partner []int32, taken []bool) {
	const near = 16
	around := 0
	for i := range a {
		if partner[i] >= 0 {
			around = int(partner[i])
			continue
		}
		for j := max(around-near, 0); a[i].concurrent && j < min(around+near, len(b)); j++ {
			if !taken[j] && b[j].concurrent && b[j].hash == a[i].hash {
				partner[i], taken[j] = int32(j), true
				break
			}
		}
	}
}

// rowsOf lays the pairs out in the order of both sides, as far as they agree.
func rowsOf(a, b []call, partner []int32) []pair {
	var links []link
	taken := make([]bool, len(b))
	for i, j := range partner {
		if j >= 0 {
			links, taken[j] = append(links, link{int32(i), j}), true
		}
	}
	pairs := make([]pair, 0, len(a)+len(b)-len(links))
	gaps(rising(links), len(a), len(b), func(fromA, toA, fromB, toB int, next link) {
		for i := fromA; i < toA; i++ {
			j := partner[i]
			pairs = append(pairs, pair{link: link{int32(i), j}, moved: j >= 0 && !a[i].concurrent && !b[j].concurrent})
		}
		for j := fromB; j < toB; j++ {
			if !taken[j] {
				pairs = append(pairs, pair{link: link{-1, int32(j)}})
			}
		}
		if next.a >= 0 {
			pairs = append(pairs, pair{link: next})
		}
	})
	return pairs
}
