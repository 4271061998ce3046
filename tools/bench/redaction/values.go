package main

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	lower = "abcdefghijklmnopqrstuvwxyz"
	upper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum = lower + upper + "0123456789"
)

// An inventor makes up secrets at run time, so that no file holds anything like a credential.
type inventor struct{ *rand.Rand }

func (v inventor) from(alphabet string, size int) string {
	out := make([]byte, size)
	for i := range out {
		out[i] = alphabet[v.IntN(len(alphabet))]
	}
	return string(out)
}

// word can be pronounced, so that nothing but its place tells it from a name in code.
func (v inventor) word() string {
	var out strings.Builder
	for range 3 + v.IntN(2) {
		out.WriteString(v.from("bdfgklmnprstvz", 1) + v.from("aeiou", 1))
	}
	return out.String() + v.from("lnrs", 1)
}

// secret returns a value of the kind that a planted file names between « and ».
func (v inventor) secret(kind string) string {
	switch kind {
	case "word":
		return v.word()
	case "phrase":
		return v.word() + " " + v.word() + " " + v.word()
	case "simple":
		return fmt.Sprint(v.word(), v.IntN(1000))
	case "chosen":
		return fmt.Sprint(v.from(upper, 1), v.word(), v.from("!@#%*_-", 1), v.IntN(100), v.from("!xyz", 1))
	case "symbols":
		return v.from(alnum+"!@#$%^&*(-_=+)", 50)
	case "letters":
		return v.from(lower+upper, 24)
	case "alnum":
		return v.from(alnum, 20+v.IntN(20))
	case "long":
		return v.from(alnum, 1) + v.from(alnum+"-_", 46) + v.from(alnum, 1)
	case "hex":
		return v.from("0123456789abcdef", 32)
	case "uuid":
		h := v.secret("hex")
		return h[:8] + "-" + h[8:12] + "-4" + h[13:16] + "-a" + h[17:20] + "-" + h[20:]
	case "base64":
		return v.from(alnum+"+/", 43) + "="
	case "basic":
		return base64.StdEncoding.EncodeToString([]byte("sam:" + v.secret("simple")))
	case "aws":
		return "AK" + "IA" + v.from(upper+"234567", 16)
	case "github":
		return "gh" + "p_" + v.from(alnum, 36)
	case "jwt":
		return "ey" + "J" + v.from(alnum, 33) + ".ey" + "J" + v.from(alnum, 40) + "." + v.from(alnum, 43)
	case "pem":
		const label = "PRIVATE " + "KEY-----"
		return "-----BEGIN " + label + `\n` + v.from(alnum, 64) + `\n` + v.from(alnum, 64) + `\n-----END ` + label
	}
	panic("no such kind of secret: " + kind)
}
