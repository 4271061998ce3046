package app

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"sightglass/internal/actions"
	"sightglass/internal/testkit/proptest"
	"sightglass/internal/testkit/tracetest"
)

const noteSchema = `{"type":"object","properties":{"text":{"type":"string","description":"What to keep"},"stars":{"type":"integer","maximum":5}},"required":["text"]}`

// recordNotes has the rows initialize, tools/list, find, and as many of save as asked for.
func recordNotes(v viewer, saves int) string {
	b, id := tracetest.New("notes"), 0
	exchange := func(method, params, result string) {
		id++
		b.Client(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params))
		b.Server(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":%s}`, id, result))
	}
	b.Header.Launch.Argv = []string{"/nowhere/notes-server"}
	exchange("initialize", `{"protocolVersion":"2025-11-25","capabilities":{}}`, `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}`)
	exchange("tools/list", `{}`, `{"tools":[{"name":"find","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}},{"name":"save","inputSchema":`+noteSchema+`}]}`)
	exchange("tools/call", `{"name":"find","arguments":{"n":12345678901234567890}}`, `{"content":[]}`)
	for range saves {
		exchange("tools/call", `{"name":"save","arguments":{"text":"tea","token":"[REDACTED]"}}`, `{"content":[]}`)
	}
	path := b.End(0).Write(v, v.dir)
	v.expect("sessions", sessionQuery{}, `"total":1`)
	return path
}

func TestAPlanListsTheTargetAndMarksWhatIsNotReadOnly(t *testing.T) {
	v := newViewer(t)
	path := recordNotes(v, 1)
	v.expect("planReplay", actions.ReplayRequest{Session: path}, "/nowhere/notes-server", `"fromFile":true`, `"steps":3,"risky":1,"variables":[{`)
	v.expect("planReplay", actions.ReplayRequest{Session: path, ReadOnly: true}, `"title":"save"`, `"steps":2,"risky":0,"variables":[]`)
	v.expect("recordedCall", item{path, 2, false}, `\"n\": 12345678901234567890`, `"readOnly":true`)
	v.expect("recordedCall", item{path, 3, false}, `\"token\": \"[REDACTED]\"`, `"readOnly":false`)
	v.expect("planReplay", actions.ReplayRequest{Session: path, Rows: []int{99}}, "not a call that the client made")
	v.expect("replayCommand", actions.ReplayRequest{Session: path, Timing: true}, ` --timing --set TOKEN"`)
	v.expect("replayCommand", actions.ReplayRequest{Session: path, Rows: []int{3}}, ` --call 3 --set TOKEN"`)
	v.expect("detail", detailQuery{item{path, 2, false}, formReadable}, `"resend":true`)
	v.expect("detail", detailQuery{item{path, 0, false}, formReadable}, `"resend":false`)

	outside := actions.ReplayRequest{Session: tracetest.New("notes").End(0).Write(t, t.TempDir())}
	for _, route := range []string{"planReplay", "startReplay", "replayCommand", "planTry", "connect", "recordedCall"} {
		v.expect(route, outside, errNoSession.Error())
	}
}

func TestALongPlanCountsItsCallsByName(t *testing.T) {
	v := newViewer(t)
	v.expect("planReplay", actions.ReplayRequest{Session: recordNotes(v, 300)}, `{"title":"save","arguments":"","count":300,"readOnly":false}]`, `"risky":300`)
}

func TestNothingIsStartedWithoutEachGoAhead(t *testing.T) {
	v := newViewer(t)
	of := actions.ReplayRequest{Session: recordNotes(v, 1)}
	plan := replyOf[replayPlan](v, "planReplay", of)
	o := replayOrder{ReplayRequest: of, Target: plan.Target, Steps: plan.Steps}
	v.expect("startReplay", o, "came from a file")
	o.Trusted = true
	v.expect("startReplay", o, "not marked read-only")
	o.Risky = true
	v.expect("startReplay", o, `"error"`, plan.Variables[0].Name)
	o.Values, o.Target.Shown = map[string]string{plan.Variables[0].Name: "given"}, "another-server"
	v.expect("startReplay", o, "has just changed")
	v.expect("replay", keyed{"none"}, "not known")
}

func TestArgumentsAreCheckedAndTheirFaultIsPlaced(t *testing.T) {
	for text, want := range map[string]struct {
		sendable     bool
		says, marked string
	}{
		`{"text":"tea"}`:             {true, "Fits", ""},
		` {"text":"é😀", "stars":17}`: {true, `stars breaks "maximum": 5`, "17"},
		`{}`:                         {true, `lacks "text"`, ""},
		`{"text":"[REDACTED]"}`:      {true, "The arguments were not fully checked", ""},
		"{\n\"😀\": x}":               {false, "line 2", "x"},
		`[1]`:                        {false, "an object", ""},
		``:                           {false, "Not JSON", ""},
	} {
		got, _ := checkArguments(draft{Arguments: text, Schema: noteSchema})
		if marked := string(utf16.Decode(utf16.Encode([]rune(text))[got.From:got.To])); got.Sendable != want.sendable || !strings.Contains(got.Text, want.says) || marked != want.marked {
			t.Errorf("%s: got %+v, which marks %q", text, got, marked)
		}
	}
}

func TestAFaultIsAlwaysWithinTheText(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"{", "}", `"text"`, `"stars"`, ":", ",", "7", `"😀"`, "é", "\n", `{"text":"", "stars":`})
		text := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "pieces"), "")
		if got, _ := checkArguments(draft{Arguments: text, Schema: noteSchema}); got.From < 0 || got.From > got.To || got.To > units(text, len(text)) || got.Text == "" {
			t.Fatalf("got %+v", got)
		}
	})
}
