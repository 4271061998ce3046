package record

import (
	"strings"
	"testing"

	"sightglass/internal/formats/trace"
)

func TestAPanicBesideTheRelayCostsNoMessageAndIsRecordedOnce(t *testing.T) {
	g := start(t, Options{Observe: func(_ trace.Side, line string) { panic("hunter2 " + line) }}, "")
	g.flood(ClientToServer, 3)
	got := g.finish()
	if lost := got.expectAccounted(t, 3); lost > 0 || strings.Count(got.text, `"type":"fault"`) != 1 || strings.Contains(got.text, "hunter2") {
		t.Errorf("%.2000s", got.text)
	}
	g.expectOneWarning("internal error in observing")
}

func TestAPanicWhileRecordingLeavesAGapAndTheRestIsRecorded(t *testing.T) {
	g := start(t, Options{}, "")
	g.say(ClientToServer, ping)
	g.put(event{Origin: Origin{Stream: streams}}, []byte(ping)) // there is no such stream
	g.say(ClientToServer, ping)
	got := g.finish()
	if lost := got.expectAccounted(t, 3); lost != 1 || !strings.Contains(got.text, "index out of range") {
		t.Errorf("%.2000s", got.text)
	}
	g.expectOneWarning("internal error in recording")
}
