package jsonrpc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/testkit/seeds"
)

// envelopes returns what pairing needs of each message. An id or a method that is cut in an outline is left out.
func envelopes(raw string) (all []string) {
	for m := range Each(raw) {
		if m.ID.IsObject() || m.ID.IsArray() || len(m.ID.Raw) > outlineString || len(m.Method) > outlineString/6 {
			return nil
		}
		all = append(all, fmt.Sprintf("%d %s %q", m.Kind, Key(m.ID), m.Method))
	}
	return all
}

func FuzzReductions(f *testing.F) {
	for _, raw := range seeds.Messages() {
		f.Add(raw, []byte{0, 5}, uint16(0))
		f.Add(raw, []byte{255}, uint16(outlineString-3))
	}
	f.Fuzz(func(t *testing.T, raw string, sizes []byte, padding uint16) {
		// Texts near the limits are too long to be found by chance.
		raw = strings.Replace(raw, `"text":"`, `"text":"`+strings.Repeat("x", int(padding)%(2*outlineString)), 1)
		var whole, pieced Outline
		whole.Feed([]byte(raw))
		for _, piece := range seeds.Pieces(raw, sizes) {
			pieced.Feed(piece)
		}
		if !bytes.Equal(whole.Bytes(), pieced.Bytes()) {
			t.Fatalf("whole %q\nin pieces %q", whole.Bytes(), pieced.Bytes())
		}
		if !json.Valid([]byte(raw)) {
			return
		}
		kept, _ := Metadata(raw)
		for name, reduced := range map[string]string{"outline": string(whole.Bytes()), "metadata": kept} {
			if !json.Valid([]byte(reduced)) {
				t.Fatalf("the %s is not JSON: %q", name, reduced)
			}
			if got, want := envelopes(reduced), envelopes(raw); want != nil && !slices.Equal(got, want) {
				t.Fatalf("the %s has %q, want %q", name, got, want)
			}
		}
	})
}

func FuzzNoise(f *testing.F) {
	for _, raw := range seeds.Messages() {
		f.Add(`ready [1/2] "{\`, raw)
	}
	f.Fuzz(func(t *testing.T, before, raw string) {
		line := before + raw
		noise, message := SplitNoise(line)
		if noise+message != line || message != "" && (!json.Valid([]byte(message)) || !IsMessage(strings.Trim(message, space))) {
			t.Fatalf("split into %q and %q", noise, message)
		}
		if want := strings.Trim(raw, space); json.Valid([]byte(raw)) && IsMessage(want) && strings.Trim(message, space) != want {
			t.Fatalf("found %q, want %q", message, want)
		}
	})
}

func FuzzRemove(f *testing.F) {
	for _, raw := range seeds.Messages() {
		f.Add(raw, uint8(5))
	}
	f.Fuzz(func(t *testing.T, raw string, mask uint8) {
		var all, got []json.RawMessage
		if json.Unmarshal([]byte(raw), &all) != nil {
			return
		}
		var want []json.RawMessage
		i := -1
		cuts := Remove(Root(raw).Elements(), func(Node) bool {
			if i++; mask>>(i%8)&1 == 0 {
				want = append(want, all[i])
			}
			return mask>>(i%8)&1 == 1
		})
		left := Without(raw, cuts)
		if err := json.Unmarshal(left, &got); err != nil || i+1 != len(all) || fmt.Sprintf("%s", got) != fmt.Sprintf("%s", want) {
			t.Fatalf("left %s, want %s: %v", left, want, err)
		}
	})
}
