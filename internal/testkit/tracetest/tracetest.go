// Package tracetest builds traces for tests, through the real trace writer.
package tracetest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sightglass/internal/formats/trace"
)

// Epoch is when a built session starts, unless At says otherwise.
var Epoch = time.Date(2026, 3, 14, 9, 0, 0, 0, time.UTC)

// A Builder collects a session's records. Its clock moves only with Wait.
type Builder struct {
	// Header may be changed until the trace is written. An empty ID is derived
	// from the name and the time.
	Header trace.Header

	records []trace.Record // their times are relative to Epoch
	elapsed time.Duration
	ending  *trace.Ending
}

// New starts a session with the named server.
func New(name string) *Builder {
	return &Builder{Header: trace.Header{
		Time: Epoch, Name: name, Transport: "stdio", Capture: trace.Full, PayloadLimit: 16 << 20,
		Launch: trace.Launch{Argv: []string{name}, Program: "/usr/bin/" + name, Dir: "/home/sam", Path: "/usr/bin", ClientPath: "/usr/bin"},
	}}
}

// ID sets the session's id.
func (b *Builder) ID(id string) *Builder { b.Header.ID = id; return b }

// For sets the id of the client whose config named the server.
func (b *Builder) For(client string) *Builder { b.Header.Client = client; return b }

// At sets when the session starts.
func (b *Builder) At(start time.Time) *Builder { b.Header.Time = start; return b }

// Wait moves the clock.
func (b *Builder) Wait(d time.Duration) *Builder { b.elapsed += d; return b }

// Client adds a message or batch from the client. It panics on invalid JSON.
func (b *Builder) Client(message string) *Builder { return b.message(trace.Client, message) }

// Server adds a message or batch from the server. It panics on invalid JSON.
func (b *Builder) Server(message string) *Builder { return b.message(trace.Server, message) }

func (b *Builder) message(from trace.Side, message string) *Builder {
	var line bytes.Buffer
	if err := json.Compact(&line, []byte(message)); err != nil {
		panic(fmt.Sprintf("tracetest: %v in %s", err, message))
	}
	return b.Record(trace.Record{Type: trace.Message, From: from, Message: line.String(), Size: int64(line.Len())})
}

// Stderr adds a line of the server's stderr.
func (b *Builder) Stderr(text string) *Builder {
	return b.Record(trace.Record{Type: trace.Stderr, Text: text, Size: int64(len(text))})
}

// Stray adds a line of the server's stdout that is not JSON-RPC.
func (b *Builder) Stray(text string) *Builder {
	return b.Record(trace.Record{Type: trace.Stray, From: trace.Server, Text: text, Size: int64(len(text))})
}

// Gap adds a gap of lost records.
func (b *Builder) Gap(lost int64) *Builder {
	return b.Record(trace.Record{Type: trace.Gap, Lost: lost, Text: "no space left on device"})
}

// Record adds any record. Its number and time are filled in.
func (b *Builder) Record(r trace.Record) *Builder {
	r.Time = Epoch.Add(b.elapsed)
	b.records = append(b.records, r)
	return b
}

// End has the server exit by itself. A trace with no ending is a killed proxy's.
func (b *Builder) End(code int) *Builder { return b.EndWith(trace.Ending{ExitCode: &code}) }

// EndWith sets any ending. Its counts are filled in.
func (b *Builder) EndWith(e trace.Ending) *Builder { b.ending = &e; return b }

// Bytes returns the trace. As a session grows, each result starts with the one before.
func (b *Builder) Bytes() []byte {
	var sink Memory
	w := trace.NewWriter(b.header(), func() (trace.Sink, error) { return &sink, nil })
	for _, r := range b.records {
		if r.Time = b.Header.Time.Add(r.Time.Sub(Epoch)); r.Type == trace.Gap {
			w.Lose(r.Lost, r.Time, r.Text)
		} else {
			w.Add(&r)
		}
	}
	// A Memory with no capacity never fails.
	if b.ending != nil {
		_ = w.Close(b.Header.Time.Add(b.elapsed), *b.ending)
	} else {
		_ = w.Flush()
	}
	return sink.Data
}

func (b *Builder) header() trace.Header {
	h := b.Header
	if h.ID == "" {
		sum := sha256.Sum256([]byte(h.Name + h.Time.UTC().String()))
		h.ID = fmt.Sprintf("%x", sum[:6])
	}
	return h
}

// Write saves the trace in dir, which it creates, and returns its path.
func (b *Builder) Write(t testing.TB, dir string) string {
	t.Helper()
	path, _ := b.create(t, dir, false)
	return path
}

// Live is Write for a session that is still being recorded. sync appends what
// was added since, and stop lets go of the file as a proxy's exit or death does.
func (b *Builder) Live(t testing.TB, dir string) (path string, sync, stop func()) {
	t.Helper()
	path, sink := b.create(t, dir, true)
	stop = func() { sink.Close() }
	t.Cleanup(stop)
	return path, func() {
		t.Helper()
		info, err := os.Stat(path)
		if err == nil {
			_, err = sink.Write(b.Bytes()[info.Size():])
		}
		if err != nil {
			t.Fatal(err)
		}
	}, stop
}

func (b *Builder) create(t testing.TB, dir string, live bool) (string, trace.Sink) {
	t.Helper()
	path := filepath.Join(dir, b.header().ID+".jsonl")
	sink, err := trace.Create(path)
	if err == nil {
		_, err = sink.Write(b.Bytes())
	}
	if err == nil && !live {
		err = sink.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return path, sink
}
