package diff

import (
	"fmt"
	"slices"
	"testing"

	"sightglass/internal/formats/trace"
	"sightglass/internal/redact"
	"sightglass/internal/testkit/tracetest"
)

// redactedSession writes calls, each its arguments and its result, as a proxy with that key would. With none, it stores no hashes.
func redactedSession(t *testing.T, key string, calls ...[2]string) string {
	b, r := tracetest.New("vault"), redact.New(redact.Rules{Key: func() []byte { return []byte(key) }})
	add := func(from trace.Side, message string) {
		out, kinds, _ := r.JSON([]byte(message))
		record := trace.Record{Type: trace.Message, From: from, Size: int64(len(message)), Message: string(out), Redacted: slices.Clone(kinds)}
		if key != "" {
			record.Removed = slices.Clone(r.Removed())
		}
		b.Record(record)
	}
	for id, c := range calls {
		add(trace.Client, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"open","arguments":%s}}`, id, c[0]))
		add(trace.Server, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"content":[],"structuredContent":%s}}`, id, c[1]))
	}
	return b.End(0).Write(t, t.TempDir())
}

func TestSecretsAreComparedByTheirHashes(t *testing.T) {
	type calls = [][2]string
	wrong, right := [2]string{`{"password":"Wrong-horse-1"}`, "{}"}, [2]string{`{"password":"Right-horse-2"}`, "{}"}
	file := func(first, second string) [2]string {
		return [2]string{"{}", `{"file":"A_TOKEN=` + first + `\nB_TOKEN=` + second + `"}`}
	}
	signIn := func(token string) calls {
		return calls{{"{}", `{"access_token":"` + token + `","refresh_token":"r` + token[1:] + `"}`}, {`{"token":"` + token + `"}`, "{}"}}
	}
	for name, c := range map[string]struct {
		keys          [2]string
		before, after calls
		want          Summary
	}{
		"equal":          {[2]string{"k", "k"}, calls{right}, calls{right}, Summary{Unchanged: 1}},
		"different":      {[2]string{"k", "k"}, calls{wrong}, calls{right}, Summary{Changed: 1}},
		"one of two":     {[2]string{"k", "k"}, calls{wrong, right}, calls{right}, Summary{Removed: 1, Unchanged: 1}},
		"other of two":   {[2]string{"k", "k"}, calls{wrong, right}, calls{wrong}, Summary{Removed: 1, Unchanged: 1}},
		"swapped":        {[2]string{"k", "k"}, calls{file("horse-11", "mouse-22")}, calls{file("mouse-22", "horse-11")}, Summary{Changed: 1}},
		"now the same":   {[2]string{"k", "k"}, calls{file("horse-11", "mouse-22")}, calls{file("horse-11", "horse-11")}, Summary{Changed: 1}},
		"another home":   {[2]string{"k", "j"}, calls{right}, calls{right}, Summary{Unchanged: 1, NotCompared: 1}},
		"an older trace": {[2]string{"", "k"}, calls{wrong}, calls{right}, Summary{Unchanged: 1, NotCompared: 1}},
		"from a sign-in": {[2]string{"k", "k"}, signIn("horse-11"), signIn("mouse-22"), Summary{Unchanged: 2, NotCompared: 3}},
	} {
		got, err := Compare(t.Context(), redactedSession(t, c.keys[0], c.before...), redactedSession(t, c.keys[1], c.after...), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got.Close(); got.Summary != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got.Summary, c.want)
		}
	}
}
