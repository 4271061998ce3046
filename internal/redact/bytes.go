package redact

// A class is a set of bytes, as a bit in classes.
type class uint8

const (
	alnumByte  class = 1 << iota
	upperByte        // capitals and digits
	tokenByte        // base64url
	nameByte         // a key in free text
	bearerByte       // what RFC 6750 allows in a token
	base64Byte
	spaceByte
)

var classes = func() (table [256]class) {
	set := func(chars string, c class) {
		for i := range len(chars) {
			table[chars[i]] |= c
		}
	}
	const alnum = alnumByte | tokenByte | nameByte | bearerByte | base64Byte
	set("abcdefghijklmnopqrstuvwxyz", alnum)
	set("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", alnum|upperByte)
	set("_-", tokenByte|nameByte|bearerByte)
	set(".", nameByte|bearerByte)
	set("~", bearerByte)
	set("+/=", bearerByte|base64Byte)
	set(" \t\r\n", spaceByte)
	return table
}()

func is(b byte, c class) bool { return classes[b]&c != 0 }

// runOf returns where the run of bytes in class c that starts at i ends.
func runOf(text []byte, i int, c class) int {
	for i < len(text) && is(text[i], c) {
		i++
	}
	return i
}

func skipSpace(text []byte, i int) int { return runOf(text, i, spaceByte) }

// skipBlanks is skipSpace within one line.
func skipBlanks(text []byte, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\t') {
		i++
	}
	return i
}

// startsWord reports whether i is not in the middle of a word. The end of an
// escape, such as \n, %20 or a terminal's colour code, is no part of a word.
func startsWord(text []byte, i int) bool {
	switch {
	case i == 0 || !is(text[i-1], alnumByte):
		return true
	case i >= 2 && text[i-2] == '\\', i >= 3 && text[i-3] == '%':
		return true
	case text[i-1] == 'm':
		j := i - 2
		for j > 0 && i-j < 16 && (text[j] == ';' || '0' <= text[j] && text[j] <= '9') {
			j--
		}
		return j > 0 && text[j] == '[' && text[j-1] == 0x1b
	}
	return false
}
