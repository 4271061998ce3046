package diff

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// A list is the elements of a JSON array, or a run of them. It holds only where each lies, since there can be millions.
type list struct {
	json  string
	spans [][2]int32
	first int // the index in the array of the run's first element
}

func listOf(array gjson.Result) list {
	l := list{json: array.Raw}
	for value := range array.Values() {
		from := int32(value.Index - array.Index)
		l.spans = append(l.spans, [2]int32{from, from + int32(len(value.Raw))})
	}
	return l
}

func (l list) len() int                 { return len(l.spans) }
func (l list) raw(i int) string         { return l.json[l.spans[i][0]:l.spans[i][1]] }
func (l list) value(i int) gjson.Result { return gjson.Parse(l.raw(i)) }
func (l list) run(from, to int) list    { return list{l.json, l.spans[from:to], l.first + from} }

func (c *comparer) digestAt(at path, l list, i int) digest {
	return c.digest(at.element(l.first+i), l.value(i))
}

// elements compares one of each list, and reports it at its place in the second.
func (c *comparer) elements(at path, a list, i int, b list, j int) {
	c.compare(at.element(b.first+j), a.value(i), b.value(j))
}

func (c *comparer) arrays(at path, arrayA, arrayB gjson.Result) {
	a, b := listOf(arrayA), listOf(arrayB)
	if c.Mode == Structural && (a.len() != 1 || b.len() != 1) {
		c.shapes(at, a, b)
		return
	}
	// The shared ends are compared too, for what is redacted in them.
	head, tail := sharedEnds(a.len(), b.len(), func(i, j int) bool { return a.raw(i) == b.raw(j) })
	for i := range head {
		c.elements(at, a, i, b, i)
	}
	if restA, restB := a.run(head, a.len()-tail), b.run(head, b.len()-tail); restA.len() == 1 && restB.len() == 1 {
		c.elements(at, restA, 0, restB, 0)
	} else {
		c.sequences(at, restA, restB)
	}
	for i := tail; i > 0; i-- {
		c.elements(at, a, a.len()-i, b, b.len()-i)
	}
}

func (c *comparer) tokens(at path, l list) []uint64 {
	tokens := make([]uint64, l.len())
	for i := range tokens {
		tokens[i] = c.digestAt(at, l, i).hash
	}
	return tokens
}

// sequences finds the elements that were inserted, removed, moved or changed.
func (c *comparer) sequences(at path, a, b list) {
	tokensA, tokensB := c.tokens(at, a), c.tokens(at, b)
	links := common(tokensA, tokensB)
	// Lists of one length are compared place by place, unless a shift explains more.
	if a.len() == b.len() && samePlaces(tokensA, tokensB) >= len(links) {
		for i := range a.len() {
			c.elements(at, a, i, b, i)
		}
		return
	}
	movedA, movedB := make([]bool, a.len()), make([]bool, b.len())
	moves(links, tokensA, tokensB, func(i, j int) {
		c.mark(at.element(b.first+j), text("position "+strconv.Itoa(a.first+i)), text("position "+strconv.Itoa(b.first+j)))
		c.elements(at, a, i, b, j)
		movedA[i], movedB[j] = true, true
	})
	gaps(links, a.len(), b.len(), func(fromA, toA, fromB, toB int, next link) {
		c.unmatched(at, a, unmarked(movedA, fromA, toA), b, unmarked(movedB, fromB, toB))
		if next.a >= 0 {
			c.elements(at, a, int(next.a), b, int(next.b))
		}
	})
}

