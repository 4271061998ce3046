package redact

import (
	"bytes"
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

// A shape is a secret that can be told by its looks alone.
type shape struct {
	prefix string // at least three bytes
	kind   string
	// find is given the offsets of the prefix and of what follows it. It returns
	// the secret's bounds, or an empty range that says where to look next.
	find func(text []byte, at, body int) (start, end int)
}

func knownShapes() []shape {
	return []shape{
		{"sk-", "api-key", token(tokenByte, 16)}, // OpenAI, Anthropic, OpenRouter, DeepSeek
		{"sk_live_", "api-key", distinct(alnumByte, 10)},
		{"sk_test_", "api-key", distinct(alnumByte, 10)},
		{"rk_live_", "api-key", distinct(alnumByte, 10)},
		{"whsec_", "api-key", distinct(alnumByte, 20)},
		{"AIza", "api-key", token(tokenByte, 30)},
		{"GOCSPX-", "api-key", distinct(tokenByte, 20)},
		{"ya29.", "api-key", distinct(bearerByte, 20)},
		{"gsk_", "api-key", token(alnumByte, 30)},
		{"xai-", "api-key", token(alnumByte, 30)},
		{"pplx-", "api-key", token(alnumByte, 30)},
		{"tvly-", "api-key", token(tokenByte, 24)},
		{"hf_", "api-key", token(alnumByte, 30)},
		{"r8_", "api-key", token(alnumByte, 30)},
		{"npm_", "api-key", token(alnumByte, 30)},
		{"pypi-AgE", "api-key", distinct(tokenByte, 30)},
		{"ntn_", "api-key", token(alnumByte, 30)},
		{"secret_", "api-key", token(alnumByte, 40)},
		{"lin_api_", "api-key", distinct(alnumByte, 30)},
		{"sbp_", "api-key", token(alnumByte, 30)},
		{"dop_v1_", "api-key", distinct(alnumByte, 30)},
		{"shpat_", "api-key", distinct(alnumByte, 30)},
		{"figd_", "api-key", token(tokenByte, 30)},
		{"ATATT", "api-key", token(bearerByte, 60)},
		{"SG.", "api-key", token(nameByte, 60)},
		{"sk_", "api-key", token(alnumByte, 32)}, // ElevenLabs
		{"rk_test_", "api-key", distinct(alnumByte, 10)},
		{"nvapi-", "api-key", token(tokenByte, 30)},
		{"csk-", "api-key", token(alnumByte, 30)},
		{"pcsk_", "api-key", token(tokenByte, 30)},
		{"lsv2_", "api-key", token(tokenByte, 30)},
		{"sb_secret_", "api-key", token(tokenByte, 20)},
		{"sntrys_", "api-key", distinct(bearerByte, 30)},
		{"sntryu_", "api-key", distinct(alnumByte, 30)},
		{"dckr_pat_", "api-key", distinct(tokenByte, 20)},
		{"glsa_", "api-key", token(tokenByte, 30)},
		{"hvs.", "api-key", token(tokenByte, 24)},
		{"AGE-SECRET-KEY-", kindPrivate, distinct(upperByte, 30)},
		{"glpat-", "gitlab-token", distinct(tokenByte, 16)},
		{"ghp_", "github-token", distinct(alnumByte, 16)},
		{"gho_", "github-token", distinct(alnumByte, 16)},
		{"ghu_", "github-token", distinct(alnumByte, 16)},
		{"ghs_", "github-token", token(nameByte, 16)},
		{"ghr_", "github-token", distinct(alnumByte, 16)},
		{"github_pat_", "github-token", distinct(tokenByte, 20)},
		{"xox", "slack-token", slackToken},
		{"xapp-", "slack-token", token(tokenByte, 16)},
		{"hooks.slack.com/services/", "slack-token", afterPrefix(bearerByte, 20)},
		{"AKIA", "aws-key", awsKey},
		{"ASIA", "aws-key", awsKey},
		{"eyJ", "jwt", jwt},
		{"-----BEGIN ", kindPrivate, privateKey},
		{"Bearer ", kindBearer, bearer},
		{"bearer ", kindBearer, bearer},
		{"BEARER ", kindBearer, bearer},
		{"Basic ", KindField, basic},
		{"://", kindURL, urlPassword},
		{"://", kindURLKey, urlKey},
		{"@tcp(", kindURL, dsnPassword},
		{"@unix(", kindURL, dsnPassword},
		{":thin:", kindURL, oraclePassword},
		{"sqlplus ", kindURL, oraclePassword},
		{":1521", kindURL, oraclePortPassword},
		{":543", KindField, pgpassPassword},
		{":6432:", KindField, pgpassPassword},
		{":6543:", KindField, pgpassPassword},
		{":15432:", KindField, pgpassPassword},
		{":25060:", KindField, pgpassPassword},
		{":26257:", KindField, pgpassPassword},
		{":*:", KindField, pgpassPassword},
	}
}

type finder = func(text []byte, at, body int) (start, end int)

// distinct matches a prefix that no ordinary word has, and least bytes after it.
func distinct(c class, least int) finder {
	return func(text []byte, at, body int) (int, int) {
		if end := runOf(text, body, c); end-body >= least {
			return at, end
		}
		return at, at
	}
}

// afterPrefix is distinct for a prefix that is itself no secret.
func afterPrefix(c class, least int) finder {
	return func(text []byte, at, body int) (int, int) {
		if _, end := distinct(c, least)(text, at, body); end > at {
			return body, end
		}
		return at, at
	}
}

// token matches a prefix that also occurs in words ("task-", "sk-learn"), so it
// must start one, and what follows must not read as words.
func token(c class, least int) finder {
	return func(text []byte, at, body int) (int, int) {
		if !startsWord(text, at) || inBase64(text, at) {
			return at, at
		}
		head := text[body:runOf(text[:min(len(text), body+sample)], body, c)]
		if len(head) < least || !random(head) || isSlug(head) {
			return at, at
		}
		return at, runOf(text, body, c)
	}
}

// random reports whether run has a digit, or a stretch too long for a word.
func random(run []byte) bool {
	const longestWord = 15
	stretch := 0
	for _, c := range run {
		if stretch++; !is(c, alnumByte) {
			stretch = 0
		}
		if '0' <= c && c <= '9' || stretch > longestWord {
			return true
		}
	}
	return false
}

// isSlug reports whether run is small words, a version or a year, joined by hyphens.
func isSlug(run []byte) bool {
	switch string(upTo(run, "-")) {
	case "proj", "ant", "live", "test", "or", "admin":
		return false // the providers' own second words
	}
	for part := range bytes.SplitSeq(run, []byte("-")) {
		number := bytes.TrimPrefix(part, []byte("v"))
		counts := len(bytes.Trim(number, digits)) == 0 && (len(number) <= 2 || len(number) == 4 && bytes.HasPrefix(number, []byte("20")))
		if !counts && (!plainWord(part) || random(part)) {
			return false
		}
	}
	return true
}

func slackToken(text []byte, at, body int) (int, int) {
	if bytes.HasPrefix(text[body:], []byte("e.xox")) { // a rotating token
		body += len("e.xox")
	}
	if body+2 > len(text) || !bytes.ContainsAny(text[body:body+1], "abcdeoprs") || text[body+1] != '-' {
		return at, at
	}
	return distinct(tokenByte, 10)(text, at, body+2)
}

func awsKey(text []byte, at, body int) (int, int) {
	const length = 16
	if end := body + length; startsWord(text, at) && !inBase64(text, at) && runOf(text[:min(end+1, len(text))], body, alnumByte) == end && runOf(text, body, upperByte) == end {
		return at, end
	}
	return at, at
}

func jwt(text []byte, at, body int) (int, int) {
	header := runOf(text, body, tokenByte)
	if header-at < 10 || header == len(text) || text[header] != '.' {
		return header, header // only base64: do not scan it again
	}
	if !startsWord(text, at) && !bytes.HasPrefix(text[header:], []byte(".eyJ")) {
		return header, header // surveyJsonSchema.properties.name
	}
	end, parts := header, 1
	for end < len(text) && text[end] == '.' && parts < 5 {
		next := runOf(text, end+1, tokenByte)
		if next == end+1 && parts > 2 {
			break // the full stop of a sentence
		}
		end, parts = next, parts+1
	}
	if parts < 3 {
		return end, end
	}
	return at, end
}

const keyEnd = "-----END "

// privateKey matches to the END line or, in a key that was cut short, to the end of the text.
func privateKey(text []byte, at, body int) (int, int) {
	label, _, closed := bytes.Cut(text[body:min(len(text), body+48)], []byte("-----"))
	if !closed || !bytes.Contains(label, []byte("PRIVATE KEY")) {
		return at, at
	}
	rest := body + len(label) + len("-----")
	const longest = 16 << 10
	end := bytes.Index(text[rest:min(len(text), rest+longest)], []byte(keyEnd))
	if end < 0 {
		// Text that only mentions the BEGIN line goes on in words.
		first := skipSpace(text, rest)
		if bytes.HasPrefix(text[first:], []byte(`\n`)) || first == len(text) || runOf(text, first, base64Byte)-first >= 16 ||
			bytes.HasPrefix(text[first:], []byte("Proc-Type")) {
			return at, len(text)
		}
		return at, at
	}
	end += rest + len(keyEnd)
	if i := bytes.Index(text[end:min(len(text), end+48)], []byte("-----")); i >= 0 {
		end += i + len("-----")
	}
	return at, end
}

func bearer(text []byte, at, body int) (int, int) {
	start := skipBlanks(text, body)
	end := runOf(text, start, bearerByte)
	// Some services issue ID|SECRET or ID:SECRET, or escape their tokens.
	for end > start && end+1 < len(text) && strings.IndexByte("|:%", text[end]) >= 0 && is(text[end+1], alnumByte) {
		end = runOf(text, end+1, bearerByte)
	}
	for end > start && text[end-1] == '.' {
		end--
	}
	value := text[start:end]
	// "Bearer token", "Bearer authentication" and `Bearer realm="x"` are about tokens.
	if isAny(byteAt(text, end), `"\`) && bytes.HasSuffix(value, []byte("=")) && !random(value[:len(value)-1]) ||
		len(value) < 6 || lookOf(value) == blank || lookOf(value) == wordy && !plainWord(value) && allCommon(value) ||
		isEnglish(bytes.TrimSuffix(value, []byte("-based"))) {
		return at, at
	}
	return start, end
}

// isEnglish reports whether value is a short word, or a long one that ends as words do.
func isEnglish(value []byte) bool {
	const long = 10
	return plainWord(value) && !random(value) &&
		(len(value) < long || endsInAny(string(value), []string{"ion", "s", "ing", "ed", "ent", "ly", "ty", "ism", "al", "er", "ate"}))
}

// basic matches what decodes to USER:PASSWORD.
func basic(text []byte, at, body int) (int, int) {
	end := runOf(text, body, base64Byte)
	pair, err := base64.StdEncoding.DecodeString(string(text[body:end]))
	if err != nil || bytes.IndexByte(pair, ':') < 1 || bytes.ContainsFunc(pair, func(c rune) bool { return c < ' ' || c == utf8.RuneError }) {
		return at, at
	}
	return body, end
}
