package trace

import (
	"encoding/json"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/rawjson"
	"sightglass/internal/redact"
)

func valueLength(text string) int { return rawjson.End(text, 0) }

// decode never fails: a line that cannot be read is a Damaged record. The record's strings share line's memory.
func (r *Record) decode(line string, place Place, message Scanner) {
	*r = Record{}
	c := rawjson.Inside(line, r.readOpening(line))
	if isObject := c.Offset() > 0 || c.Enter('{'); !isObject || !r.readMembers(&c, line, message) || !r.complete(line) {
		*r = Record{Type: Damaged}
	}
	r.Place = place
}

func (r *Record) readMembers(c *rawjson.Cursor, line string, message Scanner) bool {
	for name := ""; c.Member(&name); {
		if name != "message" {
			if !r.set(name, gjson.Parse(c.Value())) {
				return false
			}
			continue
		}
		start := c.Offset()
		length := message(line[start:])
		if length < 0 {
			return false
		}
		r.Message = line[start : start+length]
		c.MoveTo(start + length)
	}
	return c.Finished()
}

// set takes a member other than the message, and reports whether it can be read.
func (r *Record) set(name string, v gjson.Result) bool {
	switch name {
	case "seq":
		r.Seq = v.Int()
	case "time":
		r.Time, _ = time.Parse(time.RFC3339, v.Str)
	case "type":
		r.Type = Type(v.Str)
	case "from":
		r.From = side(v.Str)
	case "size":
		r.Size = v.Int()
	case "text":
		r.Text = v.Str
	case "payload":
		r.Payload = Payload(v.Str)
	case "redacted":
		for kind := range v.Values() {
			r.Redacted = append(r.Redacted, kind.Str)
		}
	case "removed":
		for m := range v.Values() {
			r.Removed = append(r.Removed, redact.Removal{Kind: m.Get("kind").Str, Name: m.Get("name").Str, Hash: m.Get("hash").Str})
		}
	case "invalidUtf8":
		r.InvalidUTF8 = v.Bool()
	case "unterminated":
		r.Unterminated = v.Bool()
	case "diverted":
		r.Diverted = v.Bool()
	case "blocked":
		r.Blocked = v.Bool()
	case "refused":
		r.Refused = v.Bool()
	case "injected":
		r.Injected = v.Bool()
	case "tools":
		r.Tools = new(Tools)
		_ = json.Unmarshal([]byte(v.Raw), r.Tools) // the text says the same
	case "conn":
		r.Conn = v.Int()
	case "exchange":
		r.Exchange = v.Int()
	case "redelivered":
		r.Redelivered = v.Bool()
	case "http":
		r.HTTP = new(Step)
		return json.Unmarshal([]byte(v.Raw), r.HTTP) == nil
	case "lost":
		r.Lost = v.Int()
	}
	return true
}

// complete reads an ending, and reports whether the record has what its type needs.
func (r *Record) complete(line string) bool {
	switch r.Type {
	case Message:
		return r.Message != "" && r.From != ""
	case HTTP:
		return r.HTTP != nil
	case End:
		r.Lost, r.Ending = 0, new(Ending)
		return json.Unmarshal([]byte(line), r.Ending) == nil
	}
	return r.Type != ""
}

// side returns a constant, so that keeping it does not keep the whole line.
func side(s string) Side {
	switch Side(s) {
	case Client:
		return Client
	case Server:
		return Server
	}
	return ""
}
