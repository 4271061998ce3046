package diff

import (
	"slices"
)

// fewestEdits is Myers's search for a longest common subsequence. Whenever it has
// spent its budget of edits, it keeps the path that got furthest and starts again
// from there, so its time is linear however much differs.
func fewestEdits(a, b []int32) []link {
	budget := min(max(20_000_000/(len(a)+len(b)+1), 64), 1024)
	var links []link
	var reach []int32 // for each number of edits d and each of its d+1 diagonals, how far into a; -1 if off the grid
	for fromA, fromB := 0, 0; fromA < len(a) && fromB < len(b); {
		a, b := a[fromA:], b[fromB:]
		row := func(d int) []int32 { return reach[d*(d+1)/2:] }
		// enter returns where the path with d edits, k of them removals, stands after its last edit.
		enter := func(d, k int) (x, earlierK int) {
			if d == 0 {
				return 0, 0
			}
			x, above := -1, row(d-1)
			if k < d && above[k] >= 0 && int(above[k])-2*k+d <= len(b) {
				x, earlierK = int(above[k]), k
			}
			if k > 0 && above[k-1] >= 0 && int(above[k-1]) < len(a) && int(above[k-1]) >= x {
				x, earlierK = int(above[k-1])+1, k-1
			}
			return x, earlierK
		}
		reach = reach[:0]
		var best struct{ d, k, x, y int }
		for d := 0; d <= budget && best.x+best.y < len(a)+len(b); d++ {
			for k := range d + 1 {
				x, _ := enter(d, k)
				y := x - 2*k + d
				for x >= 0 && x < len(a) && y < len(b) && a[x] == b[y] {
					x, y = x+1, y+1
				}
				if reach = append(reach, int32(x)); x >= 0 && x+y > best.x+best.y {
					best.d, best.k, best.x, best.y = d, k, x, y
				}
			}
		}
		first := len(links)
		for d, k := best.d, best.k; d >= 0; d-- {
			start, earlierK := enter(d, k)
			for x := int(row(d)[k]) - 1; x >= start; x-- {
				links = append(links, link{int32(fromA + x), int32(fromB + x - 2*k + d)})
			}
			k = earlierK
		}
		slices.Reverse(links[first:])
		fromA, fromB = fromA+best.x, fromB+best.y
	}
	return links
}
