package trace

import (
	"strings"
	"time"
)

// readOpening takes the members that begin a message's line, if they are exactly as the
// encoder writes them, and returns their length. Otherwise it changes nothing, and returns 0.
func (r *Record) readOpening(line string) int {
	const afterTime, afterSide = `","type":"message","from":"`, `","size":`
	const sideAt = len(timeLayout) + len(afterTime)
	rest, ok := strings.CutPrefix(line, `{"seq":`)
	if !ok {
		return 0
	}
	seq, rest := cutCount(rest)
	rest, ok = strings.CutPrefix(rest, `,"time":"`)
	if !ok || len(rest) < sideAt+len(Client)+len(afterSide) || rest[len(timeLayout):sideAt] != afterTime {
		return 0
	}
	at, err := time.Parse(time.RFC3339, rest[:len(timeLayout)])
	from := side(rest[sideAt:][:len(Client)])
	rest, ok = strings.CutPrefix(rest[sideAt+len(Client):], afterSide)
	size, rest := cutCount(rest)
	if !ok || err != nil || from == "" || !strings.HasPrefix(rest, ",") {
		return 0
	}
	r.Seq, r.Time, r.Type, r.From, r.Size = seq, at, Message, from, size
	return len(line) - len(rest)
}

// cutCount cuts a number above 0 off the start of text. If there is none, the rest is empty.
func cutCount(text string) (n int64, rest string) {
	const longest = 18
	i := 0
	for ; i < len(text) && i < longest && text[i]-'0' <= 9; i++ {
		n = n*10 + int64(text[i]-'0')
	}
	if i == 0 || text[0] == '0' {
		return 0, ""
	}
	return n, text[i:]
}
