package diff

import (
	"math/bits"
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
)

// An id is told from a name by the words before it, and by its looks.

var handleWords = strings.Fields("id ids uid uuid guid handle handles ref cursor token session job task ticket etag")

// NamesHandle reports whether a key, or the clause before a word, announces an id.
func NamesHandle(key string) bool {
	word, _ := lastWord(key)
	return slices.Contains(handleWords, word) || strings.HasSuffix(key, "ID") || strings.HasSuffix(key, "IDs")
}

// lastWord returns the last word of a key or a clause, in lower case, and what precedes it.
// The word is empty at the clause's start.
func lastWord(text string) (word, rest string) {
	end := len(text)
	for ; end > 0 && !isLetter(text[end-1]); end-- {
		if len(text)-end > 6 || text[end-1] != ' ' && strings.IndexByte("\t_-:=\"'\\(*", text[end-1]) < 0 {
			return "", ""
		}
	}
	start := end
	for start > 0 && end-start < 16 && isLetter(text[start-1]) {
		if start--; text[start] < 'a' && (start == 0 || text[start-1] >= 'a') { // as in camelCase
			break
		}
	}
	return strings.ToLower(text[start:end]), text[:start]
}

var creation = lazy.Regexp(`(?im)^(?:created|added|opened|started|inserted) (?:a |an |new )*[a-z]+ ([\w-]+)(?:$|[.,:;](?: |$)| [("'])`)

// Announces reports whether a text gives a word as an id, as in "ticket 17", "#17"
// or "Created note 17." The lead is the word before it.
func Announces(text, lead, word string) bool {
	if NamesHandle(lead) {
		return true
	}
	opening := text[:min(len(text), 1024)]
	made := creation.Get().FindStringSubmatch(opening)
	return made != nil && made[1] == word || strings.Contains(opening, "#"+word)
}

var randomWord = lazy.Regexp(`[0-9a-f]{8}|[0-9A-F]{8}|[A-Za-z]\d+[A-Za-z]+\d|\d[A-Za-z]+\d+[A-Za-z]|(?:[a-z][A-Z].*){3}`)

const shortestID, longestID = 6, 4096

// LooksRandom reports whether a word seems drawn by lot, and not chosen or counted.
func LooksRandom(word string) bool {
	return len(word) >= shortestID && len(word) <= longestID && !strings.ContainsAny(word, " \n") && randomWord.Get().MatchString(word)
}

var (
	plainPart     = lazy.Regexp(`^(?:\d{1,5}|[A-Z]{1,12}\d{0,5}|[A-Za-z][a-z]*(?:[A-Z][a-z]{2,}|Id|By|To|Of)*\d{0,2})$`)
	unpronounced  = lazy.Regexp(`(?i)[b-df-hj-np-tv-xz]{5}|[jqvxz][jqvxz]|q[a-tv-z]|^[0-9a-f]+$`)
	idsCharacters = lazy.Regexp(`^[\w+/-]+=*$`)
)

// Unreadable reports whether a word is more than words and small numbers. It is true of
// nearly every random id, and of some names, so it tells only where an id is expected.
func Unreadable(word string) bool {
	if len(word) < shortestID || len(word) > longestID || !idsCharacters.Get().MatchString(word) {
		return false
	}
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '-' || r == '_' || r == '/' }) {
		if !plainPart.Get().MatchString(part) || len(part) >= shortestID && unpronounced.Get().MatchString(part) {
			return true
		}
	}
	return false
}

const ulidLength = 26

// isULID reports whether the word at i is one of the ids that take the place of UUIDs where they must sort by time.
func isULID(text string, i int) bool {
	inWord := func(b byte) bool { return isLetter(b) || isDigit(b) }
	return strings.HasPrefix(text[i:], "01") && isLetter(byteAt(text, i+2)) && !inWord(byteAt(text, i-1)) && skip(text, i, inWord) == i+ulidLength &&
		strings.Trim(text[i:i+ulidLength], "0123456789ABCDEFGHJKMNPQRSTVWXYZ") == ""
}

// anyVersion is the form of a UUID that is random throughout, and so has no version.
const anyVersion = "random"

// IDForm returns how a UUID or a ULID was made and is written, such as v4, v7-upper or ulid.
// It is empty for one that cannot be fresh: one made from a name, or by a person.
func IDForm(id string) string {
	if len(id) == ulidLength {
		return "ulid"
	}
	var digits uint16 // a bit for each that occurs
	for i := range len(id) {
		if b := id[i]; isDigit(b) {
			digits |= 1 << (b - '0')
		} else if isHex(b) {
			digits |= 1 << (b | 0x20 - 'a' + 10)
		}
	}
	lower, distinct := strings.ToLower(id), bits.OnesCount16(digits)
	// Of 32 random digits, fewer than 10 are distinct about once in 100,000 draws.
	const fewestRandom, fewestVersioned = 10, 6
	version, form := byteAt(lower, 14), ""
	switch isStandard := strings.IndexByte("89ab", byteAt(lower, 19)) >= 0 && version >= '1' && version <= '8'; {
	case isStandard && version != '3' && version != '5' && distinct >= fewestVersioned:
		form = "v1v2v3v4v5v6v7v8"[2*(version-'1'):][:2]
	case !isStandard && distinct >= fewestRandom && !strings.Contains(lower, "12345678"):
		form = anyVersion
	default:
		return ""
	}
	if lower != id {
		form += "-upper"
	}
	return form
}

// FitsID reports whether an id can be a fresh one from the source of another, which has the given form.
func FitsID(form, id string) bool { return sameSource(form, IDForm(id)) }

// sameSource reports whether two forms can be of one source. Their order does not matter.
func sameSource(form, own string) bool {
	if form == "" || own == "" || form == "ulid" || own == "ulid" {
		return own != "" && own == form
	}
	version, letters, _ := strings.Cut(form, "-")
	ownVersion, ownLetters, _ := strings.Cut(own, "-")
	// One that is random throughout seems to have a version by chance.
	return letters == ownLetters && (version == ownVersion || version == anyVersion || ownVersion == anyVersion)
}

// base64End returns the end of the padded base64 that starts at i, or 0 if there is none.
func base64End(text string, i int) int {
	const shortest, longest = 12, 512
	text = text[:min(len(text), i+longest)]
	padding := skip(text, i, func(b byte) bool { return isLetter(b) || isDigit(b) || b == '+' || b == '/' })
	end := skip(text, padding, func(b byte) bool { return b == '=' })
	if next := byteAt(text, end); end == padding || end-i < shortest || (end-i)%4 != 0 || isLetter(next) || isDigit(next) {
		return 0
	}
	return end
}

// nextWord returns the extent of the first word from an offset. Base64 is one word.
func nextWord(text string, from int) (start, end int) {
	inWord := func(b byte) bool { return isLetter(b) || isDigit(b) || b == '_' || b == '-' }
	start = skip(text, from, func(b byte) bool { return !inWord(b) })
	for at := start; at >= max(from, start-2); at-- { // it may start with + or /
		if end := base64End(text, at); end > 0 {
			return at, end
		}
	}
	return start, skip(text, start, inWord)
}
