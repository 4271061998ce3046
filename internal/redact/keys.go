package redact

import (
	"slices"
	"strings"
	"unicode"
)

// secrecy is what a key's name says of its value.
type secrecy uint8

const (
	public    secrecy = iota
	doubtful          // text is secret if it looks generated: stripeKey, TOKEN_GITHUB
	secretish         // text is secret; numbers, which are counts, and nested objects are judged alone
	secret            // text and numbers are secret, at any depth
	private           // the user has named it, so any value goes, whatever it looks like
)

// secretTerms end a secret's name, however its words are joined or cased.
var secretTerms = []string{
	"password", "passwords", "passwd", "passphrase", "passcode", "secret", "secrets", "credential", "credentials",
	"apikey", "apikeys", "accesskey", "secretkey", "privatekey", "privkey", "signingkey", "encryptionkey",
	"masterkey", "accountkey", "licensekey", "sessionkey", "authkey", "appkey", "clientkey", "sshkey",
	"subscriptionkey", "servicerolekey", "accesskeyid", "secretkeybase", "authorization", "cookie", "cookies",
	"accesstokens", "apitokens", "authtokens", "refreshtokens", "mnemonic", "seedphrase", "codeverifier",
	"authorizationcode", "authcode", "clientassertion", "consumerkey", "decryptionkey", "hmackey", "adminkey", "deploykey",
	"recoverycodes", "backupcodes", "privatekeys", "secretkeys", "presharedkey",
	"requirepass", "masterauth", "storepass", "keypass", "sshpass", "dbpass", "rootpw", "bindpw", "passwort", "motdepasse",
	"securestring",
}

// wordSecrecy knows the words that are too short to look for inside a longer one: "bypass", "oauth".
func wordSecrecy(word string) secrecy {
	switch word {
	case "pwd", "otp", "totp", "creds", "psk":
		return secret
	case "pass", "auth", "jwt", "bearer", "pat", "pw":
		return secretish
	}
	if before, found := strings.CutSuffix(word, "pass"); found && isCommon([]byte(before)) && !otherPasses.has([]byte(before)) {
		return secretish // controlpass
	}
	return public
}

// otherPasses are the everyday words that make something other than a password with "pass".
const otherPasses wordList = " by over under get first second last next single final no not must should will all "

// aboutSecrets end the names of facts about a secret: secretName, token_id.
var aboutSecrets = []string{
	"id", "ids", "name", "names", "arn", "ref", "type", "version", "address", "sha", "digest", "fingerprint", "file", "path", "dir", "env",
}

// isAboutSecret reports whether a name is that of a fact about a secret.
func isAboutSecret(name []byte) bool {
	parts := words(string(name))
	return len(parts) > 0 && slices.Contains(aboutSecrets, parts[len(parts)-1])
}

// trailingWords may follow a secret's name without changing what it is.
var trailingWords = []string{
	"value", "val", "string", "str", "text", "plain", "plaintext", "raw", "hex", "b", "base", "pem", "json", "data",
	"hash", "header", "confirm", "confirmation", "again", "old", "new", "v", "primary", "secondary",
	"prod", "production", "live", "dev", "development", "test", "staging", "local",
}

// publicTokens are the words before "token" in names of things that grant nothing.
var publicTokens = []string{
	"progress", "page", "next", "prev", "previous", "continuation", "pagination", "paging", "cursor", "sync", "delta",
	"resume", "resumption", "cancel", "cancellation", "idempotency", "max", "min", "per", "first", "last",
	"eos", "bos", "pad", "unk", "sep", "cls", "mask", "stop", "start", "end", "unexpected", "invalid", "design",
	"skip", "after", "before", "scroll", "forward", "backward", "change", "done", "result", "nextpage", "startpage",
}

// publicKeys are the words before "key" in variable names that hold no secret.
var publicKeys = []string{
	"public", "pub", "primary", "foreign", "sort", "partition", "cache", "idempotency", "object", "project", "issue", "space",
	"row", "range", "routing", "dedup", "dedupe", "unique", "lookup", "item", "record", "file", "node", "hash", "shard",
}

