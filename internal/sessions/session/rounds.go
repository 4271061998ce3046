package session

import (
	"hash/maphash"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// A round is a server's request for input, which the client answers by making
// the call again under a new id.
type round struct {
	sign  uint64
	since time.Time
}

var seed = maphash.MakeSeed()

// signature is equal for two requests with the same method, name and arguments.
func signature(method, name string, args params) uint64 {
	return maphash.Comparable(seed, [3]uint64{maphash.String(seed, method), maphash.String(seed, name), hashValue(args.arguments, 0)})
}

// hashValue ignores key order, spacing and escapes. No arguments equal empty ones.
func hashValue(v gjson.Result, depth int) uint64 {
	const deepest = 16 // each level reads the text below it again
	var sum uint64
	switch {
	case v.Type == gjson.String:
		return maphash.String(seed, v.Str) + 1
	case v.Type != gjson.JSON && v.Exists() || depth == deepest:
		return maphash.String(seed, v.Raw)
	case v.IsArray():
		sum = 1
		for element := range v.Values() {
			sum = maphash.Comparable(seed, [2]uint64{sum, hashValue(element, depth+1)})
		}
	case v.IsObject():
		for name, member := range v.All() {
			sum += maphash.Comparable(seed, [2]uint64{maphash.String(seed, name.Str), hashValue(member, depth+1)})
		}
	}
	return sum
}

// mark is what links two rounds: the state if there is one, and else the call's
// signature and the keys of the input.
func mark(sign uint64, state, inputs gjson.Result) uint64 {
	if state.Exists() {
		return maphash.String(seed, state.String())
	}
	for name := range inputs.Keys() {
		sign += maphash.String(seed, name.Str)
	}
	return sign
}

func (p *Pairer) awaitInput(c *Call, sign uint64, r result, at time.Time) {
	c.round = &round{sign: sign, since: at}
	m := mark(sign, r.state, r.requests)
	p.waiting[m] = append(p.waiting[m], c)
}

// nextRound returns the call that a request continues, or nil if it is a new
// one or could continue several.
func (p *Pairer) nextRound(sign uint64, args params, at time.Time) *Call {
	if !args.state.Exists() && !args.responses.Exists() {
		return nil
	}
	m := mark(sign, args.state, args.responses)
	candidates, found := p.waiting[m], 0
	if len(candidates) == 0 {
		return nil
	}
	if len(candidates) > 1 {
		same := func(c *Call) bool { return c.round.sign == sign }
		if found = slices.IndexFunc(candidates, same); found < 0 || slices.ContainsFunc(candidates[found+1:], same) {
			return nil
		}
	}
	c := candidates[found]
	if p.waiting[m] = slices.Delete(candidates, found, found+1); len(p.waiting[m]) == 0 {
		delete(p.waiting, m)
	}
	c.Wait += max(at.Sub(c.round.since), 0)
	c.Rounds++
	c.round = nil
	return c
}
