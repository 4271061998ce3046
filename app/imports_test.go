package app

import (
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestADroppedFileOfAnotherToolOpensAndIsAddedOnce(t *testing.T) {
	v := newViewer(t)
	text, err := os.ReadFile("../internal/formats/convert/testdata/mcpsnoop-two.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	path := func(route string, request any) (file filePath) {
		if reply := v.ask(route, request); json.Unmarshal([]byte(reply), &file) != nil || file.Path == "" {
			t.Fatal(route, reply)
		}
		return file
	}
	for range 2 {
		opened := path("openUpload", upload{"dropped.log", text})
		v.expect("session", subject{Session: opened.Path}, `"name":"pantry"`, `"opened":true`, "first of 2 sessions", "Not captured by mcpsnoop")
		added := path("importSession", opened)
		v.expect("session", subject{Session: added.Path}, `"name":"pantry"`, `"opened":false`, `"origin":"import"`)
		v.expect("sessions", sessionQuery{Limit: 9}, `"matching":2`, `"total":2`, `"name":"oven"`)
	}
	if reply := v.ask("importSession", filePath{"../internal/formats/convert/testdata/mcpx.ndjson"}); !strings.Contains(reply, "not an opened file") {
		t.Error("a file that was never opened:", reply)
	}
}
