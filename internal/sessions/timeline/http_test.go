package timeline

import (
	"net/http"
	"testing"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/tracetest"
)

func TestACallHasItsOwnExchange(t *testing.T) {
	b, statuses := tracetest.Remote("notes", "http://127.0.0.1/mcp"), []int{401, 503}
	for _, status := range statuses {
		b.HTTP(tracetest.Exchange{Sent: `{"jsonrpc":"2.0","id":1,"method":"ping"}`, Response: trace.Step{Status: status}})
	}
	opened, err := Open(b.Write(t, t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	if err := opened.ReadAll(); err != nil {
		t.Fatal(err)
	}
	for i, status := range statuses {
		if steps := opened.Exchange(opened.Call(i)); len(steps) != 3 || steps[0].Method != http.MethodPost || steps[1].Status != status {
			t.Errorf("call %d has %+v", i, steps)
		}
	}
}
