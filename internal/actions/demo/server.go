// Package demo is a small notes server and a scripted client, with which
// Sightglass can be tried when nothing else is installed.
package demo

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/version"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// ServerCommand is the hidden command that runs Serve.
const ServerCommand = "demo-server"

type object = map[string]any

type note struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

var notes = []note{
	{1, "Invoice 1042", "Sent on 3 March. Due in 30 days."},
	{2, "Launch checklist", "Freeze the schema, write the release notes, tag."},
	{3, "Invoice template", "Add the purchase order number to the header."},
}

type tool struct {
	name, description string
	argument, kind    string // its one required argument, if it has one
	run               func(s *server, params gjson.Result) (text string, err error)
}

var tools = []tool{
	{"search_notes", "Find the notes whose title has the given words.", "query", "string", (*server).search},
	{"read_note", "Return the text of one note, by its id.", "id", "integer", (*server).read},
	{"export_all", "Export every note to an archive. This takes a while.", "", "", (*server).export},
	{"sync_notes", "Upload the notes to the backup service.", "api_key", "string", (*server).sync},
}

type server struct {
	mu       sync.Mutex
	out, log io.Writer
}

// Serve answers MCP requests until in ends.
func Serve(in io.Reader, out, log io.Writer) error {
	s := &server{out: out, log: log}
	fmt.Fprintf(log, "notes: %d notes indexed\n", len(notes))
	var running sync.WaitGroup
	defer running.Wait()
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, 16<<20)
	for lines.Scan() {
		if request := jsonrpc.One(lines.Text()); request.Kind == jsonrpc.Request {
			running.Go(func() { s.send(s.answer(request)) })
		}
	}
	return lines.Err()
}

func (s *server) send(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprintln(s.out, message) // a client that has gone needs no answer
}

func (s *server) answer(request jsonrpc.Message) string {
	result := func(o object) string { return jsonrpc.NewResult(request.ID.Raw, string(jsonrpc.Encode(o))) }
	switch params := request.Params; request.Method {
	case mcp.Initialize:
		return result(object{
			"protocolVersion": mcp.LastLegacy, "capabilities": object{"tools": object{}},
			"serverInfo": object{"name": "demo-notes", "version": version.Number},
		})
	case mcp.Ping:
		return result(object{})
	case mcp.ListTools:
		var list []object
		for _, t := range tools {
			schema := object{"type": "object", "properties": object{}}
			if t.argument != "" {
				schema["properties"], schema["required"] = object{t.argument: object{"type": t.kind}}, []string{t.argument}
			}
			list = append(list, object{"name": t.name, "description": t.description, "inputSchema": schema})
		}
		return result(object{"tools": list})
	case mcp.CallTool:
		for _, t := range tools {
			if t.name == params.Get("name").Str {
				text, err := t.run(s, params)
				if err != nil {
					text = err.Error()
				}
				return result(object{"content": []object{{"type": "text", "text": text}}, "isError": err != nil})
			}
		}
		return jsonrpc.NewError(request.ID.Raw, mcp.CodeInvalidParams, "Unknown tool: "+params.Get("name").Str, "")
	}
	return jsonrpc.NewError(request.ID.Raw, mcp.CodeMethodNotFound, "Method not found", "")
}

func (s *server) search(params gjson.Result) (string, error) {
	time.Sleep(40 * time.Millisecond)
	found := []note{}
	for _, n := range notes {
		if strings.Contains(strings.ToLower(n.Title), strings.ToLower(params.Get("arguments.query").Str)) {
			found = append(found, n)
		}
	}
	text, err := json.Marshal(object{"matches": found})
	return string(text), err
}

func (s *server) read(params gjson.Result) (string, error) {
	id := params.Get("arguments.id").Int()
	if id < 1 || id > int64(len(notes)) {
		return "", fmt.Errorf("there is no note %d: ids run from 1 to %d", id, len(notes))
	}
	return notes[id-1].Text, nil
}

func (s *server) export(params gjson.Result) (string, error) {
	for i := range notes {
		time.Sleep(600 * time.Millisecond)
		if token := params.Get(mcp.ProgressTokenPath); token.Exists() {
			s.send(jsonrpc.NewNotification(mcp.Progress, fmt.Sprintf(`{"progress":%d,"progressToken":%s,"total":%d}`, i+1, token.Raw, len(notes))))
		}
	}
	return fmt.Sprintf("Exported %d notes.", len(notes)), nil
}

func (s *server) sync(gjson.Result) (string, error) {
	time.Sleep(80 * time.Millisecond)
	fmt.Fprintln(s.log, "notes: cannot lock index.db: held by the export job")
	time.Sleep(5 * time.Millisecond) // stderr is another pipe, and would race the answer
	return "", fmt.Errorf("the index is locked, so none of the %d notes were uploaded", len(notes))
}
