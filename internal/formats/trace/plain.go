package trace

import (
	"strings"
	"time"
)

// decodePlain reads the commonest line, a message with no flags exactly as the
// encoder writes it, without walking the message a second time. It gives what
// decodeAny would, or false.
func decodePlain(line string) (r Record, ok bool) {
	rest, ok := line, true
	expect := func(literal string) {
		if ok {
			rest, ok = strings.CutPrefix(rest, literal)
		}
	}
	take := func(n int) (part string) {
		if ok = ok && len(rest) >= n; ok {
			part, rest = rest[:n], rest[n:]
		}
		return part
	}
	number := func() (n int64) {
		const longest = 18
		i := 0
		for ; i < len(rest) && i < longest && rest[i]-'0' <= 9; i++ {
			n = n*10 + int64(rest[i]-'0')
		}
		ok = ok && i > 0 && rest[0] != '0'
		take(i)
		return n
	}
	expect(`{"seq":`)
	r.Seq = number()
	expect(`,"time":"`)
	stamp := take(len(timeLayout))
	expect(`","type":"message","from":"`)
	r.From = side(take(len(Client)))
	expect(`","size":`)
	r.Size = number()
	expect(`,"message":`)
	if !ok || r.From == "" || !strings.HasPrefix(rest, "{") || !strings.HasSuffix(rest, "}}") {
		return Record{}, false
	}
	var err error
	r.Type, r.Message = Message, rest[:len(rest)-1]
	r.Time, err = time.Parse(time.RFC3339, stamp)
	// Had other fields followed the message, this would not be one value.
	return r, err == nil && valid(r.Message)
}