// describing words come first in names of flags and policies: has_password.
var describingWords = []string{"has", "is", "use", "no", "require", "requires", "needs", "num", "show", "hide", "skip", "enable", "disable"}

func (r *Redactor) classify(key string) secrecy {
	parts := words(key)
	if len(parts) == 0 {
		return public
	}
	if flat := strings.Join(parts, ""); r.fields[flat] {
		return private
	} else if r.keep[flat] {
		return public
	}
	// A name in text comes with its path: config.token.
	if last := key[strings.LastIndexByte(key, '.')+1:]; len(last) < len(key) && len(r.keep)+len(r.fields) > 0 {
		if flat := strings.Join(words(last), ""); r.keep[flat] || r.fields[flat] {
			return r.classify(last)
		}
	}
	if key == "--key" {
		return secretish
	}
	if len(parts) > 1 && slices.Contains(describingWords, parts[0]) {
		return public
	}
	for parts := parts; len(parts) > 0; parts = parts[:len(parts)-1] {
		flat, last := strings.Join(parts, ""), parts[len(parts)-1]
		if endsInAny(flat, secretTerms) {
			return secret
		}
		if len(parts) > 1 && (last == "pass" || last == "pw") && key == strings.ToUpper(key) {
			return secret // DB_PASS, where "firstPass" is a compiler's
		}
		if before, ok := strings.CutSuffix(flat, "token"); ok {
			if endsInWord(parts, before, publicTokens) {
				return public
			}
			return secretish
		}
		if s := max(wordSecrecy(last), wordSecrecy(flat)); s != public {
			return s
		}
		// STRIPE_KEY is a secret and stripeKey may be; "key" and "sortKey" are not.
		if (last == "key" || last == "salt") && len(parts) > 1 && !slices.Contains(publicKeys, parts[len(parts)-2]) {
			if key == strings.ToUpper(key) {
				return secretish
			}
			return doubtful
		}
		if !slices.Contains(trailingWords, last) && !unicode.IsDigit(rune(last[0])) {
			break
		}
	}
	return qualified(parts)
}

// qualified judges a name in which a secret's name comes before other words.
func qualified(parts []string) secrecy {
	if slices.Contains(aboutSecrets, parts[len(parts)-1]) {
		return public
	}
	for n := 1; n < len(parts); n++ {
		flat := strings.Join(parts[:n], "")
		before, isToken := strings.CutSuffix(flat, "token")
		if endsInAny(flat, secretTerms) || isToken && !endsInWord(parts, before, publicTokens) {
			return doubtful
		}
	}
	return public
}

func endsInAny(s string, suffixes []string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// endsInWord reports whether before, the start of the joined parts, ends in one
// of the given words: "nextPage" ends in "page", but "backend" not in "end".
func endsInWord(parts []string, before string, words []string) bool {
	for start := 0; len(parts) > 0 && start < len(before); start, parts = start+len(parts[0]), parts[1:] {
		if slices.Contains(words, before[start:]) {
			return true
		}
	}
	return false
}

// words splits a name at punctuation, capitals and digits, and lowers its case.
func words(name string) []string {
	var parts []string
	var word []rune
	runes := []rune(name)
	for i, c := range runes {
		inWord := unicode.IsLetter(c) || unicode.IsDigit(c)
		if len(word) > 0 {
			previous := runes[i-1]
			capital := unicode.IsUpper(c) && (!unicode.IsUpper(previous) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
			if !inWord || capital || unicode.IsDigit(c) != unicode.IsDigit(previous) {
				parts, word = append(parts, string(word)), word[:0]
			}
		}
		if inWord {
			word = append(word, unicode.ToLower(c))
		}
	}
	if len(word) > 0 {
		parts = append(parts, string(word))
	}
	return parts
}

// SecretName reports whether a key or variable of that name holds a secret.
func SecretName(name string) bool { return new(Redactor).classify(name) > doubtful }
