package redact

import (
	"bytes"
	"iter"
	"strings"
)

// A wordList is words in lower case, with a space on both sides of each. It needs no work at start.
type wordList string

func (l wordList) has(word []byte) bool {
	var buffer [24]byte
	if len(word) == 0 || len(word) > len(buffer)-2 {
		return false
	}
	padded := append(buffer[:0], ' ')
	for _, c := range word {
		if isUpper(c) {
			c |= 0x20
		}
		padded = append(padded, c)
	}
	return strings.Contains(string(l), string(append(padded, ' ')))
}

// nonValues stand after a secret's name in code, in settings and in complaints.
const nonValues wordList = " true false yes no on off null nil none undefined void never unknown any auto default inherit include omit same-origin" +
	" string str text bool boolean number int integer float bytes object array list dict latest read write" +
	" required optional missing invalid expired unset set empty incorrect changed updated denied failed present provided configured loaded" +
	" enabled disabled basic bearer oauth oauth2 token jwt redacted hidden masked hashed encrypted" +
	" granted allowed approved accepted rejected refused revoked pending valid verified "

// stockPasswords are the words that software comes with as its password.
const stockPasswords wordList = " password passwd pass secret admin administrator root guest user test testing demo example sample changeme changeit" +
	" postgres postgresql mysql mariadb mongo mongodb redis oracle elastic rabbitmq minio minioadmin grafana keycloak cassandra clickhouse" +
	" docker ubuntu vagrant airflow wordpress system master manager public private local develop development welcome "

// secretWords name a secret, in English and as the labels of other languages have it.
const secretWords wordList = " password passwords passphrase passwd pass pwd secret secrets token tokens key keys auth credential credentials cookie cookies" +
	" passwort kennwort passe wachtwoord senha clave chiave parola parool parole salasana heslo geslo lozinka passord adgangskode sandi contrasenya" +
	" jeton geheim geheimnis secreto segredo segreto "

// grammarWords join the words of a sentence.
const grammarWords wordList = " a an the is are was be been must should can cannot not no to of for or and in on with" +
	" from by as at if this that your its has have "

// commonWords are frequent in prose and in the names of code. Their regular endings are left out.
const commonWords wordList = " about accept access account action active actual add address after again agent algorithm alias all allow already also always" +
	" answer api app application apply argument args attribute authenticate authentication authorization authorize available back backup bad base" +
	" because before begin between binary block body both browser buffer build business byte cache call callback cancel case certificate change" +
	" channel char character check child choose cipher class clear click client close cloud code column command comment common company complete" +
	" computer config configuration confirm connect connection console const constant contain container content context continue control copy" +
	" correct count create current cursor custom customer data database date debug decode define delete deploy description detail device different" +
	" digest digit directory document domain done down during each edit element else email encode encrypt encryption end engine enter entry" +
	" environment error event every exist expect expire export expression external factory failure family feature fetch field file filter final find" +
	" first flag folder follow forgot form format found frame friend from function general generate generator get given global good group handle" +
	" handler hash header hello help helper here hide history home host http identifier identity image import index info information initial" +
	" input install instance interface internal issue item json just keyword kind label language last later least left length letter level library" +
	" like limit line link literal load location login logout long look lookup mail main make management match maybe member memory message method" +
	" minimum mode model module more must name need network never new next node normal note nothing now old once only open operation operator" +
	" option order original other output over owner package page param parameter parent parse parser part passed path pattern payload people permission" +
	" place platform please plugin point policy port position prefix previous primary print problem process product production profile program" +
	" project promise prompt property protect protection protocol provide provider proxy query question random range reader real reason record" +
	" reference refresh region register release remember remote remove repeat replace report repository request require reset resolve resource" +
	" response result return right role rule same save scanner schema scheme scope search second section secure security select self send server" +
	" service session setting share short should show sign signature simple single size socket some something source space special specify stack" +
	" staging standard start state static status stop storage store stream strong struct style success summer supply support symbol syntax table" +
	" target task template temporary than their them then there these thing through time timeout today tool type under unique until update" +
	" upload usage use username utility valid validate validation validator value variable verify version very view weak what when where which while" +
	" will window winter without word work worker world would wrapper writer wrong spring autumn morning money music water house little great "

// technicalStems are words that take a number and are still words: utf8, sha256, oauth2.
const technicalStems wordList = " utf ucs base sha md crc aes des rsa rc hs rs es ps ed x p secp int uint float" +
	" ipv http tls tlsv ssl oauth pkcs pbkdf argon rfc iso latin erc win v h s i u f ec "

// isCommon reports whether a word is one that ordinary text and code are full of.
func isCommon(word []byte) bool {
	if stockPasswords.has(word) || secretWords.has(word) || nonValues.has(word) || grammarWords.has(word) || commonWords.has(word) {
		return true
	}
	for _, ending := range []string{"s", "es", "d", "ed", "ing", "ly"} {
		if stem, found := bytes.CutSuffix(word, []byte(ending)); found && (commonWords.has(stem) ||
			len(ending) == len("ing") && commonWords.has(append(bytes.Clone(stem), 'e'))) {
			return true
		}
	}
	return false
}

// CommonWord reports whether a word is too ordinary to be taken out wherever it turns up.
func CommonWord(word string) bool { return isCommon([]byte(word)) }

// allCommon reports whether every word of a name or phrase is common, or is an abbreviation among others.
func allCommon(value []byte) bool {
	const mostAbbreviations = 3
	abbreviations := 0
	for piece := range pieces(value) {
		if isCommon(piece) {
			continue
		}
		if abbreviations++; len(piece) > 3 || len(piece) == len(value) || abbreviations > mostAbbreviations {
			return false
		}
	}
	return true
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// pieces yields the words and numbers of a text, as capitals, digits and punctuation divide it.
func pieces(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for start := 0; start < len(text); {
			if !is(text[start], alnumByte) {
				start++
				continue
			}
			end := start + 1
			for end < len(text) && is(text[end], alnumByte) && !startsPiece(text, end) {
				end++
			}
			if !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

func startsPiece(text []byte, i int) bool {
	c, previous := text[i], text[i-1]
	return isDigit(c) != isDigit(previous) || isUpper(c) && (!isUpper(previous) || i+1 < len(text) && isLower(text[i+1]))
}
