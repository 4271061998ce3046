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
	// ignored and notCompared say whether some field was.
	ignored, notCompared bool
}

// align pairs calls by what they are, never by id. Swapping the sides gives the
// same pairs, swapped.
func align(before, after *side) []pair {
	order := func(x, y call) int {
		return cmp.Or(cmp.Compare(x.identity(), y.identity()), cmp.Compare(x.rawOutcome, y.rawOutcome))
	}
	if slices.CompareFunc(before.calls, after.calls, order) <= 0 {
		return bestRows(before, after)
	}
	pairs := bestRows(after, before)
	for i, p := range pairs {
		pairs[i].link = link{p.b, p.a}
	}
	// In each run of calls without a partner, the removed come first again.
	for start, end := 0, 0; start < len(pairs); start = end + 1 {
		for end = start; end < len(pairs) && min(pairs[end].a, pairs[end].b) < 0; {
			end++
		}
		slices.SortStableFunc(pairs[start:end], func(x, y pair) int { return btoi(x.a < 0) - btoi(y.a < 0) })
	}
	return pairs
}

// bestRows tries the readings that can be right, and keeps the one with the fewest differences.
func bestRows(sideA, sideB *side) []pair {
	a, b := sideA.calls, sideB.calls
	idsA, idsB := tokensBy(a, (*call).identity), tokensBy(b, (*call).identity)
	links := common(idsA, idsB)
	if len(links) == 0 || len(links) == len(a) && len(a) == len(b) {
		return rowsOf(a, b, partners(sideA, sideB, links))
	}
	if told := byOutcome(sideA, sideB, idsA, idsB); len(told) >= len(links) {
		links = told
	}
	rows := rowsOf(a, b, partners(sideA, sideB, links))
	// The same arguments in another place may be chance, with the calls changed where they stand.
	if differences := cost(a, b, rows); differences > max(len(a), len(b))-len(links) {
		subject := func(c *call) uint64 { return c.hash }
		if other := rowsOf(a, b, partners(sideA, sideB, common(tokensBy(a, subject), tokensBy(b, subject)))); cost(a, b, other) < differences {
			return other
		}
	}
	return rows
}

func tokensBy(calls []call, token func(*call) uint64) []uint64 {
	all := make([]uint64, len(calls))
	for i := range calls {
		all[i] = token(&calls[i])
	}
	return all
}

// cost counts the rows that differ, whatever their outcomes.
func cost(a, b []call, rows []pair) (n int) {
	for _, p := range rows {
		n += btoi(p.a < 0 || p.b < 0 || p.moved || a[p.a].identity() != b[p.b].identity())
	}
	return n
}

// byOutcome links equal calls, and where one side makes a call more often, tells
// by the outcomes which are the extra ones. It returns nil if there is no such call.
func byOutcome(a, b *side, idsA, idsB []uint64) []link {
	counts := map[uint64][2]int32{}
	for side, ids := range [][]uint64{idsA, idsB} {
		for _, id := range ids {
			n := counts[id]
			n[side]++
			counts[id] = n
		}
	}
	uneven := false
	token := func(s *side) func(*call) uint64 {
		return func(c *call) uint64 {
			if n := counts[c.identity()]; n[0] != n[1] && min(n[0], n[1]) > 0 {
				uneven = true
				return mix(c.identity(), s.outcomeHash(c))
			}
			return c.identity()
		}
	}
	tokensA, tokensB := tokensBy(a.calls, token(a)), tokensBy(b.calls, token(b))
	if !uneven {
		return nil
	}
	var links []link
	gaps(common(tokensA, tokensB), len(idsA), len(idsB), func(fromA, toA, fromB, toB int, next link) {
		for _, l := range common(idsA[fromA:toA], idsB[fromB:toB]) {
			links = append(links, link{int32(fromA) + l.a, int32(fromB) + l.b})
		}
		if next.a >= 0 {
			links = append(links, next)
		}
	})
	return links
}

// partners completes links that are in order. It returns, for each call of a,
// the index of its call in b, or -1.
func partners(sideA, sideB *side, links []link) []int32 {
	a, b := sideA.calls, sideB.calls
	partner, taken := slices.Repeat([]int32{-1}, len(a)), make([]bool, len(b))
	join := func(i, j int) { partner[i], taken[j] = int32(j), true }
	for _, l := range links {
		join(int(l.a), int(l.b))
	}

	// The same call somewhere else has moved.
	first, next := map[uint64]int32{}, make([]int32, len(b)) // chains of equal calls, counted from 1
	for j := len(b) - 1; j >= 0 && len(links) > 0; j-- {
		if id := b[j].identity(); !taken[j] {
			next[j], first[id] = first[id], int32(j+1)
		}
	}
	for i := range a {
		if id := a[i].identity(); partner[i] < 0 && first[id] > 0 {
			j := first[id] - 1
			join(i, int(j))
			first[id] = next[j]
		}
	}

	// What is left in the same place, of the same tool, is a call whose arguments changed.
	joinInPlace := func(concurrentToo bool) {
		gaps(links, len(a), len(b), func(fromA, toA, fromB, toB int, _ link) {
			var leftA, leftB []int
			for i := fromA; i < toA; i++ {
				if partner[i] < 0 {
					leftA = append(leftA, i)
				}
			}
			for j := fromB; j < toB; j++ {
				if !taken[j] {
					leftB = append(leftB, j)
				}
			}
			for _, l := range alike(sideA, sideB, leftA, leftB) {
				if i, j := leftA[l.a], leftB[l.b]; concurrentToo || !a[i].concurrent && !b[j].concurrent {
					join(i, j)
				}
			}
		})
	}
	joinInPlace(false)
	if isConcurrent := func(c call) bool { return c.concurrent }; slices.ContainsFunc(a, isConcurrent) || slices.ContainsFunc(b, isConcurrent) {
		joinConcurrent(sideA, sideB, partner, taken)
		joinInPlace(true)
	}
	return partner
}

// likeness scores two calls of one tool. A shared argument outweighs a shared outcome.
func likeness(a, b *side, i, j int) int {
	x, y := &a.calls[i], &b.calls[j]
	return 2*bits.OnesCount64(x.arguments.sketch&y.arguments.sketch) + 3*btoi(a.outcomeHash(x) == b.outcomeHash(y))
}

// alike links, in order, some calls of each side that are of the same tool.
func alike(sideA, sideB *side, leftA, leftB []int) []link {
	a, b := sideA.calls, sideB.calls
	if len(leftA) == 0 || len(leftB) == 0 {
		return nil
	}
	if pairs := len(leftA) * len(leftB); pairs > 1 && pairs <= maxLikest {
		return likest(len(leftA), len(leftB), func(i, j int) int {
			if a[leftA[i]].hash != b[leftB[j]].hash {
				return 0
			}
			const sameTool = 256 // more than any likeness
			return sameTool + likeness(sideA, sideB, leftA[i], leftB[j])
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

// rowsOf lays the pairs out in the order of both sides, as far as they agree.
func rowsOf(a, b []call, partner []int32) []pair {
	links, taken := make([]link, 0, min(len(a), len(b))), make([]bool, len(b))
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