// moves pairs, in order, the equal tokens that no link joins.
func moves(links []link, a, b []uint64, each func(i, j int)) {
	loose := make([]int32, 0, len(a)-len(links))
	gaps(links, len(a), len(b), func(fromA, toA, _, _ int, _ link) {
		for i := fromA; i < toA; i++ {
			loose = append(loose, int32(i))
		}
	})
	slices.SortFunc(loose, func(i, j int32) int { return cmp.Or(cmp.Compare(a[i], a[j]), cmp.Compare(i, j)) })
	paired := make([]int32, len(loose)) // of each token, counted at the first place that it has in loose
	gaps(links, len(a), len(b), func(_, _, fromB, toB int, _ link) {
		for j := fromB; j < toB; j++ {
			first, found := slices.BinarySearchFunc(loose, b[j], func(i int32, token uint64) int { return cmp.Compare(a[i], token) })
			if !found {
				continue
			}
			if next := first + int(paired[first]); next < len(loose) && a[loose[next]] == b[j] {
				paired[first]++
				each(int(loose[next]), j)
			}
		}
	})
}

func unmarked(marks []bool, from, to int) (indexes []int32) {
	for i := from; i < to; i++ {
		if !marks[i] {
			indexes = append(indexes, int32(i))
		}
	}
	return indexes
}

func samePlaces(a, b []uint64) (n int) {
	for i := range a {
		n += btoi(a[i] == b[i])
	}
	return n
}

// unmatched takes elements that stand in each other's place as changed, the most alike first.
func (c *comparer) unmatched(at path, a list, inA []int32, b list, inB []int32) {
	var links []link
	if pairs := len(inA) * len(inB); pairs > 1 && pairs <= maxLikest {
		sketches := func(l list, indexes []int32) (all []uint64) {
			for _, i := range indexes {
				all = append(all, c.digestAt(at, l, int(i)).sketch)
			}
			return all
		}
		ofA, ofB := sketches(a, inA), sketches(b, inB)
		links = likest(len(inA), len(inB), func(i, j int) int { return 1 + bits.OnesCount64(ofA[i]&ofB[j]) })
	} else {
		for i := range int32(min(len(inA), len(inB))) {
			links = append(links, link{i, i})
		}
	}
	gaps(links, len(inA), len(inB), func(fromA, toA, fromB, toB int, next link) {
		for _, i := range inA[fromA:toA] {
			c.compare(at.element(a.first+int(i)), a.value(int(i)), gjson.Result{})
		}
		for _, j := range inB[fromB:toB] {
			c.compare(at.element(b.first+int(j)), gjson.Result{}, b.value(int(j)))
		}
		if next.a >= 0 {
			c.elements(at, a, int(inA[next.a]), b, int(inB[next.b]))
		}
	})
}

// A specimen is the first element of a list that has some shape.
type specimen struct {
	index int
	digest
}

// shapes compares lists as the sets of the shapes in them. A shape that one
// lacks is set against its nearest. An empty list shows no shape.
func (c *comparer) shapes(at path, a, b list) {
	if a.len() == 0 || b.len() == 0 {
		return
	}
	byHash := func(x, y specimen) int { return cmp.Compare(x.hash, y.hash) }
	distinct := func(l list) (all []specimen) {
		seen := map[uint64]bool{}
		for i := range l.len() {
			if d := c.digestAt(at, l, i); !seen[d.hash] {
				all, seen[d.hash] = append(all, specimen{i, d}), true
			}
		}
		slices.SortFunc(all, byHash)
		return all
	}
	nearest := func(e specimen, among []specimen) int {
		best, found := slices.BinarySearchFunc(among, e, byHash)
		if found {
			return best
		}
		const looks = 100
		best = 0
		for i, other := range among[:min(len(among), looks)] {
			if bits.OnesCount64(other.sketch^e.sketch) < bits.OnesCount64(among[best].sketch^e.sketch) {
				best = i
			}
		}
		return best
	}
	inA, inB := distinct(a), distinct(b)
	for _, e := range inB {
		c.elements(at, a, inA[nearest(e, inA)].index, b, e.index)
	}
	for i, e := range inA {
		if other := inB[nearest(e, inB)]; nearest(other, inA) != i {
			c.elements(at, a, e.index, b, other.index)
		}
	}
}
