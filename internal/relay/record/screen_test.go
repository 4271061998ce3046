package record

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/proptest"
)

// TestAFloodIsRecordedAsItsLinesAreOneByOne holds the screens to the writer's own work, which single lines always get.
func TestAFloodIsRecordedAsItsLinesAreOneByOne(t *testing.T) {
	answer := func(result string) string { return `{"jsonrpc":"2.0","id":1,"result":` + result + "}" }
	secret := func(n int) string { return fmt.Sprintf("Zq8rT%dxW4mK9vB2nP", n) }
	filler := slices.Repeat([]string{answer(`"` + strings.Repeat("plain words ", 80) + `"`)}, 6)
	odd := []string{
		answer(`{"password":"` + secret(1) + `"}`), answer(`"it was ` + secret(1) + `"`), answer(`{"` + secret(1) + `":1}`),
		answer(`{"api_key":"` + secret(2) + `"}`), answer(`"{\"note\":\"` + secret(2) + `\"}"`), answer(`"in /home/sam/notes"`),
		answer(`"- textbox \"Password\" [ref=e7]"`), `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"arguments":{"ref":"e7","text":"open sesame"}}}`,
		answer("\"\xff\""), answer("1") + "\r", `{"not":"a message"}`, "a banner", "",
		`{"level":"info","method":"GET /items?api_key=` + secret(1) + `"}`,
	}
	proptest.Check(t, func(rt *rapid.T) {
		var reads [][]string
		for range 4 {
			some := rapid.SliceOfN(rapid.SampledFrom(odd), 0, 3).Draw(rt, "lines")
			reads = append(reads, filler, slices.Concat(filler[:1], some, filler))
		}
		record := func(tap func(*rig, Stream, []string)) (records []trace.Record) {
			g := start(t, Options{}, "")
			for n, lines := range reads {
				tap(g, Stream(n/2%2), lines)
			}
			for _, r := range g.finish().records {
				records = append(records, trace.Record{Type: r.Type, From: r.From, Message: r.Message, Text: r.Text, Redacted: r.Redacted, InvalidUTF8: r.InvalidUTF8})
			}
			return records
		}
		got := record(func(g *rig, stream Stream, lines []string) {
			g.say(stream, lines...)
			g.Sync()
		})
		want := record(func(g *rig, stream Stream, lines []string) {
			for _, line := range lines {
				g.say(stream, line)
			}
		})
		if !reflect.DeepEqual(got, want) {
			rt.Fatalf("the flood gave\n%v\nand single lines\n%v", got, want)
		}
	})
}

func TestAScreenIsNotTrustedAfterANewSecret(t *testing.T) {
	const secret = "Zq8rT1xW4mK9vB2nP"
	g := start(t, Options{}, "")
	flood := slices.Repeat([]string{`{"jsonrpc":"2.0","method":"note","params":{"text":"it was ` + secret + `"}}`}, 100)
	g.say(ServerToClient, flood...)
	g.Sync()
	if run := g.screen(ServerToClient, []byte(strings.Join(flood, "\n")+"\n")); run.to <= run.from {
		t.Fatal("nothing was screened")
	}
	g.say(ServerToClient, append([]string{`{"jsonrpc":"2.0","id":1,"result":{"password":"` + secret + `"}}`}, flood...)...)
	if got := strings.Count(g.finish().text, secret); got != len(flood) {
		t.Errorf("the value is in %d lines, and only %d came before it was a secret", got, len(flood))
	}
}

func TestAScreenIsNotTrustedAfterASecretInALineThatItPassed(t *testing.T) {
	const secret = "Zq8rT1xW4mK9vB2nP"
	note := func(text string) []string {
		return slices.Repeat([]string{`{"jsonrpc":"2.0","method":"note","params":{"text":"it was ` + text + `"}}`}, 100)
	}
	g := start(t, Options{}, "")
	g.say(ServerToClient, note("nothing")...)
	g.Sync()
	g.say(ServerToClient, slices.Concat(note("nothing"), []string{`{"level":"info","method":"GET /items?api_key=` + secret + `"}`}, note(secret))...)
	if got := strings.Count(g.finish().text, secret); got > 0 {
		t.Errorf("the secret is in %d lines", got)
	}
}
