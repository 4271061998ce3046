package redact

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// mostWords is how many words of a command in the traffic are read.
const mostWords = 256

// passwordFlags returns the letters of a program's short flags that take a password.
func passwordFlags(program []byte) string {
	name := strings.TrimSuffix(string(program[bytes.LastIndexAny(program, `/\`)+1:]), ".exe")
	switch name {
	case "sshpass", "login", "cqlsh", "twine", "7z", "7za", "rar", "unrar", "cypher-shell":
		return "p"
	case "redis-cli", "valkey-cli":
		return "a"
	case "sqlcmd", "bcp", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub":
		return "P"
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "ldappasswd":
		return "w"
	case "openssl":
		return "k"
	case "curl", "smbclient", "lftp":
		return "uU"
	}
	if strings.HasPrefix(name, "mongo") && !strings.ContainsAny(name, ":=") {
		return "p"
	}
	return ""
}

// A wordSecret is a secret that runs from an offset in a word of a command to the word's end.
type wordSecret struct {
	word, from int
	flag       []byte
}

// A source says where the words of a command come from. The surer it is, the less a secret must look like one.
type source uint8

const (
	fromText   source = iota // cut out of a line
	fromList                 // exactly those of a command, so a secret's name as a flag settles it
	fromServer               // the server's own command
)

// commandSecrets yields the secrets that a command's flags give away.
func (r *Redactor) commandSecrets(words [][]byte, from source) iter.Seq[wordSecret] {
	return func(yield func(wordSecret) bool) {
		letters, mysql, exact, passedOn := "", false, from != fromText, launcherEnd(words)
		hasUser := slices.ContainsFunc(words, func(w []byte) bool { return wordList(" -u --user --username ").has(w) })
		for i, word := range words {
			if len(word) < 2 || word[0] != '-' {
				if own := passwordFlags(word); own != "" {
					letters = own
				} else if string(word) == "ssh" || string(word) == "scp" || len(word) > 0 && isAny(word[0], "|;&") {
					letters, mysql = "", false
				}
				program := word[bytes.LastIndexByte(word, '/')+1:]
				mysql = mysql || hasPrefix(program, "mysql") || hasPrefix(program, "mariadb")
				continue
			}
			s := wordSecret{word: i + 1, flag: word}
			mayTakePassword := !mysql && letters == "" && i >= passedOn // nothing is known of the program that reads this flag
			attached := mysql && word[1] == 'p' || isAny(word[1], letters) && !plainWord(word[1:]) ||
				mayTakePassword && from == fromServer && hasAttachedPassword(word)
			if word[1] != '-' && len(word) > 2 && attached {
				s = wordSecret{word: i, from: 2, flag: word[:2]} // -pSECRET
			}
			if s.word == len(words) || s.from == 0 && hasPrefix(words[s.word], "--") {
				continue
			}
			argument, letter := words[s.word][s.from:], s.flag[len(s.flag)-1]
			short := len(s.flag) == 2 || isAny(letter, "uPw") && isAny(letter, letters) && isCluster(s.flag)
			switch {
			case letters == "uU" && (short && isAny(letter, letters) || hasSuffixFold(s.flag, "-user")):
				divider := bytes.IndexAny(argument, ":%,")
				if s.from += divider + 1; divider < 0 || hasPrefix(argument[divider:], "://") {
					continue
				}
			case s.from > 0, short && isAny(letter, letters) && !hasPrefix(argument, "-") && !isPorts(argument):
			case short && letter|0x20 == 'p' && mayTakePassword && (exact || hasUser) && couldBePassword(argument, hasUser && exact, from):
			case exact && !short && bytes.IndexByte(word, '=') < 0 && r.hidesArgument(word, argument):
			default:
				continue
			}
			if !isStandIn(words[s.word][s.from:]) && !yield(s) {
				return
			}
		}
	}
}

// isCluster recognises a few short flags in one word, of which the last may take a value: -sSu.
func isCluster(word []byte) bool {
	const longest = 6
	return len(word) <= longest && !slices.ContainsFunc(word[1:], func(c byte) bool { return !isLower(c) && !isUpper(c) })
}

// hasAttachedPassword tells -pSECRET from a long flag with one hyphen, such as -port8080 or -profile=a1.
func hasAttachedPassword(word []byte) bool {
	if word[1] != 'p' || lookOf(word[2:]) < chosen || !couldBePassword(word[2:], false, fromList) {
		return false
	}
	for first := range pieces(word) {
		return len(first) == 1 || !isCommon(first)
	}
	return false
}

func isPorts(word []byte) bool {
	return len(bytes.Trim(word, digits+".:/tcpud")) == 0 && (len(word) <= len("65535") || bytes.IndexByte(word, ':') > 0)
}

// couldBePassword judges what follows -p in an unknown program, where it is as often a port, a path, a package or a profile.
func couldBePassword(word []byte, withUser bool, from source) bool {
	l := lookOf(word)
	if l == generated {
		return true
	}
	if l == blank || isPorts(word) || isAny(word[0], "-@") || bytes.ContainsAny(word, "/:= ") {
		return false
	}
	if _, version, _ := bytes.Cut(word, []byte("@")); isVersion(version) || isNonValue(version) || hasPrefix(word, "python") {
		return false
	}
	return withUser || len(word) >= shortestSeen && (l == chosen || from == fromServer && !allCommon(word) && bytes.IndexByte(word, '.') < 0)
}

// hidesArgument reports whether a flag or variable of a command is a secret's, and has a value.
func (r *Redactor) hidesArgument(name, value []byte) bool {
	s, l := r.secrecyOf(name), lookOf(value)
	return l == generated && s != public && !isFolder(name, value) || s > doubtful && l != blank
}

// Args redacts a server's command line. The secrets found are redacted from then on wherever they turn up.
func (r *Redactor) Args(argv []string) []string {
	words := make([][]byte, len(argv))
	from := map[int]int{} // for a word that ends in a secret, where that starts
	for i, arg := range argv {
		words[i] = []byte(arg)
		if name := runOf(words[i], 0, nameByte); byteAt(words[i], name) == '=' && r.hidesArgument(words[i][:name], words[i][name+1:]) {
			from[i] = name + 1
		}
	}
	for s := range r.commandSecrets(words, fromServer) {
		from[s.word] = s.from
	}
	for i, arg := range argv {
		if start, ok := from[i]; ok {
			r.learn(arg[start:], KindEnv)
		}
		r.learnFrom(arg)
	}
	out := make([]string, len(argv))
	for i, word := range words {
		r.spans = r.spans[:0]
		r.scan(word, 0)
		r.findAddressKeys(word)
		if start, ok := from[i]; ok {
			r.add(start, len(word), KindField)
		}
		redacted, _ := r.replace(word)
		out[i] = string(redacted)
	}
	return out
}

// findCommands reads each line of a text that has a flag as a command.
func (r *Redactor) findCommands(text []byte, base int) {
	for i := nextByte(text, 0, '-'); i >= 0 && i+2 < len(text); i = nextByte(text, i+1, '-') {
		if isAny(byteAt(text, i-1), " \"'") && mayBePasswordFlag(text[i:]) {
			i = min(r.findCommandAt(text, i, base), len(text)-1)
		}
	}
}

func mayBePasswordFlag(text []byte) bool {
	if isAny(text[1], "pPawuUbSk") || hasPrefix(text, "--user ") || hasPrefix(text, "--password-stdin") {
		return true
	}
	end := runOf(text[:min(len(text), longestName)], 1, alnumByte)
	return isAny(text[end-1], "uPw") && isCluster(text[:end])
}

// findCommandAt reads the line around i, with those that it continues, and returns where it ends.
func (r *Redactor) findCommandAt(text []byte, i, base int) int {
	const reach = 512
	start := lineStart(text, i, reach)
	for start > 1 && i-start < reach && text[start-1] == '\n' && text[start-2] == '\\' {
		start = lineStart(text, start-1, reach)
	}
	end := lineEnd(text, i, reach)
	var words [][]byte
	var values []value
	for at := skipSpace(text[:end], start); at < end; at = skipSpace(text[:end], at) {
		v := shellWord(text[:end], at)
		if at = max(v.next, at+1); v.start < v.end && text[v.start] != '\\' {
			words, values = append(words, text[v.start:v.end]), append(values, v)
		}
	}
	remove := func(s wordSecret) {
		v := values[s.word]
		if v.start += s.from; s.from > 0 && isQuote(text[v.start]) { // -p'SECRET'
			if v, _ = quotedAt(text[:end], v.start); isStandIn(text[v.start:v.end]) {
				return
			}
		}
		r.addNamed(base+v.start, base+v.end, s.flag).unsure = lookOf(text[v.start:v.end]) == wordy
	}
	for s := range r.commandSecrets(words, fromText) {
		remove(s)
	}
	if s, found := unflaggedSecret(words); found && lookOf(words[s.word][s.from:]) != blank {
		remove(s)
	}
	return end
}

// shellWord returns the word at i. Code has commands as strings and as lists of strings,
// so a quote that opens a whole command is passed over, and one around a single word is not.
func shellWord(text []byte, i int) value {
	previous := lastWord(text, i)
	isArgument := hasPrefix(previous, "-") && string(previous) != "-c" || string(previous) == "echo"
	if v, ok := quotedAt(text, i); ok && (isArgument || bytes.IndexByte(text[v.start:v.end], ' ') < 0) {
		if byteAt(text, v.next) == ',' {
			v.next++
		}
		return v
	}
	end := i
	for end < len(text) && !is(text[end], spaceByte) {
		end++
	}
	word := text[i : i+max(len(bytes.TrimRight(text[i:end], "\"'`);,")), 1)]
	if isArgument || text[i] == '-' {
		return value{start: i, end: i + len(word), next: end}
	}
	// A program's name may follow a bracket, a quote or another command without a space.
	lead := max(bytes.LastIndexAny(word, "\"'`("), bytes.LastIndexByte(word[:len(word)-1], ';'))
	return value{start: i + lead + 1, end: i + len(word), next: end}
}

// unflaggedSecret finds a password that is piped into a program, or is htpasswd's last argument.
func unflaggedSecret(words [][]byte) (wordSecret, bool) {
	index := func(word string) int {
		return slices.IndexFunc(words, func(w []byte) bool { return string(w) == word })
	}
	if at := index("htpasswd"); at >= 0 && at+3 < len(words) && hasPrefix(words[at+1], "-") && bytes.IndexByte(words[at+1], 'b') > 0 {
		last := at + 4 - bytes.Count(words[at+1], []byte("n")) // -n takes no file
		return wordSecret{word: last, flag: words[at]}, last > at && last < len(words)
	}
	pipe := index("|")
	if echo := index("echo"); echo < 0 || pipe < echo+2 {
		return wordSecret{}, false
	}
	if at := index("chpasswd"); at > pipe {
		return wordSecret{word: pipe - 1, from: bytes.IndexByte(words[pipe-1], ':') + 1, flag: words[at]}, true
	}
	at := index("--password-stdin")
	if index("sudo") == pipe+1 && index("-S") == pipe+2 {
		at = pipe + 2
	}
	return wordSecret{word: pipe - 1, flag: words[max(at, 0)]}, at > pipe
}
