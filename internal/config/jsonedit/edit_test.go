package jsonedit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func TestEditsFollowTheLayout(t *testing.T) {
	for _, c := range []struct {
		got  []byte
		want string
	}{
		{parse(t, "[1,2]").Insert(1, "8", "9"), "[1,8,9,2]"},
		{parse(t, "[\r\n\t1\r\n]").Insert(1, "2"), "[\r\n\t1,\r\n\t2\r\n]"},
		{parse(t, "[1, 2,]").Remove(0, 2), "[]"},
		{parse(t, "{\n  \"a\": 1\n}").Set("b", "2"), "{\n  \"a\": 1,\n  \"b\": 2\n}"},
		{parse(t, BOM+`{"a":1} // b`).Set("a", "2"), BOM + `{"a":2} // b`},
		{parse(t, `{"a": 1}`).Delete("b"), `{"a": 1}`},
		{parse(t, `{"a": 1, "a": 2,}`).Delete("a"), `{}`},
		{parse(t, BOM+`{"o": {"a": 1, "b": 2, "\u0061": 3, "a": 4}} // c`).Get("o").Delete("a"), BOM + `{"o": {"b": 2}} // c`},
		{parse(t, "{\"a\": 1, // of a\n\"b\": 2, \"c\": 3}").Delete("b"), "{\"a\": 1, // of a\n\"c\": 3}"},
	} {
		if string(c.got) != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

// laidOut puts white space, comments and perhaps a trailing comma round items.
func laidOut(t *rapid.T, brackets string, items []string) string {
	gaps := rapid.SampledFrom([]string{"", " ", "\n  ", "\r\n\t", " // note ,]\n", "/* note \xe9\n\" */"})
	text := gaps.Draw(t, "gap") + brackets[:1]
	for i, item := range items {
		text += gaps.Draw(t, "gap") + item + gaps.Draw(t, "gap")
		if i < len(items)-1 || rapid.Bool().Draw(t, "trailing comma") {
			text += ","
		}
	}
	return text + gaps.Draw(t, "gap") + brackets[1:] + gaps.Draw(t, "gap")
}

func TestRemoveUndoesInsert(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		items := []string{"1", "2", "3"}[:rapid.IntRange(0, 3).Draw(t, "items")]
		added := []string{"8", "9"}[:rapid.IntRange(1, 2).Draw(t, "added")]
		at := rapid.IntRange(0, len(items)).Draw(t, "at")
		text := laidOut(t, "[]", items)
		edited := parse(t, string(parse(t, text).Insert(at, added...)))
		if want := slices.Concat(items[:at], added, items[at:]); !slices.Equal(edited.Strings(), want) {
			t.Fatalf("got %q, want %q", edited.Raw(), want)
		}
		if got := string(edited.Remove(at, at+len(added))); got != text {
			t.Fatalf("got back %q, want %q", got, text)
		}
	})
}

func TestDeleteUndoesAdd(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		members := []string{`"a":1`, `"b" : 2`, `"c": /* note */ 3`}[:rapid.IntRange(0, 3).Draw(t, "members")]
		text := laidOut(t, "{}", members)
		after := rapid.SampledFrom([]string{"", "a", "b", "c"}).Draw(t, "after")
		edited := parse(t, string(parse(t, text).Add(after, "new", "[0]")))
		if edited.Get("new").Raw() != "[0]" || len(edited.Members()) != len(members)+1 {
			t.Fatalf("got %q", edited.Raw())
		}
		if got := string(edited.Delete("new")); got != text {
			t.Fatalf("got back %q, want %q", got, text)
		}
	})
}

func TestDeleteLeavesNoMemberOfThatName(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		var members, want, got []string
		for i, name := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b"}), 0, 5).Draw(t, "names") {
			member := fmt.Sprintf("%q:%d", name, i)
			if members = append(members, member); name != "a" {
				want = append(want, member)
			}
		}
		edited := parse(t, string(parse(t, laidOut(t, "{}", members)).Delete("a")))
		for _, m := range edited.AllMembers() {
			got = append(got, m.Name.Raw()+":"+m.Value.Raw())
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", edited.Raw(), want)
		}
	})
}

func TestWithoutCommentsKeepsTheValues(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		root := parse(t, laidOut(t, "{}", []string{`"a":` + laidOut(t, "[]", []string{`"//x"`, "2"})}))
		plain := root.WithoutComments()
		if got := fmt.Sprint(parse(t, plain).Get("a").Strings()); got != "[//x 2]" || strings.Contains(plain, "note") {
			t.Fatalf("got %q", plain)
		}
	})
}

func TestQuoteRoundTrips(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		want := rapid.String().Draw(t, "text")
		if quoted := Quote(want); !json.Valid([]byte(quoted)) || parse(t, quoted).String() != want {
			t.Fatalf("%q is quoted as %s", want, quoted)
		}
	})
}
