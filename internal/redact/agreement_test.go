package redact

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

// phrases are secrets, near misses and filler, of many lengths so that they fall at every alignment.
var phrases = rapid.SampledFrom(append(slices.Sorted(maps.Values(shaped)),
	knownSecret, "ACME-42", "Bearer "+noise, "db://sam:hunter2@host", "db://:p@h", "password=hunter2", "API_KEY: hunter2", "--token hunter2",
	"<password>hunter2</password>", "whsec_"+noise, "ghp_"+noise[:16], "sk-"+noise[:16],
	"ghp_"+noise[:15], "sk-"+noise[:15], "task-"+noise, "AKIA"+noise[:8], "xoxz-"+noise, "eyJ"+noise, "Bearer of", "https://host:80/a", "ACME-", knownSecret[:9],
	"max_tokens=40", "--verbose", "<b>bold</b>", "a", "an", "the", "é", "😀", "\u2028", `C:\new\table`, `\u0041`, `"said"`, "{ }", noise,
))

func sentence(t *rapid.T) string {
	out := "Note1234" // under a secret's name this is no label, which the reference could not judge
	for _, phrase := range rapid.SliceOfN(phrases, 0, 6).Draw(t, "phrases") {
		out += rapid.SampledFrom([]string{" ", "\n", "\t", "\r\n", " é "}).Draw(t, "gap") + phrase
	}
	return out
}

// document writes JSON with secrets in every sort of place, and escapes anywhere.
func document(t *rapid.T, depth int) string {
	sort := rapid.IntRange(0, 9).Draw(t, "sort")
	if depth == 0 {
		sort %= 3
	}
	text := func() string { return spell(t, sentence(t)) }
	var parts []string
	switch sort {
	case 0, 1:
		return text()
	case 2:
		return rapid.SampledFrom([]string{"0", "-12.5e3", "true", "null", `""`}).Draw(t, "scalar")
	case 3:
		for range rapid.IntRange(0, 3).Draw(t, "elements") {
			parts = append(parts, document(t, depth-1))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case 4:
		return spell(t, "{"+spell(t, "inner")+":"+document(t, depth-1)+"}")
	case 5:
		name := rapid.SampledFrom([]string{"Authorization", "Accept"}).Draw(t, "name")
		parts = rapid.Permutation([]string{spell(t, "name") + ":" + spell(t, name), spell(t, "value") + ":" + text()}).Draw(t, "order")
	case 6:
		return "[" + spell(t, rapid.SampledFrom([]string{"--auth-token", "X-Api-Key", "--port"}).Draw(t, "flag")) + "," + text() + "]"
	default:
		keys := rapid.SampledFrom([]string{
			"password", "clientSecret", "X-API-KEY", "a_rather_long_api_key", "text", "é", "max_tokens", "passwords_seen_id", "a ACME-7", "of " + knownSecret,
		})
		for _, key := range rapid.SliceOfNDistinct(keys, 0, 4, rapid.ID).Draw(t, "keys") {
			parts = append(parts, spell(t, key)+" : "+document(t, depth-1))
		}
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func agreesWithTheReference(t *rapid.T) {
	r := New(referenceRules)
	for range 3 {
		src := `{"result":` + document(t, 3) + "}"
		in, _ := decode(src)
		out, _ := decode(firstSight(t, r, src))
		if got, want := unfold(out), unfold(reference(in, false)); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\n got %q\nwant %q", src, got, want)
		}
		// Remembering may remove more, and never less.
		whole, _ := decode(redactJSON(t, New(referenceRules), src))
		if !hidesNoLess(unfold(whole), unfold(out)) {
			t.Fatalf("%s\n got %q\nwhich keeps more than %q", src, whole, out)
		}
	}
}

// firstSight redacts a message and remembers nothing from it, since the reference has no memory.
func firstSight(t failer, r *Redactor, src string) string {
	if err := r.walk([]byte(src)); err != nil {
		t.Fatalf("%s: %v", src, err)
	}
	out, _ := r.replace([]byte(src))
	return string(out)
}

// hidesNoLess reports whether all that one redacted value has between its markers is in the other too.
func hidesNoLess(more, less any) bool {
	switch v := more.(type) {
	case string:
		return !slices.ContainsFunc(strings.Split(v, Marker), func(part string) bool { return !strings.Contains(fmt.Sprint(less), part) })
	case []any:
		other, _ := less.([]any)
		return slices.EqualFunc(v, other, hidesNoLess)
	case map[string]any:
		other, _ := less.(map[string]any)
		return maps.EqualFunc(v, other, hidesNoLess)
	}
	return more == less
}

func TestAgreesWithTheReference(t *testing.T) { proptest.Check(t, agreesWithTheReference) }

func FuzzAgreesWithTheReference(f *testing.F) {
	for _, seed := range []string{noise, keyLine, "\x07\xf3\x91"} {
		f.Add(bytes.Repeat([]byte(seed), 2048/len(seed)))
	}
	f.Fuzz(rapid.MakeFuzz(agreesWithTheReference))
}

// FuzzAnyBytes checks what must hold of all input, where the reference cannot give the exact result.
func FuzzAnyBytes(f *testing.F) {
	for _, secret := range shaped {
		f.Add(`{"a":[` + quote("x "+secret) + `,1e3]}`)
	}
	for _, seed := range []string{
		`{"text":"{\"pass\\u0077ord\":\"a\\\\\"}","b":"gh\u0070_` + noise + `\ud83d\ude00\ud83d"}`,
		`[{"name":"Cookie","value":"a"},["X-Token","b"],["--token","c"],{"secret":{"type":"string","default":"d"}}]`,
		"a:\n  password: |\n    b\ncurl -u a:b <pwd>c</pwd> token: ['d', b'e'] \x1b[0mBasic YTpi Cookie: a=b " + knownSecret,
		shaped["GitHub"] + shaped["GitLab"], "keyJar-" + shaped["GitLab"], "https://" + shaped["Slack"] + ".:pw@host",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkAnyBytes(t, text) })
}

func TestAnyJumbleIsRedactedAlikeInEverySpelling(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		text := jumble(t) + phrases.Draw(t, "phrase") + jumble(t) + phrases.Draw(t, "another")
		checkAnyBytes(t, text)
		checkAnyBytes(t, bury(t, "{"+spell(t, text)+":"+spell(t, text)+"}"))
	})
}

