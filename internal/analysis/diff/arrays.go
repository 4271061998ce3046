package diff

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// A rawValue is the JSON of an element. It takes a fifth of the room of a gjson.Result, and a list can have millions.
type rawValue string

func (r rawValue) parsed() gjson.Result { return gjson.Parse(string(r)) }

type element struct {
	index int
	value rawValue
	digest
}

func valuesOf(values []rawValue, array gjson.Result) []rawValue {
	array.ForEach(func(_, value gjson.Result) bool {
		values = append(values, rawValue(value.Raw))
		return true
	})
	return values
}

func (c *comparer) elementsOf(at path, values []rawValue, first int) ([]element, []uint64) {
	elements, tokens := make([]element, len(values)), make([]uint64, len(values))
	for i, v := range values {
		elements[i] = element{first + i, v, c.digest(at.element(first+i), v.parsed())}
		tokens[i] = elements[i].hash
	}
	return elements, tokens
}

// elements takes "" for one that is missing.
func (c *comparer) elements(at path, a, b rawValue) { c.compare(at, a.parsed(), b.parsed()) }

func (c *comparer) arrays(at path, a, b gjson.Result) {
	inA, inB := valuesOf(make([]rawValue, 0, 4), a), valuesOf(make([]rawValue, 0, 4), b)
	if c.Mode == Structural && (len(inA) != 1 || len(inB) != 1) {
		c.shapes(at, inA, inB)
		return
	}
	// The shared ends are compared too, for what is redacted in them.
	head, tail := sharedEnds(len(inA), len(inB), func(i, j int) bool { return inA[i] == inB[j] })
	for i := range head {
		c.elements(at.element(i), inA[i], inB[i])
	}
	if restA, restB := inA[head:len(inA)-tail], inB[head:len(inB)-tail]; len(restA) == 1 && len(restB) == 1 {
		c.elements(at.element(head), restA[0], restB[0])
	} else {
		c.sequences(at, restA, restB, head)
	}
	for i := tail; i > 0; i-- {
		c.elements(at.element(len(inB)-i), inA[len(inA)-i], inB[len(inB)-i])
	}
}

// sequences finds the elements that were inserted, removed, moved or changed.
func (c *comparer) sequences(at path, a, b []rawValue, first int) {
	inA, tokensA := c.elementsOf(at, a, first)
	inB, tokensB := c.elementsOf(at, b, first)
	links := common(tokensA, tokensB)
	// Lists of one length are compared place by place, unless a shift explains more.
	if len(a) == len(b) && samePlaces(tokensA, tokensB) >= len(links) {
		for i := range a {
			c.elements(at.element(first+i), a[i], b[i])
		}
		return
	}
	loose := map[uint64][]int{}
	gaps(links, len(a), len(b), func(fromA, toA, _, _ int, _ link) {
		for i := fromA; i < toA; i++ {
			loose[tokensA[i]] = append(loose[tokensA[i]], i)
		}
	})
	const moved = -1
	gaps(links, len(a), len(b), func(_, _, fromB, toB int, _ link) {
		for j := fromB; j < toB; j++ {
			if same := loose[tokensB[j]]; len(same) > 0 {
				c.mark(at.element(first+j), text("position "+strconv.Itoa(first+same[0])), text("position "+strconv.Itoa(first+j)))
				c.elements(at.element(first+j), a[same[0]], b[j])
				inA[same[0]].index, inB[j].index, loose[tokensB[j]] = moved, moved, same[1:]
			}
		}
	})
	hasMoved := func(e element) bool { return e.index == moved }
	gaps(links, len(a), len(b), func(fromA, toA, fromB, toB int, next link) {
		c.unmatched(at, slices.DeleteFunc(inA[fromA:toA], hasMoved), slices.DeleteFunc(inB[fromB:toB], hasMoved))
		if next.a >= 0 {
			c.elements(at.element(first+int(next.b)), a[next.a], b[next.b])
		}
	})
}

func samePlaces(a, b []uint64) (n int) {
	for i := range a {
		n += btoi(a[i] == b[i])
	}
	return n
}

// unmatched takes elements that stand in each other's place as changed, the most alike first.
func (c *comparer) unmatched(at path, a, b []element) {
	var links []link
	if len(a) > 0 && len(b) > 0 && len(a)*len(b) <= maxLikest {
		links = likest(len(a), len(b), func(i, j int) int { return 1 + bits.OnesCount64(a[i].sketch&b[j].sketch) })
	} else {
		for i := range int32(min(len(a), len(b))) {
			links = append(links, link{i, i})
		}
	}
	gaps(links, len(a), len(b), func(fromA, toA, fromB, toB int, next link) {
		for _, e := range a[fromA:toA] {
			c.elements(at.element(e.index), e.value, "")
		}
		for _, e := range b[fromB:toB] {
			c.elements(at.element(e.index), "", e.value)
		}
		if next.a >= 0 {
			c.elements(at.element(b[next.b].index), a[next.a].value, b[next.b].value)
		}
	})
}

// shapes compares lists as the sets of the shapes in them. A shape that one
// lacks is set against its nearest. An empty list shows no shape.
func (c *comparer) shapes(at path, a, b []rawValue) {
	if len(a) == 0 || len(b) == 0 {
		return
	}
	byHash := func(x, y element) int { return cmp.Compare(x.hash, y.hash) }
	distinct := func(values []rawValue) []element {
		all, _ := c.elementsOf(at, values, 0)
		slices.SortStableFunc(all, byHash)
		return slices.CompactFunc(all, func(x, y element) bool { return x.hash == y.hash })
	}
	nearest := func(e element, among []element) int {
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
		c.elements(at.element(e.index), inA[nearest(e, inA)].value, e.value)
	}
	for i, e := range inA {
		if other := inB[nearest(e, inB)]; nearest(other, inA) != i {
			c.elements(at.element(other.index), e.value, other.value)
		}
	}
}
