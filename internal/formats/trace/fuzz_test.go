package trace

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"sightglass/internal/testkit/seeds"
)

func drain(t *testing.T, r *Reader) (records []Record) {
	for {
		record, err := r.Next()
		if errors.Is(err, io.EOF) {
			return records
		} else if err != nil {
			t.Fatal(err)
		}
		records = append(records, record)
	}
}

func FuzzReader(f *testing.F) {
	for _, text := range seeds.Files(f, "testdata", ".jsonl") {
		f.Add(text, []byte{200}, uint16(0), "")
		for line := range strings.Lines(text) {
			f.Add("\uFEFF{\"sightglass\":1}\r\n\r\n"+line, []byte{3, 50}, uint16(6), "null")
		}
	}
	f.Fuzz(func(t *testing.T, text string, sizes []byte, member uint16, value string) {
		text = seeds.Swap(text, member, value)
		whole, err := NewReader(strings.NewReader(text))
		if err != nil {
			return
		}
		start, want := whole.Offset(), drain(t, whole)
		if whole.Transcoded() {
			return
		}
		for _, r := range want {
			if again, err := ReadAt(strings.NewReader(text), r.Place); err != nil || !reflect.DeepEqual(again, r) {
				t.Fatalf("%+v is read again as %+v: %v", r, again, err)
			}
			line := string(trimLine([]byte(text[r.Place.Offset:][:r.Place.Length])))
			spaced := strings.Replace(line, `{"seq"`, `{ "seq"`, 1) // this takes no shortcut
			if strings.HasPrefix(line, `{"seq"`) && !reflect.DeepEqual(r, Decode([]byte(spaced), r.Place)) {
				t.Fatalf("the shortcut gives %+v, want %+v", r, Decode([]byte(spaced), r.Place))
			}
		}
		// A whole value counts as a line before its ending comes, so only lines that are one value can be followed.
		growing := bytes.NewBufferString(text[:start])
		live, _ := NewReader(growing)
		var got []Record
		for _, piece := range seeds.Pieces(text[start:], sizes) {
			growing.Write(piece)
			got = append(got, drain(t, live)...)
		}
		for i := range want {
			if want[i].Type == Damaged {
				return
			}
			if i < len(got) {
				got[i].Place = want[i].Place
			}
		}
		if !whole.Torn() && !reflect.DeepEqual(got, want) {
			t.Fatalf("followed: %+v\nwhole: %+v", got, want)
		}
	})
}
