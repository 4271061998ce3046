package redact

import (
	"bytes"
	"slices"
	"strings"
)

// A look is how much a value resembles a secret by itself. The less its
// surroundings say, the more of a look it needs to be removed.
type look uint8

const (
	blank     look = iota // no value: a placeholder, a switch, a type, a version, a path or an address
	wordy                 // words, as names, labels and some passwords are: swordfish
	chosen                // with digits or signs, as people make passwords: hunter2
	generated             // long and random, as programs make keys
)

// sample is how much of a value is judged, which bounds the work on a long one that is then refused.
const sample = 160

func lookOf(value []byte) look {
	if harmless(value) || isNonValue(value) || aboutAuthorization(value) {
		return blank
	}
	value = value[:min(len(value), sample)]
	spaced := bytes.ContainsAny(value, " \n")
	switch {
	case isAddress(value), isCodedNumber(value):
		return blank
	case !spaced && isGenerated(value):
		return generated
	case isJumbled(value) && !isTemplate(value):
		return chosen
	case isTemplate(value), isRule(value), isVersion(value), isPath(value), isExample(value):
		return blank
	case !spaced && isChosen(value):
		return chosen
	}
	return wordy
}

// harmless reports whether a value is plainly no secret, whatever is known of it.
// Seeing that a token was empty, or still a placeholder, is what explains a 401.
func harmless(value []byte) bool {
	return len(value) == 0 || isMarker(value) || len(value) <= sample && Placeholder(string(value))
}

// Placeholder reports whether value is only a reference to a variable, such as
// ${TOKEN} or {env:TOKEN}. One with a default value is not: that may be a secret.
func Placeholder(value string) bool {
	for _, form := range [][2]string{{"${env:", "}"}, {"${input:", "}"}, {"${", "}"}, {"{env:", "}"}, {"%", "%"}} {
		if name, ok := strings.CutPrefix(value, form[0]); ok {
			name, ok = strings.CutSuffix(name, form[1])
			return ok && name != "" && runOf([]byte(name), 0, nameByte) == len(name)
		}
	}
	return false
}

func isNonValue(value []byte) bool { return nonValues.has(value) && bytes.IndexByte(value, ' ') < 0 }

// aboutAuthorization reports whether a header's value has a scheme and no secret.
func aboutAuthorization(value []byte) bool {
	scheme, rest, _ := bytes.Cut(value[:min(len(value), sample)], []byte(" "))
	return isScheme(scheme) && (harmless(rest) || isNonValue(rest) || isTemplate(rest) || isExample(rest))
}

func isScheme(word []byte) bool {
	return wordList(" bearer basic token digest apikey bot negotiate ").has(word)
}

func isAddress(value []byte) bool {
	scheme := runOf(value, 0, bearerByte)
	start := upTo(value[:min(len(value), scheme+len(":mysql://"))], " \t\r\n")
	return bytes.Contains(start, []byte("://")) || bytes.HasPrefix(value, []byte("arn:"))
}

// isRule recognises what a form demands of a field: required|min:8.
func isRule(value []byte) bool {
	first := upTo(value, "|:")
	return len(first) < len(value) && wordList(" required nullable sometimes string min max ").has(first)
}

// isCodedNumber recognises a constant in a program: 0x1F, \u00e9.
func isCodedNumber(value []byte) bool {
	value = bytes.TrimPrefix(value, []byte("-"))
	return hasPrefix(value, "0x") && len(value) <= len("0x")+16 || len(value) > 2 && value[0] == '\\' && isAny(value[1], "uUx")
}

// isTemplate reports whether a value is filled in later: $TOKEN, {token}, <token>, {{ token }}, %s.
func isTemplate(value []byte) bool {
	if len(value) < 2 || bytes.Contains(value, []byte(":-")) {
		return false
	}
	for _, pair := range [][2]string{{"${", "}"}, {"{{", "}}"}, {"#{", "}"}, {"$(", ")"}, {"%(", ")s"}, {"<%", "%>"}, {markerStart, "]"}} {
		if before, after, found := bytes.Cut(value, []byte(pair[0])); found && bytes.Contains(after, []byte(pair[1])) && !isChosen(before) && !isJumbled(before) {
			return pair[0] != markerStart || !isChosen(after)
		}
	}
	first, rest, last := value[0], value[1:], value[len(value)-1]
	switch first {
	case '$':
		return runOf(rest, 0, nameByte) == len(rest) && (!isChosen(rest) && !isJumbled(value) || len(rest) <= 2 || isConstant(rest)) ||
			bytes.HasPrefix(rest, []byte("env:"))
	case '%':
		return len(rest) <= 2
	}
	return (first == '{' && last == '}' || first == '<' && last == '>' || first == '[' && last == ']') && (!isJumbled(value) || isVariable(rest[:len(rest)-1]))
}

