package trace

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestTheUsualOpeningIsReadAsAnyOther(t *testing.T) {
	var e encoder
	line := string(trimLine(e.append(nil, &Record{
		Seq: 12, Time: time.Date(2026, 3, 14, 9, 0, 0, 5000, time.UTC), Type: Message, From: Server, Size: 40, Conn: 3, Message: `{"id":1,"result":{}}`,
	})))
	if new(Record).readOpening(line) == 0 {
		t.Fatalf("the encoder's %s is not taken as usual", line)
	}
	variants := []string{line[:len(line)-1] + `,"future":{}}`}
	for i := range len(line) {
		variants = append(variants, line[:i], line[:i]+line[i+1:])
		for _, c := range []string{"0", `"`, `\`, "}", " ", "x", ".", ","} {
			variants = append(variants, line[:i]+c+line[i:], line[:i]+c+line[i+1:])
		}
	}
	for _, variant := range variants {
		got, want := Decode([]byte(variant), Place{}), Decode([]byte(strings.Replace(variant, `{"seq"`, `{ "seq"`, 1)), Place{})
		if !reflect.DeepEqual(got, want) || got.Type != Damaged && !json.Valid([]byte(variant)) {
			t.Errorf("%s gives %+v, want %+v", variant, got, want)
		}
	}
}
