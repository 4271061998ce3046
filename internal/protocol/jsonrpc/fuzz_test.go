package jsonrpc

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"sightglass/internal/testkit/seeds"
)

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