// isVersion recognises 7, 1.2.3, ^9.0, >=2 <3 and workspace:*.
func isVersion(value []byte) bool {
	if kind, _, found := bytes.Cut(value, []byte(":")); found && wordList(" npm workspace catalog file link github ").has(kind) {
		return true
	}
	if len(value) > 0 && len(value) <= 2 && len(bytes.Trim(value, digits)) == 0 {
		return true
	}
	number := bytes.TrimLeft(value, "^~<>=v ")
	if len(number) == 0 || !isDigit(number[0]) {
		return false
	}
	core := upTo(number, `-+\`)
	tag := number[len(core):]
	dots := bytes.Count(core, []byte("."))
	tagFits := len(tag) == 0 || dots >= 2 || dots > 0 && isRangeEnd(tag)
	return len(bytes.Trim(core, digits+".xX*^~<>=|, ")) == 0 && (dots > 0 || len(number) < len(value)) && tagFits
}

// isRangeEnd recognises what follows the first version in 2.7- and 2.7-3.11.
func isRangeEnd(tag []byte) bool {
	return string(tag) == "-" || bytes.IndexByte(tag, '.') > 0 && len(bytes.Trim(tag, digits+".-")) == 0
}

// isColour recognises #d8dee9.
func isColour(value []byte) bool {
	return hasPrefix(value, "#") && len(value) <= len("#rrggbbaa") && len(bytes.Trim(value[1:], digits+"abcdefABCDEF")) == 0
}

func isPath(value []byte) bool {
	rest := bytes.TrimLeft(value, ".~")
	if len(rest) > 1 && rest[0] == '/' && len(value)-len(rest) <= 2 || len(value) > 2 && string(value[1:3]) == `:\` {
		return !bytes.ContainsAny(value, "!+=")
	}
	dot := bytes.LastIndexByte(value, '.')
	return dot > 0 && wordList(" json yaml yml toml txt pem key crt js mjs cjs ts tsx py go md html env ").has(value[dot+1:])
}

func isMask(value []byte) bool {
	return !slices.ContainsFunc(value, func(c byte) bool { return is(c, alnumByte) || c >= 0x80 })
}

// isExample recognises what stands in for a secret in a manual or a log: your-api-key, sk-..., xxxx, ****.
func isExample(value []byte) bool {
	if isMask(value) {
		return true
	}
	for _, mask := range []string{"...", "…", "***", "•••", "xxxx", "XXXX"} {
		if bytes.Contains(value, []byte(mask)) {
			return true
		}
	}
	for piece := range pieces(value) {
		if wordList(" your placeholder ").has(piece) {
			return !bytes.ContainsAny(value, digits)
		}
	}
	return false
}

// isChosen reports whether one word has digits or signs that a name, an address or a pattern would not have.
func isChosen(value []byte) bool {
	numerals, previous := 0, []byte(nil)
	for piece := range pieces(value) {
		if isDigit(piece[0]) && (len(piece) > 5 || !technicalStems.has(previous)) {
			numerals += len(piece)
		}
		previous = piece
	}
	if bytes.ContainsAny(value, `()[]{}<>\|`) {
		return numerals >= 3 && !bytes.Contains(value, []byte("0-9"))
	}
	if at := bytes.IndexByte(value, '@'); at > 0 && bytes.IndexByte(value[at:], '.') > 1 && plainWord(value[bytes.LastIndexByte(value, '.')+1:]) {
		return false // an e-mail address
	}
	return numerals > 0 || len(value) > 1 && bytes.ContainsAny(bytes.TrimRight(value[1:], "?="), "!@#$%&*+=?^~")
}

// isJumbled reports whether a word changes between small letters, capitals, digits and signs as often as
// chance does, and spells nothing. A password manager's passwords are so, though shorter than keys.
func isJumbled(word []byte) bool {
	const shortest, longest = 8, 64
	if len(word) < shortest || len(word) > longest || bytes.ContainsAny(word, " \t\r\n") || !isASCII(word) {
		return false
	}
	count, spelt, size := 0, 0, 0
	for piece := range pieces(word) {
		if count, size = count+1, size+len(piece); len(piece) >= 4 && isWordLike(piece) || len(piece) == 3 && isCommon(piece) {
			spelt += len(piece)
		}
	}
	isPattern := bytes.Contains(word, []byte("a-z")) || bytes.Contains(word, []byte("0-9")) || bytes.Contains(word, []byte("A-Z"))
	return count >= 4 && size < 3*count && 2*spelt < size && slices.ContainsFunc(word, isUpper) && slices.ContainsFunc(word, isLower) && !isPattern
}

// isGenerated reports whether a value is as long and as random as a key. A UUID is not: most are ids.
func isGenerated(value []byte) bool {
	const longRun, long = 16, 32
	if len(value) < longRun || !scrambled(value) {
		return false
	}
	longest := 0
	for start := 0; start < len(value); start++ {
		end := runOf(value, start, alnumByte)
		longest, start = max(longest, end-start), end
	}
	mixedCase := slices.ContainsFunc(value, isUpper) && slices.ContainsFunc(value, isLower)
	if runOf(value, 0, bearerByte) < len(value) { // it has signs, as a pattern or an expression has too
		return len(value) >= long && mixedCase && longest >= 5 && !bytes.Contains(value, []byte(`\`))
	}
	return longest >= longRun || len(value) >= long && mixedCase
}

// scrambled reports whether too little of a text can be read as words for it to be a name.
func scrambled(text []byte) bool {
	readable, unreadable, letters, count := 0, 0, 0, 0
	for piece := range pieces(text) {
		if count++; isWordLike(piece) {
			readable += len(piece)
		} else if unreadable += len(piece); !isDigit(piece[0]) {
			letters += len(piece)
		}
	}
	// A long key has some pieces that can be pronounced by chance, but they are short.
	const many = 12
	chopped := count >= many && readable+unreadable < 3*count && runOf(text, 0, bearerByte) == len(text)
	return unreadable >= 8 && letters >= 3 && (3*unreadable >= 2*readable || chopped)
}

// isWordLike reports whether a piece can be pronounced.
func isWordLike(piece []byte) bool {
	vowels, consonants := 0, 0
	for _, c := range piece {
		if consonants++; strings.IndexByte("aeiouy", c|0x20) >= 0 {
			vowels, consonants = vowels+1, 0
		}
		if consonants > 5 {
			return false
		}
	}
	return len(piece) >= 3 && vowels > 0 && (len(piece) < 12 || 4*vowels >= len(piece))
}

// isConstant reports whether a value is written as the name of a variable is: DB_PASSWORD.
func isConstant(value []byte) bool {
	return len(value) > 0 && !isDigit(value[0]) && !slices.ContainsFunc(value, func(c byte) bool { return !is(c, upperByte) && c != '_' })
}

// plainWord reports whether value is letters only, and none but the first a capital.
func plainWord(value []byte) bool {
	for i, c := range value {
		if !isLower(c) && (i > 0 || !isUpper(c)) {
			return false
		}
	}
	return true
}

// isLabel reports whether words under a secret's name speak of the secret, and are not
// it: the name again, the name of a variable, or a text for people in any language.
func isLabel(name, value []byte) bool {
	value = value[:min(len(value), sample)]
	if bytes.ContainsAny(value, " \t\n") {
		return isSentence(value) || isASCII(value) && echoes(name, value)
	}
	if !isASCII(value) {
		return !isLower(value[0])
	}
	word := bytes.TrimRight(value, ":?.")
	switch {
	case namesAMessage(name), echoes(name, value), isConstant(value) && bytes.IndexByte(value, '_') > 0:
		return true
	case !isUpper(value[0]):
		return false
	case len(word) < len(value):
		return true
	case plainWord(word):
		return secretWords.has(word) // "Summer" is a password, and "Passwort" is not
	}
	return allCommon(word) && !isBoast(word)
}

// namesAMessage recognises the name of a text, a screen or an action that is about a secret: forgotPassword.
func namesAMessage(name []byte) bool {
	for piece := range pieces(name[bytes.LastIndexByte(name, '.')+1:]) {
		return wordList(" forgot forgotten reset change enter confirm repeat retype invalid incorrect missing weak ").has(piece)
	}
	return false
}

// isPassphrase recognises several words that make no sentence.
func isPassphrase(value []byte) bool {
	words, common := 0, 0
	for word := range bytes.FieldsSeq(value) {
		if words++; runOf(word, 0, alnumByte) < len(word) || grammarWords.has(word) || secretWords.has(word) {
			return false
		} else if isCommon(word) {
			common++
		}
	}
	return words >= 3 && 2*common < words && isLower(value[0])
}

// isCoined recognises a passphrase without spaces: words, joined or run together, that are
// neither everyday ones nor about secrets, as in maple-otter-velvet and mapleottervelvet.
func isCoined(value []byte) bool {
	const shortest = 11
	if len(value) < shortest || len(value) > longestName || !is(value[0], alnumByte) {
		return false
	}
	words, common := 0, 0
	for word := range bytes.FieldsFuncSeq(value, func(c rune) bool { return c == '-' || c == '_' }) {
		if words++; len(word) < 3 || !plainWord(word) || speaksOfSecrets(word) {
			return false
		} else if isCommon(word) {
			common++
		}
	}
	if words == 1 { // a long word of the language has one of a few endings
		return common == 0 && !slices.ContainsFunc(longWordEndings, func(ending string) bool { return hasSuffixFold(value, ending) })
	}
	return 2*common < words && (words > 2 || bytes.IndexByte(value, '_') < 0)
}

var longWordEndings = []string{
	"ion", "ions", "ing", "ed", "ly", "ment", "ments", "able", "ible", "ity", "ities", "ive", "ous", "ness", "ance", "ence", "ical", "ic", "ent", "ate",
}

// speaksOfSecrets reports whether a word is a secret's name, or has one run into it.
func speaksOfSecrets(word []byte) bool {
	return secretWords.has(word) || slices.ContainsFunc([]string{"passw", "secret", "token", "auth", "crypt"}, func(stem string) bool {
		return bytes.Contains(word, []byte(stem))
	})
}

// isOddWords reports whether a value is one or two words, and not everyday ones. Under a name
// that has other meanings, such as "token" or "pass", no other words are taken for a secret.
func isOddWords(value []byte) bool {
	return bytes.Count(value, []byte(" ")) < 2 && !allCommon(value[:min(len(value), sample)])
}

// isBoast recognises the words that people put in a password: MySecret, SuperSecret.
func isBoast(value []byte) bool {
	for piece := range pieces(value) {
		return wordList(" my the very top ").has(piece)
	}
	return false
}

// echoes reports whether a value only repeats its name, as in ACCESS_TOKEN = "access_token".
func echoes(name, value []byte) bool {
	flat := bytes.ToLower(name)
	for piece := range pieces(value) {
		if !bytes.Contains(flat, bytes.ToLower(piece)) && !wordList(" x new current ").has(piece) {
			return false
		}
	}
	return true
}

func isSentence(value []byte) bool {
	if at := bytes.Index(value, []byte(" --")); at > 0 && isLower(value[0]) {
		return true // a command, whose own flags say what is secret in it
	}
	count, common, mentions, grammar := 0, 0, false, false
	for word := range bytes.FieldsSeq(value) {
		if word = bytes.Trim(word, `.,:;!?()'"`+"`"); len(word) >= shortestSeen && bytes.ContainsAny(word, digits) && isChosen(word) && isASCII(word) {
			return false
		}
		count++
		if len(word) <= 3 || allCommon(word) {
			common++
		}
		mentions, grammar = mentions || secretWords.has(word), grammar || grammarWords.has(word)
	}
	if !isASCII(value) {
		return !isLower(value[0]) || count > 3
	}
	if !isLower(value[0]) {
		return mentions || grammar || 2*common >= count || bytes.ContainsAny(value[len(value)-1:], ".?:")
	}
	return grammar && 2*common > count
}

func isASCII(value []byte) bool {
	return !slices.ContainsFunc(value, func(c byte) bool { return c >= 0x80 })
}
