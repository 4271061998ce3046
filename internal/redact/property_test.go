package redact

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

// fragments are the pieces that the rules turn on, to be joined at random.
var fragments = rapid.SampledFrom([]string{
	"password", "token", "Authorization", "Cookie", "--token", "Bearer ", "://", "@", ":", "=", " ", "\n", `"`, `'`, `\`, `\"`, `\u00e9`,
	"{", "}", "[", "]", ",", `{"`, `":`, `":"`, "1", "-", ".", "e", "null", "é", "😀", "/", "</", ">", "\x1b[0m", "b'", "xox", "['", ": |\n ", "curl -u ", "Basic ", `["X-Token"`, "TOKEN_X=", "eyJ", "sk-",
	noise, begin, finish, "/home/sam",
})

func jumble(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(fragments, 0, 24).Draw(t, "text"), "")
}

// spell writes s as a JSON string, escaping characters at random.
func spell(t *rapid.T, s string) string {
	return escapeEvery(rapid.IntRange(1, 40).Draw(t, "escapeEvery"), s)
}

func escapeEvery(every int, s string) string {
	out := []byte(`"`)
	for i, c := range []rune(s) {
		if (i+1)%every != 0 {
			raw := quote(string(c))
			out = append(out, raw[1:len(raw)-1]...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return string(out) + `"`
}

// bury puts a value in objects, lists and strings.
func bury(t *rapid.T, value string) string {
	for _, how := range rapid.SliceOfN(rapid.IntRange(0, 3), 0, 4).Draw(t, "layers") {
		switch how {
		case 0:
			value = `{"é": 1.5e3, "inner" : ` + value + "}"
		case 1:
			value = `{"list":[null,` + value + `]}`
		case 2:
			value = `{"text":` + spell(t, value) + "}"
		case 3:
			value = `{"text":` + spell(t, "Reply 😀:\n"+value+"\nDone.") + "}"
		}
	}
	return value
}

// unescape undoes JSON's escapes to any depth, without regard to structure.
func unescape(s string) string {
	for before := ""; s != before; {
		before = s
		var out strings.Builder
		for i := 0; i < len(s); i++ {
			if char, size := unicodeEscape([]byte(s[i:min(i+12, len(s))])); size > 0 {
				out.WriteRune(char)
				i += size - 1
			} else if s[i] == '\\' && i+1 < len(s) && escapes[s[i+1]] != 0 {
				i++
				out.WriteByte(escapes[s[i]])
			} else {
				out.WriteByte(s[i])
			}
		}
		s = out.String()
	}
	return s
}

func TestPlantedSecretsNeverSurviveAndASecondPassChangesNothing(t *testing.T) {
	names := slices.Sorted(maps.Keys(shaped))
	proptest.Check(t, func(t *rapid.T) {
		r := New(Rules{Env: []string{"NOTES_TOKEN=zebra-crossing"}})
		secret := shaped[rapid.SampledFrom(names).Draw(t, "shape")]
		key := rapid.SampledFrom([]string{"password", "API_KEY", "accessToken"}).Draw(t, "key")
		src := bury(t, fmt.Sprintf(`{%s:%s,"note":%s,"requestState":"s","kept":"landmark"}`,
			spell(t, key), spell(t, "sesame"), spell(t, "é "+secret+" and zebra-crossing")))
		out := redactJSON(t, r, src)
		plain := unescape(out)
		for _, part := range []string{"sesame", "zebra", noise[:8], "Q7ZK2LM9"} {
			if strings.Contains(plain, part) {
				t.Fatalf("%q survives in %s", part, plain)
			}
		}
		if !strings.Contains(plain, "landmark") {
			t.Fatalf("too much went: %s", plain)
		}
		if again := redactJSON(t, r, out); again != out {
			t.Fatalf("a second pass made\n%s of\n%s", again, out)
		}
	})
}

func TestLookAlikesComeOutByteForByte(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		key := rapid.SampledFrom([]string{"max_tokens", "progressToken", "nextPageToken", "cursor", "data"}).Draw(t, "key")
		value := rapid.StringMatching(`[0-9a-f]{0,48}`).Draw(t, "value")
		src := bury(t, `{`+spell(t, key)+`:`+spell(t, value)+`,"properties":{"password":{"type":"string"}}}`)
		if out := redactJSON(t, New(Rules{}), src); out != src {
			t.Fatalf("became %s", out)
		}
	})
}

func TestAnyTextIsSafeToRedact(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		r := New(Rules{Home: "/home/sam", Env: []string{"A_TOKEN=" + noise}})
		for range 20 {
			text := jumble(t)
			if out := r.String(text); !utf8.ValidString(out) || strings.Contains(out, noise) {
				t.Fatalf("%q became %q", text, out)
			}
			if _, _, err := r.JSON([]byte(text)); (err == nil) != json.Valid([]byte(text)) {
				t.Fatalf("%q: %v", text, err)
			}
			redactJSON(t, r, bury(t, `{`+spell(t, jumble(t))+`:`+spell(t, text)+`}`))
		}
	})
}
