package yamljson

import (
	"bufio"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/testkit/proptest"
)

func read(text string) (string, error) {
	var n yaml.Node
	if err := yaml.Unmarshal([]byte(text), &n); err != nil {
		return "", err
	}
	return NewReader(len(text)).JSON(&n)
}

func value(t *rapid.T, depth int) string {
	awkward := rapid.SampledFrom([]string{
		" ", "\n", "\t", "\r", "#", ": ", "- ", "'", `"`, "<<", "~", "null", "yes", "1e400", "0x1f", "1_0", "2026-01-01", "|", "é", "\u2028", "\u00a0", "😀", "\x00", "a", "---",
		"True", "n", ":", ",", "*a", "&a", "]", "?", "\\", strings.Repeat("k", 127),
	})
	text := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOfN(awkward, 0, 5), func(parts []string) string { return strings.Join(parts, "") }))
	var parts []string
	switch kind := rapid.IntRange(0, 1+2*min(depth, 1)).Draw(t, "kind"); kind {
	case 0:
		return jsonrpc.Quote(text.Draw(t, "text"))
	case 1:
		return rapid.SampledFrom([]string{"null", "true", "false", "-0", "1.0", "1E5", "1e400", "12345678901234567890123"}).Draw(t, "scalar")
	case 2:
		for range rapid.IntRange(0, 3).Draw(t, "length") {
			parts = append(parts, value(t, depth-1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	for range rapid.IntRange(0, 3).Draw(t, "length") {
		parts = append(parts, jsonrpc.Quote(text.Draw(t, "name"))+":"+value(t, depth-1))
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func written(object string, order func(a, b string) int) string {
	var text strings.Builder
	w := Writer{Out: bufio.NewWriter(&text), Order: order}
	w.block(gjson.Parse(object), 0)
	w.Out.Flush()
	return text.String()
}

func TestTheWriterWritesAsTheLibraryDoes(t *testing.T) {
	same := func(json string, order func(a, b string) int) error {
		if got, want := written(json, order), string(Bytes(nodeAt(gjson.Parse(json), order, 0))); got != want {
			return fmt.Errorf("%s is written as\n%s\nand not\n%s", json, got, want)
		}
		return nil
	}
	proptest.Check(t, func(t *rapid.T) {
		if err := same(`{"v":`+value(t, 4)+`}`, rapid.SampledFrom([]func(a, b string) int{nil, strings.Compare}).Draw(t, "order")); err != nil {
			t.Fatal(err)
		}
	})
	deep := strings.Repeat(`{"a":[`, maxDepth/2+2) + `"b, c", "d\ne", { }` + strings.Repeat("]}", maxDepth/2+2)
	for _, json := range []string{deep, `{"a": [ ], "b": { }, "c": [ 1 , { "d" : null } ]}`, "{\"\xff\":\"a\xff\"}"} {
		if err := same(json, nil); err != nil {
			t.Error(err)
		}
	}
}

func TestJSONComesBackExactly(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		want := `{"v":` + value(t, 4) + `}`
		text := written(want, nil)
		if got, err := read(text); got != want {
			t.Fatalf("got %s, %v from\n%s", got, err, text)
		}
	})
}

func TestYAMLAsPeopleTypeIt(t *testing.T) {
	got, err := read("base: &b {a: 1, b: 0x10}\nown:\n  <<: [*b, {c: ~, a: 3}]\n  b: True\nday: 2026-01-02\nsmall: .5\nall: .inf\n7: x\n")
	if want := `{"base":{"a":1,"b":16},"own":{"b":true,"a":1,"c":null},"day":"2026-01-02","small":0.5,"all":".inf","7":"x"}`; got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAliasesCannotExpandWithoutBound(t *testing.T) {
	for _, level := range []string{"a%d: &a%[1]d [*a%[2]d, *a%[2]d, *a%[2]d]\n", "a%d: &a%[1]d {<<: [*a%[2]d, *a%[2]d, *a%[2]d]}\n"} {
		text := "a0: &a0 {}\n"
		for i := range 40 {
			text += fmt.Sprintf(level, i+1, i)
		}
		if _, err := read(text); !errors.Is(err, ErrExpands) {
			t.Errorf("%s: %v", level, err)
		}
	}
	if _, err := read("a: &a [*a]"); err == nil {
		t.Error("a cycle was read")
	}
}
