package diff

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// markConcurrent finds the calls that overlapped another. One that was never
// answered overlaps only the next, or else no later order would count.
func markConcurrent(calls []call) {
	var busyUntil int64 // an offset in the file
	for i := range calls {
		c := &calls[i]
		if i > 0 {
			earlier := &calls[i-1]
			c.concurrent = c.asked.offset <= busyUntil || earlier.outcome == part{}
			earlier.concurrent = earlier.concurrent || c.concurrent
		}
		busyUntil = max(busyUntil, c.outcome.offset)
	}
}

// joinConcurrent pairs calls whose arguments changed, and which ran at the same
// time as others, so that their places say little. The most alike go first.
func joinConcurrent(sideA, sideB *side, partner []int32, taken []bool) {
	a, b := sideA.calls, sideB.calls
	const near, maxOffers = 8, 100_000
	left := map[uint64][]int{}
	// alone counts the calls before each that ran by themselves.
	alone := make([]int32, len(b)+1)
	for j := range b {
		if alone[j+1] = alone[j] + int32(btoi(!b[j].concurrent)); !taken[j] {
			left[b[j].hash] = append(left[b[j].hash], j)
		}
	}
	type offer struct{ i, j, likeness, distance int32 }
	var offers []offer
	around, passed := 0, map[uint64]int{} // the last partner, and by subject the calls without one since
	for i := range a {
		if partner[i] >= 0 {
			if around = int(partner[i]); len(passed) > 0 {
				passed = map[uint64]int{}
			}
			continue
		}
		others := left[a[i].hash]
		at, _ := slices.BinarySearch(others, around)
		at = min(at+passed[a[i].hash], len(others))
		passed[a[i].hash]++
		for _, j := range others[max(at-near, 0):min(at+near, len(others))] {
			if (a[i].concurrent || b[j].concurrent) && alone[max(j, around)]-alone[min(j, around)] <= near && len(offers) < maxOffers {
				offers = append(offers, offer{int32(i), int32(j), int32(likeness(sideA, sideB, i, j)), int32(max(j-around, around-j))})
			}
		}
	}
	slices.SortStableFunc(offers, func(x, y offer) int { return int(cmp.Or(y.likeness-x.likeness, x.distance-y.distance)) })
	for _, o := range offers {
		if partner[o.i] < 0 && !taken[o.j] {
			partner[o.i], taken[o.j] = o.j, true
		}
	}
}

// swapConcurrent pairs equal calls that ran at the same time by their outcomes,
// since which of them got which answer is a matter of timing.
func (c *Comparison) swapConcurrent() {
	groups := map[uint64][]int32{}
	for row, p := range c.pairs {
		if p.a < 0 || p.b < 0 {
			continue
		}
		a, b := &c.before.calls[p.a], &c.after.calls[p.b]
		if (a.concurrent || b.concurrent) && (a.rawOutcome != b.rawOutcome || a.status != b.status) && a.identity() == b.identity() {
			groups[a.identity()] = append(groups[a.identity()], int32(row))
		}
	}
	status := func(_ *side, one *call) uint64 { return xxhash.Sum64String(string(one.status)) }
	for _, rows := range groups {
		// The status alone serves where the outcomes are missing.
		for _, key := range [...]func(*side, *call) uint64{(*side).outcomeHash, status} {
			if len(rows) > 1 {
				rows = c.swapBy(rows, key)
			}
		}
	}
}

// swapBy deals the later calls of some rows out again, each to an earlier one
// with its key, and returns the rows that got none such.
func (c *Comparison) swapBy(rows []int32, key func(*side, *call) uint64) []int32 {
	offered, given := map[uint64][]int32{}, map[int32]bool{}
	var calls []int32
	for _, row := range rows {
		b := c.pairs[row].b
		k := key(c.after, &c.after.calls[b])
		calls, offered[k] = append(calls, b), append(offered[k], b)
	}
	rows = slices.DeleteFunc(rows, func(row int32) bool {
		k := key(c.before, &c.before.calls[c.pairs[row].a])
		same := offered[k]
		if len(same) > 0 {
			c.pairs[row].b, given[same[0]], offered[k] = same[0], true, same[1:]
		}
		return len(same) > 0
	})
	for i, b := range slices.DeleteFunc(calls, func(b int32) bool { return given[b] }) {
		c.pairs[rows[i]].b = b
	}
	return rows
}
