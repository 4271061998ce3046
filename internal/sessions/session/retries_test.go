package session

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/tracetest"
)

func toolCall(id int, arguments string) string {
	return fmt.Sprintf(`{"id":%d,"method":"tools/call","params":{"name":"rm","arguments":%s}}`, id, arguments)
}

func TestARetryRepeatsWholeArguments(t *testing.T) {
	b := tracetest.New("notes").Client(toolCall(1, `{"a":1,"b":2}`)).Client(toolCall(2, `{"b":2, "a":1}`)).Client(toolCall(3, `{"a":2}`))
	for id := range 2 {
		b.Client(fmt.Sprintf(`{"id":%d,"method":"ping"}`, 4+id))
		b.Record(trace.Record{Type: trace.Message, From: trace.Client, Payload: trace.Uncaptured, Message: toolCall(6+id, "{}")})
	}
	_, rows := readAll(t, b.End(0))
	for i, c := range rows {
		if c.Retry != (i == 1) || (c.Sign == 0) != (c.Payload != trace.Whole) {
			t.Errorf("row %d has the sign %d and retry %v", i, c.Sign, c.Retry)
		}
	}
}

func TestRetriesLookBackOverAWindow(t *testing.T) {
	var r recent
	repeats := func(sign uint64) bool { return r.repeats(&Call{Method: "tools/call", Sign: sign}) }
	for sign := range uint64(RetryWindow + 1) {
		repeats(sign + 1)
	}
	if !repeats(2) || repeats(1) || len(r.ring) > RetryWindow {
		t.Errorf("the window is not %d calls; it holds %d", RetryWindow, len(r.ring))
	}
}

func TestABlockedCallTakesOnlyTheProxysAnswer(t *testing.T) {
	b := tracetest.New("notes").Client(toolCall(1, "{}"))
	b.Record(trace.Record{Type: trace.Message, From: trace.Client, Blocked: true, Message: toolCall(1, "{}")})
	b.Record(trace.Record{Type: trace.Message, From: trace.Server, Injected: true, Message: `{"id":1,"result":{"isError":true}}`})
	s, rows := readAll(t, b.Server(`{"id":1,"result":{}}`).End(0))
	if len(rows) != 2 || rows[0].Status != OK || rows[1].Verdict() != "Blocked" || rows[1].Outcome != 1 || s.Blocked != 1 || s.Failed != 0 {
		t.Errorf("got %s, with %+v", describe(rows), s.Facts)
	}
}

func TestRetriesAreExactInALongSession(t *testing.T) {
	var r recent
	random, last := rand.New(rand.NewPCG(1, 2)), map[uint64]int{}
	for n := 1; n < 200_000; n++ {
		sign := 1 + random.Uint64N(uint64(min(50+n, 40_000)))
		if want := last[sign] > 0 && n-last[sign] <= RetryWindow; r.repeats(&Call{Method: "tools/call", Sign: sign}) != want {
			t.Fatalf("call %d, last made as call %d, is a retry: %v", n, last[sign], !want)
		}
		last[sign] = n
	}
}
