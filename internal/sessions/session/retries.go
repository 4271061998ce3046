package session

import "sightglass/internal/protocol/mcp"

// RetryWindow is how many calls Call.Retry looks back over.
const RetryWindow = 4096

const (
	// retryBuckets is a power of two. Most buckets are empty, so most calls are set against no other.
	retryBuckets = 4 * RetryWindow
	// fewCalls share one bucket, so that a short session allocates no table.
	fewCalls = 64
)

// recent holds the signs of the latest calls that can be retried. It is a hash table whose
// chains run back in time, so that an old call drops out without being deleted.
type recent struct {
	count int // calls so far; they are numbered from 1
	ring  []recentCall
	// newest has the low bits of a call's number, by bucket. A very old one may pass for
	// a recent call of another bucket, which only costs a comparison.
	newest []uint16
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
	switch r.count {
	case 0:
		r.newest = make([]uint16, 1)
	case fewCalls:
		r.spread()
	}
	bucket := r.bucket(c.Sign)
	newest := r.count - int(uint16(r.count)-*bucket)
	for n := newest; n > max(r.count-RetryWindow, 0) && !repeated; {
		call := r.ring[(n-1)%RetryWindow]
		n, repeated = call.earlier, call.sign == c.Sign
	}
	if len(r.ring) < RetryWindow {
		r.ring = append(r.ring, recentCall{})
	}
	r.ring[r.count%RetryWindow] = recentCall{c.Sign, newest}
	r.count++
	*bucket = uint16(r.count)
	return repeated
}

func (r *recent) bucket(sign uint64) *uint16 { return &r.newest[sign&uint64(len(r.newest)-1)] }

func (r *recent) spread() {
	r.newest = make([]uint16, retryBuckets)
	for i, call := range r.ring {
		bucket := r.bucket(call.sign)
		r.ring[i].earlier, *bucket = int(*bucket), uint16(i+1)
	}
}
