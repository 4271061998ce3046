package session

import "sightglass/internal/protocol/mcp"

// RetryWindow is how many calls Call.Retry looks back over.
const RetryWindow = 4096

// recent holds the signs of the latest calls that can be retried. It is a hash table whose
// chains run back in time, so that an old call drops out without being deleted.
type recent struct {
	count  int // calls so far; they are numbered from 1
	ring   []recentCall
	newest []int // by bucket
}

type recentCall struct {
	sign    uint64
	earlier int // the call before it in its bucket
}

// repeats takes a new call, and reports whether it is a retry.
func (r *recent) repeats(c *Call) (repeated bool) {
	if c.Sign == 0 || c.Obscured || !mcp.IsWork(c.Method) {
		return false
	}
	if r.count == 0 {
		r.newest = make([]int, 1)
	} else if r.count == fewCalls {
		r.spread()
	}
	bucket := r.bucket(c.Sign)
	for n := *bucket; n > max(r.count-RetryWindow, 0) && !repeated; {
		call := r.ring[(n-1)%RetryWindow]
		n, repeated = call.earlier, call.sign == c.Sign
	}
	if len(r.ring) < RetryWindow {
		r.ring = append(r.ring, recentCall{})
	}
	r.ring[r.count%RetryWindow] = recentCall{c.Sign, *bucket}
	r.count++
	*bucket = r.count
	return repeated
}

// fewCalls share one bucket, so that a short session allocates no table.
const fewCalls = 64

func (r *recent) bucket(sign uint64) *int { return &r.newest[sign&uint64(len(r.newest)-1)] }

func (r *recent) spread() {
	r.newest = make([]int, RetryWindow)
	for i, call := range r.ring {
		bucket := r.bucket(call.sign)
		r.ring[i].earlier, *bucket = *bucket, i+1
	}
}
