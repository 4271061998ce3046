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

// signature is equal for two requests with the same method, name and arguments.
func signature(method, name string, arguments uint64) uint64 {
	return mix(mix(maphash.String(seed, method), maphash.String(seed, name)), arguments)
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

func (p *Pairer) awaitInput(c *Call, sign uint64, s *Sighting) {
	c.round = &round{sign: sign, since: s.Record.Time}
	m := mark(sign, s.State, s.value(s.layout.result.requests))
	p.waiting[m] = append(p.waiting[m], c)
}

// nextRound returns the call that a request continues, or nil if it is a new
// one or could continue several.
func (p *Pairer) nextRound(sign uint64, s *Sighting) *Call {
	args := &s.layout.params
	if !args.state.Exists() && !args.responses.Exists() {
		return nil
	}
	m := mark(sign, s.State, s.value(args.responses))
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
	c.Wait += max(s.Record.Time.Sub(c.round.since), 0)
	c.Rounds++
	c.round = nil
	return c
}
