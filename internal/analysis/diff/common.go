package diff

import (
	"slices"
	"sort"
)

// A link joins an index in one sequence to an index in another.
type link struct{ a, b int32 }

// common returns a long common subsequence, in time close to linear. Swapping
// the arguments gives the same links, swapped.
func common(a, b []uint64) []link {
	if slices.Compare(a, b) <= 0 {
		return commonFrom(a, b, 0)
	}
	links := commonFrom(b, a, 0)
	for i, l := range links {
		links[i] = link{l.b, l.a}
	}
	return links
}

// maxRounds bounds how often what is left between links is looked at again.
const maxRounds = 6

func commonFrom(a, b []uint64, round int) []link {
	head, tail := sharedEnds(len(a), len(b), func(i, j int) bool { return a[i] == b[j] })
	links := make([]link, 0, head+tail)
	for i := range int32(head) {
		links = append(links, link{i, i})
	}
	inA, inB := a[head:len(a)-tail], b[head:len(b)-tail]
	if len(inA) > 0 && len(inB) > 0 && round < maxRounds {
		anchors, final := anchorsOf(inA, inB)
		var from link
		for i := 0; len(anchors) > 0 && i <= len(anchors); i++ {
			to := link{int32(len(inA)), int32(len(inB))}
			if i < len(anchors) {
				to = anchors[i]
			}
			if !final && from.a < to.a && from.b < to.b {
				for _, l := range commonFrom(inA[from.a:to.a], inB[from.b:to.b], round+1) {
					links = append(links, link{int32(head) + from.a + l.a, int32(head) + from.b + l.b})
				}
			}
			if from = (link{to.a + 1, to.b + 1}); i < len(anchors) {
				links = append(links, link{int32(head) + to.a, int32(head) + to.b})
			}
		}
	}
	for i := tail; i > 0; i-- {
		links = append(links, link{int32(len(a) - i), int32(len(b) - i)})
	}
	return links
}

// sharedEnds returns how many items are the same at the start, and of the rest at the end.
func sharedEnds(n, m int, same func(i, j int) bool) (head, tail int) {
	for head < min(n, m) && same(head, head) {
		head++
	}
	for tail < min(n, m)-head && same(n-1-tail, m-1-tail) {
		tail++
	}
	return head, tail
}

// anchorsOf returns links that can be trusted, to cut two sequences at. In long
// ones those are the items that occur once in each. final means that nothing between them matches.
func anchorsOf(a, b []uint64) (links []link, final bool) {
	const short = 200
	// A count stops at 2. The last place that a token has in b also serves as its id.
	type tally struct {
		atB      int32
		inA, inB uint8
	}
	tallies := make(map[uint64]tally, len(b))
	for j, token := range b {
		tallies[token] = tally{atB: int32(j), inB: min(tallies[token].inB+1, 2)}
	}
	shared := 0
	for _, token := range a {
		if t, isShared := tallies[token]; isShared {
			t.inA = min(t.inA+1, 2)
			tallies[token], shared = t, shared+1
		}
	}
	var unique []link
	for i, token := range a {
		if t := tallies[token]; t.inA == 1 && t.inB == 1 {
			unique = append(unique, link{int32(i), t.atB})
		}
	}
	// A few unique items among many repeats may have moved, and must not decide the order.
	if shared > short && len(unique) > shared/4 {
		return rising(unique), false
	}
	// What only one side has can never be linked, and would use up the search's budget.
	var ids, places [2][]int32
	for side, tokens := range [][]uint64{a, b} {
		for i, token := range tokens {
			if t := tallies[token]; t.inA > 0 {
				ids[side], places[side] = append(ids[side], t.atB), append(places[side], int32(i))
			}
		}
	}
	links = fewestEdits(ids[0], ids[1])
	for i, l := range links {
		links[i] = link{places[0][l.a], places[1][l.b]}
	}
	return links, true
}

// rising returns the most links, of some that are sorted by a, whose b rises too.
func rising(links []link) []link {
	var ends []int // of the best run of each length
	before := make([]int, len(links))
	for i, l := range links {
		n := len(ends)
		if n > 0 && links[ends[n-1]].b > l.b {
			n = sort.Search(n, func(k int) bool { return links[ends[k]].b > l.b })
		}
		if before[i] = -1; n > 0 {
			before[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, 0)
		}
		ends[n] = i
	}
	run := make([]link, len(ends))
	for n, i := len(ends)-1, 0; n >= 0; n, i = n-1, before[i] {
		if n == len(ends)-1 {
			i = ends[n]
		}
		run[n] = links[i]
	}
	return run
}

// gaps calls each with every stretch that lies between links, before the link
// that ends it. The last stretch has the link {-1, -1}.
func gaps(links []link, n, m int, each func(fromA, toA, fromB, toB int, next link)) {
	a, b := 0, 0
	for _, l := range links {
		each(a, int(l.a), b, int(l.b), l)
		a, b = int(l.a)+1, int(l.b)+1
	}
	each(a, n, b, m, link{-1, -1})
}

// likest links items of two short sequences in order, so that the sum of their
// likeness is greatest. Items whose likeness is 0 are never linked.
func likest(n, m int, likeness func(i, j int) int) []link {
	best := make([]int, (n+1)*(m+1))
	at := func(i, j int) *int { return &best[i*(m+1)+j] }
	for i := n - 1; i >= 0; i-- {
		for j := m - 1; j >= 0; j-- {
			*at(i, j) = max(*at(i+1, j), *at(i, j+1), *at(i+1, j+1)+likeness(i, j))
		}
	}
	var links []link
	for i, j := 0, 0; i < n && j < m; {
		switch like := likeness(i, j); {
		case like > 0 && *at(i, j) == *at(i+1, j+1)+like:
			links, i, j = append(links, link{int32(i), int32(j)}), i+1, j+1
		case *at(i+1, j) >= *at(i, j+1):
			i++
		default:
			j++
		}
	}
	return links
}

// maxLikest is the largest product of two lengths that likest is used on.
const maxLikest = 10_000
