package session

import "sightglass/internal/protocol/mcp"

// RetryWindow is how many calls Call.Retry looks back over.
const RetryWindow = 4096

// recent holds the signs of the latest calls that can be retried.
type recent struct {
	ring   []uint64
	oldest int
	counts map[uint64]int32
}

// repeats takes a new call, and reports whether it is a retry.
func (r *recent) repeats(c *Call) bool {
	if c.Sign == 0 || c.Obscured || !mcp.IsWork(c.Method) {
		return false
	}
	if r.counts == nil {
		r.counts = map[uint64]int32{}
	}
	r.counts[c.Sign]++
	repeated := r.counts[c.Sign] > 1
	if len(r.ring) < RetryWindow {
		r.ring = append(r.ring, c.Sign)
		return repeated
	}
	gone := r.ring[r.oldest]
	if r.counts[gone]--; r.counts[gone] == 0 {
		delete(r.counts, gone)
	}
	r.ring[r.oldest], r.oldest = c.Sign, (r.oldest+1)%RetryWindow
	return repeated
}
