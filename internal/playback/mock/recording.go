// Package mock plays a server from a recording. It holds only where each message
// lies in the file, and reads a payload when a client asks for it.
package mock

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/session"
)

// A Recording is a session, indexed by what its client asked. It is safe for concurrent use.
type Recording struct {
	// Name is the server's.
	Name string
	// Calls counts the tool calls, resource reads and prompt gets that have an answer.
	Calls int

	mu     sync.Mutex // guards the reading of stream
	stream *session.Stream

	legacy     bool
	modern     []string // the revisions without a handshake that were spoken
	handshakes []*exchange
	index      index
	tasks      map[string]*task
	// written holds a snapshot's messages that have placeholders, by the numbers of their records.
	written map[int64]string
	filler  snapshot.Filler
}

// A ref is where one message lies.
type ref struct {
	place trace.Place
	index int32 // within a batch
}

func (r ref) exists() bool { return r.place.Length > 0 }

// An exchange is one message of the client's, and what the server sent because of it.
type exchange struct {
	request, answer ref
	took            time.Duration // from the last of during, or else from the request
	during, after   []step
	// why says what became of a request that has no answer.
	why string
}

// A step is a notification or a request from the server.
type step struct {
	ref
	delay time.Duration // since what came before it
	// awaited marks a request that the client answered before the server went on.
	awaited bool
	// once marks news that is stale when an answer is repeated. A client that lists
	// again at each list_changed would otherwise never stop.
	once bool
	// idle marks what came unasked and says nothing new, and so is sent only on time.
	idle bool
}

// Load reads a session or a snapshot, and refuses one that cannot stand in for its server.
func Load(path string) (*Recording, error) {
	r := &Recording{tasks: map[string]*task{}}
	l := newLoader(r)
	stream, err := session.Open(path, session.Observer{Message: l.message, Settled: l.settled, Snapshot: func(f *snapshot.File) { r.written = f.Unfilled() }})
	if err != nil {
		return nil, err
	}
	r.stream, r.Name = stream, stream.Header.Name
	if err := l.read(); err != nil {
		stream.Close()
		return nil, fmt.Errorf("cannot mock %s: %w", r.Name, err)
	}
	return r, nil
}

// Close closes the file.
func (r *Recording) Close() { r.stream.Close() }

// Notices lists, in sentences, what the recording has lost.
func (r *Recording) Notices() []string {
	if r.stream.Lost+r.stream.Damaged == 0 {
		return nil
	}
	return r.stream.Notices()
}

// Legacy reports whether a client must shake hands, since nothing was recorded without that.
func (r *Recording) Legacy() bool { return len(r.modern) == 0 }

// read returns a message that is invalid if the file no longer has it.
func (r *Recording) read(at ref) jsonrpc.Message { return r.readFilled(at, nil) }

// read gives the client values that fit a snapshot's placeholders.
func (c *conn) read(at ref) jsonrpc.Message { return c.readFilled(at, &c.filler) }

func (r *Recording) readFilled(at ref, filler *snapshot.Filler) jsonrpc.Message {
	r.mu.Lock()
	record, err := r.stream.RecordAt(at.place)
	r.mu.Unlock()
	if err != nil || record.Type != trace.Message {
		return jsonrpc.Message{}
	}
	if written := r.written[record.Seq]; filler != nil && written != "" {
		record.Message = filler.Fill(written, time.Now())
	}
	if messages := slices.Collect(jsonrpc.Each(record.Message)); int(at.index) < len(messages) {
		return messages[at.index]
	}
	return jsonrpc.Message{}
}
