package diff

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

var anyMode = rapid.SampledFrom([]Mode{Structural, Semantic, Strict})

// anyCall has few forms, so that repeats are common.
var anyCall = rapid.StringMatching(`[abc]:[12]=[12]`)

var anyBurst = rapid.Map(rapid.SliceOfN(anyCall, 1, 3), func(calls []string) string { return strings.Join(calls, "&") })

func played(calls []string) *script { return legacy().plays(strings.Join(calls, " ")) }

func TestASessionEqualsItself(t *testing.T) {
	proptest.Check(t, func(r *rapid.T) {
		bursts := rapid.SliceOfN(anyBurst, 0, 12).Draw(r, "bursts")
		file := played(bursts).write(t)
		if c := compareFiles(t, file, file, Rules{Mode: anyMode.Draw(r, "mode")}); c.Different() || c.Summary != (Summary{Unchanged: c.Len()}) {
			r.Fatalf("against itself: %+v", c.Summary)
		}
		var shuffled []string
		for _, burst := range bursts {
			shuffled = append(shuffled, strings.Join(rapid.Permutation(strings.Split(burst, "&")).Draw(r, "order"), "&"))
		}
		if c := compareFiles(t, file, played(shuffled).write(t), Rules{}); c.Different() {
			r.Fatalf("against another run: %s", story(c))
		}
	})
}

func TestSwappingSidesSwapsAddedAndRemoved(t *testing.T) {
	proptest.Check(t, func(r *rapid.T) {
		bursts := rapid.SliceOfN(anyBurst, 0, 12)
		a, b, rules := played(bursts.Draw(r, "a")).write(t), played(bursts.Draw(r, "b")).write(t), Rules{Mode: anyMode.Draw(r, "mode")}
		there, back := compareFiles(t, a, b, rules).Summary, compareFiles(t, b, a, rules).Summary
		if back.Added, back.Removed = back.Removed, back.Added; there != back {
			r.Fatalf("%+v, and swapped %+v", there, back)
		}
	})
}

func TestOneEditIsFoundAsOne(t *testing.T) {
	proptest.Check(t, func(r *rapid.T) {
		calls := rapid.SliceOfN(anyCall, 1, 20).Draw(r, "calls")
		at, edited, want := rapid.IntRange(0, len(calls)-1).Draw(r, "at"), slices.Clone(calls), Summary{Unchanged: len(calls) - 1}
		switch rapid.SampledFrom([]string{"insert", "remove", "argument", "answer"}).Draw(r, "edit") {
		case "insert":
			edited, want.Added, want.Unchanged = slices.Insert(edited, at, anyCall.Draw(r, "new")), 1, len(calls)
		case "remove":
			edited, want.Removed = slices.Delete(edited, at, at+1), 1
		case "argument":
			edited[at], want.Changed = calls[at][:2]+string(calls[at][2]^3)+calls[at][3:], 1
		case "answer":
			edited[at], want.Changed = calls[at]+"0", 1
		}
		c := compare(t, played(calls), played(edited))
		if want.Ignored = c.Summary.Ignored; c.Summary != want || strings.Contains(story(c), " ") {
			r.Fatalf("got %s", story(c))
		}
	})
}

func anyValue(depth int) *rapid.Generator[any] {
	leaf := rapid.SampledFrom([]any{nil, true, 1, 2, "x", "y", uuid(1), uuid(2), `{"in":[1]}`, `{"in":[2,1]}`})
	if depth == 0 {
		return leaf
	}
	name := rapid.SampledFrom([]string{"a", "b", "", "0", "*", "**", "a.b", `"]`, "$", "'", "/", " ", "é\u00a0", "\r", uuid(3)})
	return rapid.OneOf(leaf, rapid.SliceOfN(anyValue(depth-1), 0, 4).AsAny(), rapid.MapOfN(name, anyValue(depth-1), 0, 3).AsAny())
}

func encoded(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func TestAChangesPatternIgnoresIt(t *testing.T) {
	proptest.Check(t, func(r *rapid.T) {
		a, b := encoded(map[string]any{"a": anyValue(3).Draw(r, "a")}), encoded(map[string]any{"a": anyValue(3).Draw(r, "b")})
		mode := anyMode.Draw(r, "mode")
		for _, change := range values(mode, a, b).Changes {
			for _, pattern := range []string{change.Pattern, change.Path} {
				if slices.ContainsFunc(values(mode, a, b, pattern).Changes, func(left Change) bool { return left.Path == change.Path }) {
					r.Fatalf("%s does not ignore %s", pattern, change.Path)
				}
			}
		}
	})
}

func TestOneInsertedElementIsOneChange(t *testing.T) {
	proptest.Check(t, func(r *rapid.T) {
		list := rapid.SliceOfN(anyValue(2), 1, 12).Draw(r, "list")
		at := rapid.IntRange(0, len(list)-1).Draw(r, "at")
		rerun := strings.NewReplacer(uuid(1), uuid(8), uuid(2), uuid(9)).Replace(encoded(list))
		got := values(Semantic, encoded(append([]any{}, slices.Delete(list, at, at+1)...)), rerun)
		if len(got.Changes) != 1 || got.Changes[0].Kind != Added {
			r.Fatalf("got %s", brief(got))
		}
	})
}

func TestCommonIsACommonSubsequence(t *testing.T) {
	proptest.Check(t, func(r *rapid.T) {
		longest := rapid.SampledFrom([]int{6, 100, 3000}).Draw(r, "longest")
		tokens := rapid.SliceOfN(rapid.Uint64Range(0, rapid.SampledFrom([]uint64{1, 5, 5000}).Draw(r, "kinds")), longest/3, longest)
		a, b := tokens.Draw(r, "a"), tokens.Draw(r, "b")
		links, back, last := common(a, b), common(b, a), link{-1, -1}
		if len(back) != len(links) {
			r.Fatalf("%d links, and swapped %d", len(links), len(back))
		}
		for i, l := range links {
			if l.a <= last.a || l.b <= last.b || a[l.a] != b[l.b] || back[i] != (link{l.b, l.a}) {
				r.Fatalf("link %v after %v", l, last)
			}
			last = l
		}
		if longest <= 100 {
			if best := likest(len(a), len(b), func(i, j int) int { return btoi(a[i] == b[j]) }); len(links) != len(best) {
				r.Fatalf("%d links where there can be %d", len(links), len(best))
			}
		}
	})
}

func TestNoiseLiesInOrderWithinAnyText(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"2026-03-14", "T", "09:00", ":07", ".5", "Z", " ", "Mar 4 ", " 2026", "20260314", "_", "090000", "at ", "1773478800", "due ", uuid(1),
		"/tmp/", "/T/", `\Temp\`, `C:\`, "/var", "cursor", "token", "=", "a81f3c9d", "eyJ", ".", "é", "\n", "-",
	})
	proptest.Check(t, func(r *rapid.T) {
		text, done := strings.Join(rapid.SliceOfN(piece, 0, 60).Draw(r, "text"), ""), 0
		spans := noiseIn(nil, "", text)
		for _, span := range spans {
			if span.start < done || span.end <= span.start || span.end > len(text) {
				r.Fatal(spans)
			}
			done = span.end
		}
	})
}
