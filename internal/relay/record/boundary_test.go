package record_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/formats/settings"
	"sightglass/internal/formats/trace"
	"sightglass/internal/relay/record"
	"sightglass/internal/testkit/proptest"
)

// Every secret here is made of the one letter that a trace has no other reason to hold.
const telltale = "Q"

var (
	secretBody = strings.Repeat(telltale, 32)
	ownSecret  = strings.Repeat(telltale+"."+telltale+"!", 5)
	pemLines   = []string{"-----BEGIN RSA " + "PRIVATE KEY-----", secretBody + secretBody, secretBody + secretBody, secretBody[:8], "-----END RSA " + "PRIVATE KEY-----"}
	// secretTexts are as they stand in a JSON string.
	secretTexts = []string{
		"gh" + "p_" + secretBody, `g\u0068p\u005f` + secretBody, ownSecret, strings.Replace(ownSecret, "!", `\u0021`, 1),
		"Bearer " + secretBody, "db://sam:" + secretBody + "@host", "password=" + secretBody, "<password>" + secretBody + "</password>",
		`{\"pass\\u0077ord\":\"` + secretBody + `\"}`, `{\"value\":\"` + secretBody + `\",\"name\":\"Cookie\"}`, strings.Join(pemLines, `\n`),
	}
)

type failer interface{ Fatalf(string, ...any) }

// recorded returns the lines that follow the header, in a trace of what tap sends.
func recorded(t failer, home string, limit int, tap func(*record.Recorder)) string {
	out := filepath.Join(home, "trace.jsonl")
	defer os.Remove(out)
	r := record.Start(record.Options{Home: home, Out: out, PayloadLimit: int64(limit), Env: []string{"NOTES_TOKEN=" + ownSecret}})
	tap(r)
	r.Close(trace.Ending{})
	text, err := os.ReadFile(out)
	_, records, _ := strings.Cut(string(text), "\n")
	if err != nil || strings.Contains(records, `"type":"gap"`) {
		t.Fatalf("not all was recorded: %v", err)
	}
	if i := strings.Index(records, telltale); i >= 0 {
		t.Fatalf("part of a secret is on disk: %s", records[max(0, i-80):min(len(records), i+80)])
	}
	return records
}

func answer(text string) string { return `{"jsonrpc":"2.0","id":1,"result":{"text":"` + text + `"}}` }

func TestASecretIsRedactedWhereverTheReadsDivideIt(t *testing.T) {
	home := t.TempDir()
	proptest.Check(t, func(t *rapid.T) {
		secret := rapid.SampledFrom(secretTexts).Draw(t, "secret")
		size := rapid.IntRange(1, 90).Draw(t, "size")
		// The streams take turns, so each is left in the middle of a line.
		reads := map[record.Stream][][]byte{}
		for stream, text := range map[record.Stream]string{
			record.ClientToServer: answer(secret) + "\r\n",
			record.ServerToClient: "stray " + answer(secret) + "\n" + answer(secret),
			record.Stderr:         "[db] " + strings.Join(pemLines, "\r\n[db] ") + "\n" + answer(secret) + "\n" + ownSecret,
		} {
			reads[stream] = slices.Collect(slices.Chunk([]byte(text), size))
		}
		records := recorded(t, home, 0, func(r *record.Recorder) {
			for i := range len(reads[record.Stderr]) + len(reads[record.ServerToClient]) {
				for stream := range record.Stderr + 1 {
					if i < len(reads[stream]) {
						r.Tap(stream, reads[stream][i])
					}
				}
			}
		})
		if got, want := strings.Count(records, `"redacted":`), 5+len(pemLines); got != want {
			t.Fatalf("%d records are redacted, not %d:\n%s", got, want, records)
		}
	})
}

func TestNoPartOfASecretIsLeftAtThePayloadLimit(t *testing.T) {
	const limit = 1024
	deep := strings.Repeat("[", 200) + strings.Repeat("]", 200)
	for _, secret := range secretTexts {
		sent := 0
		records := recorded(t, t.TempDir(), limit, func(r *record.Recorder) {
			for before := limit - 48 - len(secret); before < limit-36; before++ {
				line := answer(strings.Repeat(" ", before) + secret + strings.Repeat(" ", 64))
				r.Tap(record.ServerToClient, []byte(line+"\nstray "+line+"\n"+strings.TrimSuffix(line, "}")+`,"deep":`+deep+"}\n"))
				r.Tap(record.Stderr, []byte(line+"\n"))
				sent += 4
			}
		})
		if cut := strings.Count(records, `"payload":"truncated"`); cut < sent/2 {
			t.Errorf("only %d of %d records were cut", cut, sent)
		}
	}
}

// Of a line that is too long to hold, only the start is redacted. Secrets
// shrink, which draws the end of that start to within the limit.
func TestNoPartOfASecretIsLeftWhereAHugeLineIsCut(t *testing.T) {
	const limit, margin = 1024, 16 << 10
	rest := []byte(strings.Repeat(" ", settings.DefaultPayloadLimit+2*margin))
	for _, stream := range []record.Stream{record.ServerToClient, record.Stderr} {
		start := `{"jsonrpc":"2.0","id":1,"result":{"password":"` + strings.Repeat(telltale, limit+margin-100) + `","text":"`
		start += strings.Repeat(" ", limit+margin-len(start)-len(ownSecret)/2) + ownSecret
		records := recorded(t, t.TempDir(), limit, func(r *record.Recorder) {
			r.Tap(stream, []byte(start))
			for read := range slices.Chunk(rest, 64<<10) {
				r.Tap(stream, read)
			}
			r.Tap(stream, []byte("\"}}\n"))
		})
		if !strings.Contains(records, fmt.Sprintf(`"size":%d,"payload":"truncated"`, len(start)+len(rest)+3)) {
			t.Errorf("the line is not marked as cut: %.300s", records)
		}
	}
}
