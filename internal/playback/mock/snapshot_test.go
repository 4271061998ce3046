package mock

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/snapshot"
)

func TestASnapshotsVariablesAndNoiseMatchTheirKind(t *testing.T) {
	file := snapshot.File{Server: "notes", Protocol: "2025-11-25"}
	for n, c := range [][2]string{
		{"create", `{}`},
		{"get", `{"id":"<<uuid 1>>"}`},
		{"log", `{"at":"at <<time>>","key":"<<uuid>>","ms":"<<number>>"}`},
		{"read", `{"path":"${HOME}/a.txt","key":"${API_KEY}"}`},
		{"say", `{"text":"$${HOME} 2024-05-01T10:00:00Z"}`},
	} {
		result := fmt.Sprintf(`{"n":%d,"id":"<<uuid 1>>","at":"<<time>>"}`, n+1)
		file.Calls = append(file.Calls, snapshot.Call{Method: "tools/call", Name: c[0], Arguments: c[1], Result: result})
	}
	path := filepath.Join(t.TempDir(), "notes.yaml")
	must(t, file.Write(path))
	s := load(t, path)
	const other = `"3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b"`
	given := gjson.Get(talk(t, s, call(1, "create", `{}`))[0], "result.id").Raw
	want(t, talk(t, s,
		call(1, "get", `{"id":`+given+`}`), call(1, "get", `{"id":`+other+`}`),
		call(1, "log", `{"at":"at 2026-12-25T17:00:00.123+01:00","key":`+other+`,"ms":1798218000123}`), call(1, "log", `{"at":"at noon","key":`+other+`,"ms":1}`),
		call(1, "read", `{"path":"/srv/ci/a.txt","key":"k"}`), call(1, "read", `{"path":"/srv/ci/b.txt","key":"k"}`),
		call(1, "say", `{"text":"${HOME} 2024-05-01T10:00:00Z"}`), call(1, "say", `{"text":"/root 2024-05-01T10:00:00Z"}`), call(1, "say", `{"text":"${HOME} 2025-05-01T10:00:00Z"}`),
	), "result.n", "2 - 3 - 4 - 5 - -")
}

func TestASnapshotsOutcomeIsGivenAsATaskIfOneIsAskedFor(t *testing.T) {
	file := snapshot.File{Calls: []snapshot.Call{{Method: "tools/call", Name: "job", Task: true, Result: `{"status":"fetched"}`}}}
	path := filepath.Join(t.TempDir(), "job.yaml")
	must(t, file.Write(path))
	got := talk(t, load(t, path), request(1, "tools/call", `"name":"job","task":{}`), request(2, "tasks/get", `"taskId":"task-1"`), request(3, "tasks/result", `"taskId":"task-1"`))
	want(t, got, "result.task.taskId", "task-1 - -")
	want(t, got, "result.status", "- completed fetched")
}
