package diff

import (
	"strings"

	"github.com/tidwall/gjson"
)

var (
	// pagingWords make a token a cursor, and accessWords a credential, whatever it looks like.
	pagingWords = wordSet("page next prev previous continuation pagination sync resume progress")
	accessWords = wordSet("access refresh session csrf xsrf auth bearer")
	// tracingWords name an id that is new for each request.
	tracingWords = wordSet("request trace span correlation")
)

// noisyValue returns the kind of noise that a value is because of its key, or "".
func noisyValue(key string, v gjson.Result) string {
	if v.Type != gjson.String && v.Type != gjson.Number || v.Raw == `""` || key == "" {
		return ""
	}
	if number := strings.Trim(v.Raw, `"`); isEpoch(number) && saysWhen(key) && !planned(key, "", number) {
		return "time"
	}
	if isElapsed(key, strings.Trim(v.Raw, `"`)) {
		return "elapsed"
	}
	if last := key[len(key)-1] | 0x20; last != 'r' && last != 'n' && last != 'e' && last != 'd' {
		return ""
	}
	word, rest := lastWord(key)
	earlier, _ := lastWord(rest)
	switch {
	case word == "cursor" || word == "nextcursor" || word == "token" && pagingWords[earlier] || earlier == "request" && word == "state":
		return "cursor"
	case word == "id" && tracingWords[earlier] && Unreadable(v.Str) && findUUIDs(nil, v.Str) == nil:
		return "token"
	case strings.HasSuffix(word, "token") && v.Type == gjson.String && (accessWords[earlier] || opaque(v.Str, 8)):
		return "token"
	}
	return ""
}
