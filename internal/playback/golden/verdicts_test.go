package golden

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// A moment is when a session is recorded, in its machine's zone.
type moment = time.Time

var (
	tokyo        = time.FixedZone("", 9*3600)
	firstMoment  = time.Date(2026, 12, 31, 0, 55, 21, 300e6, time.UTC)
	secondMoment = time.Date(2027, 2, 2, 14, 8, 47, 600e6, time.UTC)
)

// An answer is a tool's text at some moment.
type answer func(moment) string

func always(text string) answer { return func(moment) string { return text } }

// local writes a time in the machine's zone, and utc in UTC.
func local(ahead time.Duration) answer {
	return func(now moment) string { return now.Add(ahead).Format(time.DateTime) }
}

func utc(layout string, ahead time.Duration) answer {
	return func(now moment) string { return now.Add(ahead).UTC().Format(layout) }
}

func both(a, b answer) answer {
	return func(now moment) string { return a(now) + " and then " + b(now) }
}

// recorded writes a session of one call as the proxy does.
func recorded(t *testing.T, now moment, text string) string {
	t.Helper()
	return recordedTaking(t, now, 0, text)
}

func recordedTaking(t *testing.T, now moment, took time.Duration, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := trace.NewStreamWriter(trace.Header{
		Time: now, ID: "1", Name: "shop", Transport: trace.Stdio, Capture: trace.Full, Recorder: trace.Recorder{PID: 1, Zone: now.Format(trace.ZoneLayout)},
	}, &out)
	r := redact.New(redact.Rules{})
	add := func(from trace.Side, message string) {
		out, kinds, _ := r.JSON([]byte(message))
		w.Add(&trace.Record{
			Time: now, Type: trace.Message, From: from, Message: string(out), Redacted: slices.Clone(kinds), Removed: slices.Clone(r.Removed()),
		})
	}
	add(trace.Client, jsonrpc.NewRequest("0", "initialize", `{"protocolVersion":"2025-11-25","capabilities":{}}`))
	add(trace.Server, jsonrpc.NewResult("0", `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"shop"}}`))
	add(trace.Client, jsonrpc.NewNotification("notifications/initialized", ""))
	add(trace.Client, jsonrpc.NewRequest("1", "tools/call", `{"name":"get"}`))
	now = now.Add(took)
	add(trace.Server, jsonrpc.NewResult("1", `{"content":[{"type":"text","text":`+jsonrpc.Quote(text)+`}]}`))
	path := filepath.Join(t.TempDir(), "shop.jsonl")
	must(t, w.End(now, trace.Ending{ExitCode: new(0), Asked: trace.AskedEOF}))
	must(t, os.WriteFile(path, out.Bytes(), 0o600))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func verifies(t *testing.T, want *snapshot.File, session string) bool {
	t.Helper()
	result := Result{Path: filepath.Join(t.TempDir(), "shop.yaml")}
	must(t, want.Write(result.Path))
	want, err := snapshot.Read(result.Path)
	must(t, err)
	script, err := replay.Load(result.Path)
	must(t, err)
	must(t, result.judge(t.Context(), want, script, replay.Outcome{Path: session}, Options{Dir: t.TempDir()}))
	return result.Status == Passed
}

// expectVerdict checks that diff and verify agree with it, and that the snapshot's own mock passes.
func expectVerdict(t *testing.T, same bool, first, second moment, a, b answer) {
	t.Helper()
	before, after := recorded(t, first, a(first)), recorded(t, second, b(second))
	c, err := diff.Compare(t.Context(), before, after, diff.Options{})
	must(t, err)
	defer c.Close()
	want, err := Take(before, Rules{})
	must(t, err)
	if passed := verifies(t, want, after); c.Different() == same || passed != same {
		t.Errorf("%q, then %q: diff passes: %t, verify passes: %t, of %s", a(first), b(second), !c.Different(), passed, want.Calls[0].Result)
	}
	mocked := gjson.Get(new(snapshot.Filler).Fill(want.Calls[0].Result, second), "content.0.text").Str
	if !verifies(t, want, recorded(t, second, mocked)) {
		t.Errorf("the mock's %q does not fit %s", mocked, want.Calls[0].Result)
	}
}

func TestAFixedValueThatChangesFails(t *testing.T) {
	const secret, v4 = "Zq8rT4vLm2Xw9KpB", "0f8fad5b-d9cb-469f-a165-70867728950e"
	pairs := [][2]string{
		{"/tmp/Q3Report.pdf", "/tmp/Q4Report.pdf"}, {"/tmp/backupV1.sql", "/tmp/backupV2.sql"}, {"/tmp/myFile.txt", "/tmp/myData.txt"},
		{"/tmp/mysql8.sock", "/tmp/mysql5.sock"}, {"/tmp/out-1920x1080.png", "/tmp/out-1280x720.png"}, {"/tmp/sha256sum", "/tmp/sha512sum"},
		{v4, "11111111-1111-1111-1111-111111111111"}, {v4, "c232ab00-9414-11ec-b3c8-9f6bdeced846"}, {v4, "7C9E6679-7425-40DE-944B-E07FC1F90AE7"},
		{"2ed6657d-e927-568b-95e1-2665a8aea6a2", "cfbff0d1-9375-5685-968c-48ce8b15ae17"},
		{"5df41881-3aed-3515-88a7-2f4a814cf09e", "9073926b-929f-31c2-abc9-fad77ae3e8eb"},
		{"Appointment 2026-12-31 09:55", "Appointment 2026-12-31 13:55"}, {"due 2027-01-07", "due 2027-01-14"}, {"20270107", "20270108"},
		{"2026/12/31 上午9:55:21", "2026/12/31 下午9:55:21"}, {"2026-12-31T00:00:00Z", "2027-01-01T00:00:00Z"},
	}
	for _, mask := range []string{"<redacted>", "REDACTED", "[hidden]", "[REDACTED]", "undefined", "null"} {
		for _, form := range []string{`{"password":"%s"}`, "postgres://bob:%s@db/x", `{"password":"%s","api_key":"Xw9KpB4vLm2Zq8rT"}`} {
			pairs = append(pairs, [2]string{fmt.Sprintf(form, secret), fmt.Sprintf(form, mask)})
		}
	}
	for _, pair := range pairs {
		for i, text := range pair {
			expectVerdict(t, false, firstMoment, firstMoment.Add(3*time.Second), always(text), always(pair[1-i]))
			expectVerdict(t, true, firstMoment, secondMoment, always(text), always(text))
		}
	}
}

func TestATimeWithoutAZoneKeepsToOne(t *testing.T) {
	const layout = time.DateTime
	for _, zone := range []*time.Location{time.UTC, tokyo} {
		for _, second := range []moment{firstMoment.Add(3 * time.Second), secondMoment} {
			for _, c := range [][2]time.Duration{
				{time.Hour, -30 * time.Minute}, {time.Hour, 8 * time.Hour}, {15 * time.Minute, -8 * time.Hour},
				{24 * time.Hour, 25 * time.Hour}, {0, 9 * time.Hour},
			} {
				expectVerdict(t, false, firstMoment.In(zone), second.In(zone), local(c[0]), local(c[1]))
				expectVerdict(t, false, firstMoment.In(zone), second.In(zone), utc(layout, c[0]), utc(layout, c[1]))
			}
		}
		// On another machine, a server may keep its own zone or take the machine's, but not both.
		for _, a := range []answer{local(time.Hour), utc(layout, 0), utc(layout, 330*time.Minute), utc(time.TimeOnly, -8*time.Hour)} {
			expectVerdict(t, true, firstMoment.In(tokyo), secondMoment.In(zone), a, a)
		}
	}
	expectVerdict(t, false, firstMoment, secondMoment.In(tokyo), both(utc(layout, 0), utc(layout, time.Hour)), both(utc(layout, 0), local(time.Hour)))
}

func TestWhatFollowsTheClockPassesWeeksLater(t *testing.T) {
	const day = 24 * time.Hour
	answers := []answer{
		utc(time.DateOnly, day), utc(time.DateOnly, 7*day), utc(time.DateOnly, 14*day), utc(time.DateOnly, 30*day),
		utc("2006-01-02T00:00:00Z", 0), utc("2006-01-02 15:04", 10*time.Minute),
		func(now moment) string {
			return strings.NewReplacer("AM", "上午", "PM", "下午").Replace(now.Format("2006/1/2 PM3:04:05"))
		},
		func(now moment) string {
			return strings.NewReplacer("AM", "오전", "PM", "오후").Replace(now.Format("2006. 1. 2. PM 3:04:05"))
		},
	}
	for _, layout := range []string{
		"20060102150405", "20060102", "02-Jan-2006", "2006年01月02日 15時04分05秒", "2006년 1월 2일", "2.1.2006 klo 15.04.05", "2. 1. 2006 15:04:05",
		"15 h 04 min 05 s", "2006-01-02 15 h 04 min 05 s", "02/01/2006, 15.04.05", "01/02/2006", "02/01/2006",
	} {
		answers = append(answers, utc("At "+layout, 0))
	}
	for _, a := range answers {
		expectVerdict(t, true, firstMoment, secondMoment, a, a)
		expectVerdict(t, true, firstMoment.In(tokyo), secondMoment.In(tokyo), a, a)
		expectVerdict(t, true, secondMoment, secondMoment.Add(15*day+13*time.Hour), a, a)
	}
}

func TestTheDayAndTheMonthKeepTheirOrder(t *testing.T) {
	expectVerdict(t, false, firstMoment, firstMoment.Add(time.Minute), utc("At 01/02/2006", 0), utc("At 02/01/2006", 0))
}

func TestFormat1TakesAServersMaskForASecret(t *testing.T) {
	want, err := Take(recorded(t, firstMoment, "password=zebra123"), Rules{})
	must(t, err)
	if want.Version = 1; !verifies(t, want, recorded(t, secondMoment, "password=[REDACTED]")) {
		t.Error("it fails")
	}
}

func TestAFixedDurationPassesHoweverSlowItsRecordingWas(t *testing.T) {
	for _, form := range []string{"ratio 0.95, latency %dms", "took %d ms", "took %d000µs", `{"elapsed_ms":%d}`} {
		fixed := fmt.Sprintf(form, 150)
		for _, took := range []time.Duration{0, 60 * time.Millisecond, 120 * time.Millisecond, 155 * time.Millisecond, 2 * time.Second} {
			want, err := Take(recordedTaking(t, firstMoment, took, fixed), Rules{})
			must(t, err)
			mocked := gjson.Get(new(snapshot.Filler).Fill(want.Calls[0].Result, secondMoment), "content.0.text").Str
			for text, passes := range map[string]bool{fixed: true, mocked: true, fmt.Sprintf(form, 900): false, fmt.Sprintf(form, 3): took > 0} {
				if verifies(t, want, recorded(t, secondMoment, text)) != passes {
					t.Errorf("%q should pass: %t, against %s", text, passes, want.Calls[0].Result)
				}
			}
		}
	}
}

func TestADurationThatIsWhatItsCallTookIsNotSaved(t *testing.T) {
	want, err := Take(recordedTaking(t, firstMoment, 205*time.Millisecond, "took 201ms"), Rules{})
	must(t, err)
	if got := want.Calls[0].Result; !strings.Contains(got, "took <<elapsed measured>>") {
		t.Error(got)
	}
}