type failer interface{ Fatalf(string, ...any) }

func checkAnyBytes(t failer, text string) {
	r := New(referenceRules)
	out, _, err := r.JSON([]byte(text))
	if !errors.Is(err, ErrDepth) && (err == nil) != json.Valid([]byte(text)) || err == nil && !json.Valid(out) {
		t.Fatalf("as JSON it became %q, %v", out, err)
	}
	plain := r.String(text)
	if !utf8.ValidString(text) {
		return
	}
	if !strings.ContainsAny(text, "{[") && certain.MatchString(plain) || !utf8.ValidString(plain) {
		t.Fatalf("as text it became %q", plain)
	}
	// However a string is spelt, it is redacted as its text is.
	for _, every := range []int{1, 3, len(text) + 1} {
		got, _ := decode(redactJSON(t, r, escapeEvery(every, text)))
		if got != plain {
			t.Fatalf("with an escape every %d it became %q, not %q", every, got, plain)
		}
	}
	if value, ok := decode(string(redactedList(r, text))); ok && !strings.Contains(text, "data") && !strings.Contains(text, "blob") {
		noneIsCertain(t, value)
	}
}

// redactedList returns nothing unless text is JSON. Two lists deep, it has no id or method to keep.
func redactedList(r *Redactor, text string) []byte {
	if !json.Valid([]byte(text)) {
		return nil
	}
	out, _, _ := r.JSON([]byte("[[" + text + "]]"))
	return out
}

func noneIsCertain(t failer, value any) {
	switch v := unfold(value).(type) {
	case string:
		if !strings.ContainsAny(v, "{[") && certain.MatchString(v) {
			t.Fatalf("%q survives", v)
		}
	case []any:
		for _, element := range v {
			noneIsCertain(t, element)
		}
	case map[string]any:
		for key, member := range v {
			noneIsCertain(t, key)
			noneIsCertain(t, member)
		}
	}
}

func TestTheSieveLetsEveryPrefixThroughAtEveryOffset(t *testing.T) {
	for _, s := range knownShapes() {
		for before := range 20 {
			for after := max(window-len(s.prefix), 0); after < 12; after++ {
				text := strings.Repeat(" ", before) + s.prefix + strings.Repeat("\xff", after)
				if got := sharedShapes().next([]byte(text), 0); got != before {
					t.Fatalf("%q: found at %d", text, got)
				}
			}
		}
	}
}

func TestOneSecretDoesNotHideTheNext(t *testing.T) {
	checkText(t, New(Rules{}),
		"«"+shaped["GitHub"]+shaped["GitLab"]+"»", "keyJar-«"+shaped["GitLab"]+"»", "https://«xo"+"xb-1234567890-abc»:«pw»@host", "db://:«p»@h")
}

func TestEscapesHideNoName(t *testing.T) {
	checkJSON(t, New(Rules{Env: []string{"NOTES_TOKEN=zebra123"}}),
		`{"n\u0061me":"Authoriz\u0061tion","v\u0061lue":"«abc»"}`, `{"name":"stripeKey","value":"«\u0071`+noise+`»"}`, `["X-Api-Key","«a\/b»"]`,
		`{"inputSchema":{"properties":{"password":{"def\u0061ult":"«abc»"}}}}`, `{"of-«zebra123»":1}`)
	checkText(t, New(Rules{}), `cut {"name":"X-Api-Key","value":"«abc»`, `cut {"name":"X-Api-Key","value":"«abc»","ne`)
}

func TestATextThatWasHarmlessIsStillSearchedForLaterSecrets(t *testing.T) {
	for _, text := range []string{"it is " + noise, `{"note":"` + noise + `"}`} {
		r, message := New(Rules{}), `{"result":`+quote(text)+`}`
		for range 2 {
			if got := redactJSON(t, r, message); got != message {
				t.Fatalf("got %s before the value was a secret", got)
			}
		}
		if r.Learn(noise); strings.Contains(redactJSON(t, r, message), noise) {
			t.Errorf("%s kept the secret", message)
		}
	}
}

func TestASecretGoesEveryTime(t *testing.T) {
	r := New(Rules{})
	for _, secret := range shaped {
		message := `{"result":` + quote("x "+secret) + `}`
		if first, second := firstSight(t, r, message), firstSight(t, r, message); first != second || first == message {
			t.Errorf("%s became %s and then %s", message, first, second)
		}
	}
}
