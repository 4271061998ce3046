package session

import (
	"fmt"
	"testing"

	"sightglass/internal/formats/trace"
)

func TestOpenCallsAreBoundedAndTheNewestStillPair(t *testing.T) {
	t.Parallel()
	const calls = maxOpen + 10
	settled := map[Status]int{}
	p := NewPairer(Observer{Settled: func(c *Call) { settled[c.Status]++ }})
	for id := range calls {
		p.add(&prepared{Record: trace.Record{Type: trace.Message, From: trace.Client, Message: fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id)}})
	}
	if p.active.Len() > maxOpen || len(p.open) != p.active.Len() {
		t.Errorf("%d calls and %d requests are held", p.active.Len(), len(p.open))
	}
	p.add(&prepared{Record: trace.Record{Type: trace.Message, From: trace.Server, Message: fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{}}`, calls-maxOpen/2)}})
	if p.Finish(); settled[OK] != 1 || settled[Pending] != calls-1 || p.Unanswered != calls-1 {
		t.Errorf("settled %v, with %d unanswered", settled, p.Unanswered)
	}
}
