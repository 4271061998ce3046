// Package sse parses server-sent events as they arrive, in bounded memory.
package sse

import (
	"bytes"
	"io"
	"iter"
	"strconv"
	"time"
)

const (
	// maxField is how much of an event's type or id is kept.
	maxField      = 4096
	byteOrderMark = "\uFEFF"
	longestName   = len(byteOrderMark + "retry")
)

// An Event is the lines up to a blank one. One that holds only a comment, an
// id or a retry is an Event too, with no data.
type Event struct {
	Type  string // empty stands for "message"
	ID    string // this event's own id, if HasID
	HasID bool
	Retry time.Duration // zero if the event sets none
	// Data is the data lines, joined by newlines and cut at the limit. It is valid until the parser's next call.
	Data []byte
	Size int64 // of the data before any cut
}

// IsMessage reports whether e has data, and the type that carries JSON-RPC.
func (e Event) IsMessage() bool { return e.Size > 0 && (e.Type == "" || e.Type == "message") }

// Cut reports whether Data is only the start of the data.
func (e Event) Cut() bool { return int64(len(e.Data)) < e.Size }

// A Parser reads one stream, given in pieces of any size.
type Parser struct {
	Limit int       // how many bytes of an event's data to hold
	Sink  io.Writer // if set, is given all data as it arrives, whatever the limit

	event       Event
	name, value []byte // of the current line; the value of a data line is not held here
	inValue     bool   // the line's colon has passed
	afterColon  bool   // and was the last byte
	afterCR     bool
	hasData     bool
	pastFirst   bool // the first line's name has been read
}

// Next consumes data up to the end of the next event, and returns how many bytes
// that was. If no event ends in data, it consumes all of it and ok is false.
func (p *Parser) Next(data []byte) (n int, e Event, ok bool) {
	for n < len(data) && !ok {
		if p.afterCR {
			if p.afterCR = false; data[n] == '\n' {
				n++
				continue
			}
		}
		end := bytes.IndexAny(data[n:], "\r\n")
		if end < 0 {
			p.add(data[n:])
			return len(data), Event{}, false
		}
		p.add(data[n : n+end])
		p.afterCR = data[n+end] == '\r'
		n += end + 1
		ok = p.endLine()
	}
	if !ok {
		return n, Event{}, false
	}
	if p.afterCR && n < len(data) && data[n] == '\n' {
		n, p.afterCR = n+1, false
	}
	e, p.event, p.hasData = p.event, Event{Data: p.event.Data[:0]}, false
	if cap(e.Data) > 64<<10 {
		p.event.Data = nil
	}
	return n, e, true
}

// Between reports whether nothing of an event has been read since the last, but for whole comments.
func (p *Parser) Between() bool {
	return len(p.name) == 0 && !p.inValue && !p.hasData && p.event.Type == "" && !p.event.HasID && p.event.Retry == 0
}

func (p *Parser) add(part []byte) {
	if !p.inValue {
		name, value, found := bytes.Cut(part, []byte(":"))
		p.name = appendUpTo(p.name, name, longestName+1)
		if !found {
			return
		}
		p.endName()
		part, p.inValue, p.afterColon = value, true, true
	}
	if p.afterColon && len(part) > 0 {
		part, p.afterColon = bytes.TrimPrefix(part, []byte(" ")), false
	}
	if string(p.name) == "data" {
		p.addData(part)
	} else {
		p.value = appendUpTo(p.value, part, maxField)
	}
}

func (p *Parser) endName() {
	if !p.pastFirst {
		p.name, p.pastFirst = bytes.TrimPrefix(p.name, []byte(byteOrderMark)), true
	}
	if string(p.name) == "data" {
		if p.hasData {
			p.addData([]byte("\n"))
		}
		p.hasData = true
	}
}

func (p *Parser) addData(part []byte) {
	p.event.Size += int64(len(part))
	p.event.Data = appendUpTo(p.event.Data, part, p.Limit)
	if p.Sink != nil {
		_, _ = p.Sink.Write(part) // a sink's trouble is not the stream's
	}
}

// endLine reports whether the line was blank.
func (p *Parser) endLine() (blank bool) {
	if !p.inValue {
		p.endName()
		blank = len(p.name) == 0
	}
	switch string(p.name) {
	case "event":
		p.event.Type = string(p.value)
	case "id":
		if bytes.IndexByte(p.value, 0) < 0 {
			p.event.ID, p.event.HasID = string(p.value), true
		}
	case "retry":
		if ms, err := strconv.ParseUint(string(p.value), 10, 31); err == nil {
			p.event.Retry = time.Duration(ms) * time.Millisecond
		}
	}
	p.name, p.value, p.inValue, p.afterColon = p.name[:0], p.value[:0], false, false
	return blank
}

func appendUpTo(dst, src []byte, limit int) []byte {
	return append(dst, src[:min(len(src), limit-len(dst))]...)
}

// Events yields r's events, holding at most limit bytes of each one's data, and
// then r's error unless that is io.EOF. An event that never ends is not yielded.
func Events(r io.Reader, limit int) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		p, buffer := Parser{Limit: limit}, make([]byte, 8<<10)
		for {
			size, err := r.Read(buffer)
			for data := buffer[:size]; len(data) > 0; {
				n, e, ok := p.Next(data)
				if data = data[n:]; ok && !yield(e, nil) {
					return
				}
			}
			if err != nil {
				if err != io.EOF {
					yield(Event{}, err)
				}
				return
			}
		}
	}
}

// Append adds e to dst as it goes on the wire.
func Append(dst []byte, e Event) []byte {
	if e.Type != "" {
		dst = append(append(append(dst, "event: "...), e.Type...), '\n')
	}
	if e.HasID {
		dst = append(append(append(dst, "id: "...), e.ID...), '\n')
	}
	if e.Retry > 0 {
		dst = append(strconv.AppendInt(append(dst, "retry: "...), e.Retry.Milliseconds(), 10), '\n')
	}
	for line := range bytes.SplitSeq(e.Data, []byte("\n")) {
		// A carriage return would end the line. In JSON it can only be white space.
		dst = append(append(append(dst, "data: "...), bytes.ReplaceAll(line, []byte("\r"), nil)...), '\n')
	}
	return append(dst, '\n')
}
