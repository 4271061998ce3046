package cli

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
)

// limitConstants names the package and constant behind each row of docs/reference/limits.md.
var limitConstants = map[string]string{
	"Kept of one message, by default":                           "internal/formats/settings.DefaultPayloadLimit",
	"The highest `payload_limit`":                               "internal/formats/settings.MaxPayloadLimit",
	"Nesting of a recorded message":                             "internal/redact.MaxDepth",
	"Backlog for a stalled disk":                                "internal/relay/record.hardLimit",
	"A line under `--divert-stdout`, or while a tool is hidden": "proxy.maxHeld",
	"A request while a tool is blocked":                         "proxy.maxJudgedBody",
	"A message that changes transport":                          "internal/relay/bridge.maxBody",
	"Pending calls from stdio to HTTP":                          "internal/relay/bridge.maxInFlight",
	"Connections to a listener":                                 "proxy.maxConnections",
	"Sessions from HTTP to stdio, by default":                   "proxy.DefaultMaxSessions",
	"Unread by a client from HTTP to stdio":                     "internal/relay/bridge.maxUnread",

	"A line of a proxy's trace, for each 16 MiB of its payload limit": "internal/formats/trace.maxRecorded",
	"A line of any other trace":                                       "internal/formats/trace.MaxLine",
	"Nesting of a line":                                               "internal/formats/trace.maxNesting",
	"Pending calls in a session":                                      "internal/sessions/session.maxOpen",
	"Sessions merged in one view":                                     "internal/sessions/library.MostMerged",
	"Recent sessions in `failures`":                                   "internal/analysis/inbox.MostSessions",
	"A filter":                                                        "internal/sessions/filter.maxLength",
	"A schema":                                                        "internal/protocol/schema.maxBytes",
	"Subschemas in a schema":                                          "internal/protocol/schema.maxNodes",
	"Steps to apply a schema, and 4 more for each byte of the value": "internal/protocol/schema.baseSteps",

	"A client's config":                                  "configfinder.maxConfigSize",
	"Nesting of a JSON or YAML config":                   "internal/config/jsonedit.MaxDepth",
	"Values in a YAML config, once aliases are expanded": "internal/config/yamledit.maxValues",
	"`settings.yaml`":                                    "internal/formats/settings.maxFileSize",
	"`tool-rules.json`":                                  "internal/relay/toolrules.maxFileSize",
	"`.sightglass.yaml`":                                 "internal/analysis/project.maxSize",
	"`.pins.json`":                                       "internal/sessions/library.maxPins",
	"A rules file, once aliases are expanded":            "internal/analysis/assert.MaxSize",
	"Nesting of a rules file":                            "internal/analysis/assert.deepest",
	"A snapshot, a transcript or another tool's file":    "internal/formats/snapshot.MaxSize",
	"Nesting of a snapshot or a transcript":              "internal/formats/yamljson.maxDepth",
	"A YAML file of mcp-vcr":                             "internal/formats/convert.maxYAML",
	"An import from a pipe, or in UTF-16":                "internal/sessions/library.maxHeld",

	"Unaccepted listings of one entry, in one folder":                           "internal/sessions/definitions.mostUnaccepted",
	"Calls that Try lists for one connection":                                   "internal/playback/replay.mostSent",
	"Open questions from a server in Try":                                       "internal/playback/replay.mostQuestions",
	"A file dropped in a browser":                                               "app.maxUpload",
	"An export downloaded in a browser":                                         "app.maxDownload",
	"A rules file edited in the window":                                         "app.maxRulesFile",
	"A request to `serve`":                                                      "internal/mcpserver.maxLine",
	"A server's message to Try, `call`, `replay`, `verify`, `fuzz` or `doctor`": "internal/protocol/mcpclient.maxLine",
	"Sessions of a mock over HTTP":                                              "internal/playback/mock.maxSessions",
}

// constantOf reads the source, since few of the limits are exported.
func constantOf(t *testing.T, name string) int64 {
	t.Helper()
	dir, name, _ := strings.Cut(name, ".")
	paths, _ := filepath.Glob(filepath.Join("..", "..", dir, "*.go"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil || !strings.Contains(string(text), name) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && spec.Names[0].Name == name && len(spec.Values) == 1 {
				result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, types.ExprString(spec.Values[0]))
				if err != nil {
					t.Fatal(err)
				}
				value, _ := constant.Int64Val(result.Value)
				return value
			}
		}
	}
	t.Fatalf("%s has no constant %s", dir, name)
	return 0
}

func TestTheManualsLimitsAreTheCodes(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/reference/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := 0
	for line := range strings.Lines(string(page)) {
		cells := strings.Split(line, " | ")
		what := strings.TrimPrefix(cells[0], "| ")
		if !strings.HasPrefix(line, "| ") || what == "What" {
			continue
		}
		if rows++; limitConstants[what] == "" {
			t.Fatalf("no constant is known for the row %q", what)
		}
		value, figure := constantOf(t, limitConstants[what]), strings.Fields(cells[1])
		if len(figure) > 1 && figure[1] == "MiB" {
			value >>= 20
		}
		if figure[0] != humanize.Comma(value) {
			t.Errorf("%s: the manual says %s, and %s gives %d", what, figure[0], limitConstants[what], value)
		}
	}
	if rows != len(limitConstants) {
		t.Errorf("the manual has %d of %d limits", rows, len(limitConstants))
	}
}
