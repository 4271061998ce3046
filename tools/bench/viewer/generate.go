package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"time"

	"sightglass/internal/formats/trace"
)

// needle is in the arguments of the last call of a made session, and nowhere else.
const needle = "Quetzalcoatl"

var (
	tools = []string{"search_notes", "read_note", "write_note", "list_folders", "sync_notes", "tag_note"}
	words = []string{"invoice", "meeting", "roadmap", "holiday", "recipe", "budget", "café", "release"}
)

// makeSession writes a finished session of that many tool calls, two messages
// each. Some fail, are slow, repeat, write to stderr or follow a pause.
func makeSession(path, name string, calls int, now time.Time) error {
	return makeRun(path, name, calls, now, variant{})
}

// A variant sets a made session apart from others.
type variant struct {
	noisy     bool // each result has a timestamp and a UUID of its own
	firstPage int  // sessions whose pages do not overlap share no call
	seed      uint64
	listing   string // the tools that it lists, if any
}

func idAt(start time.Time) string { return fmt.Sprintf("%012x", start.UnixMicro()&(1<<48-1)) }

func newWriter(path, name string, now time.Time) *trace.Writer {
	return trace.NewWriter(trace.Header{
		Time: now, ID: idAt(now), Name: name, Client: "cursor", Transport: "stdio",
		Capture: trace.Full, PayloadLimit: 16 << 20, Launch: trace.Launch{Argv: []string{name}},
	}, func() (trace.Sink, error) { return trace.Create(path) })
}

func makeRun(path, name string, calls int, now time.Time, v variant) error {
	w := newWriter(path, name, now)
	say := func(from trace.Side, format string, args ...any) {
		text := `{"jsonrpc":"2.0",` + fmt.Sprintf(format, args...) + "}"
		w.Add(&trace.Record{Time: now, Type: trace.Message, From: from, Message: text, Size: int64(len(text))})
	}
	say(trace.Client, `"id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	say(trace.Server, `"id":0,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":%q,"version":"1"}}`, name)
	if v.listing != "" {
		say(trace.Client, `"id":"list","method":"tools/list"`)
		say(trace.Server, `"id":"list","result":{"tools":[%s]}`, v.listing)
	}
	random := rand.New(rand.NewPCG(1+v.seed, 2))
	for id := 1; id <= calls; id++ {
		word, took := words[random.IntN(len(words))], time.Duration(200+random.IntN(20_000))*time.Microsecond
		if id == calls {
			word = needle
		}
		if id%200 == 0 {
			now = now.Add(4 * time.Second)
		}
		if id%500 == 7 {
			took += 2 * time.Second
		}
		say(trace.Client, `"id":%d,"method":"tools/call","params":{"name":%q,"arguments":{"query":%q,"page":%d}}`, id, tools[random.IntN(len(tools))], word, v.firstPage+random.IntN(5000))
		if now = now.Add(took); id%97 == 3 {
			w.Add(&trace.Record{Time: now, Type: trace.Stderr, Text: "warning: the index is locked", Size: 28})
			say(trace.Server, `"id":%d,"result":{"isError":true,"content":[{"type":"text","text":"The index is locked"}]}`, id)
		} else {
			when := "Monday"
			if v.noisy {
				when = fmt.Sprintf("%s by job %08x-%04x-4000-8000-%012x", now.UTC().Format(time.RFC3339Nano), rand.Uint32(), rand.IntN(1<<16), rand.Int64N(1<<48))
			}
			say(trace.Server, `"id":%d,"result":{"content":[{"type":"text","text":"Found %d notes.\nThe first is \"Plans for the week\", which was changed on %s."}]}`, id, random.IntN(90), when)
		}
		if now = now.Add(time.Millisecond); w.Buffered() > 1<<20 {
			if err := w.Flush(); err != nil {
				return err
			}
		}
	}
	return w.Close(now, trace.Ending{ExitCode: new(0), Asked: trace.AskedEOF})
}

// makeFolder writes sessions of 20 calls, ten minutes apart, for a dozen servers. They have names that the pruner takes for its own.
func makeFolder(dir string, count int) error {
	now := time.Now()
	for i := range count {
		started := now.Add(-time.Duration(i+1) * 10 * time.Minute)
		if err := makeSession(filepath.Join(dir, idAt(started)+".jsonl"), fmt.Sprint("server-", i%12), 20, started); err != nil {
			return err
		}
	}
	return nil
}
