package trace

import (
	"reflect"
	"testing"
	"time"
)

func TestThePlainDecoderAgreesWithTheGeneralOne(t *testing.T) {
	var e encoder
	line := string(trimLine(e.append(nil, &Record{
		Seq: 12, Time: time.Date(2026, 3, 14, 9, 0, 0, 5000, time.UTC), Type: Message, From: Server, Size: 40, Message: `{"id":1,"result":{}}`,
	})))
	if _, ok := decodePlain(line); !ok {
		t.Fatalf("the encoder's %s is not taken as plain", line)
	}
	variants := []string{line[:len(line)-1] + `,"future":{}}`}
	for i := range len(line) {
		variants = append(variants, line[:i], line[:i]+line[i+1:])
		for _, c := range []string{"0", `"`, `\`, "}", " ", "x"} {
			variants = append(variants, line[:i]+c+line[i:], line[:i]+c+line[i+1:])
		}
	}
	for _, variant := range variants {
		if got, want := decode(variant), decodeAny(variant); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, want %+v", variant, got, want)
		}
	}
}
