package jsonrpc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
)

// Encode returns a value's JSON with <, > and & left readable, or nothing if it has none.
// A value that was decoded always has, and so has one of Sightglass's own types.
func Encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it writes nothing if it fails
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// CanonicalNumber writes 1, 1.0 and 10e-1 alike, and keeps every digit of a large number.
func CanonicalNumber(number string) string {
	if number = strings.TrimPrefix(number, "+"); !strings.ContainsAny(number, ".eE") && !strings.HasSuffix(number, "0") {
		return number
	}
	mantissa, power, _ := strings.Cut(strings.ToLower(number), "e")
	exponent, err := strconv.ParseInt(cmp.Or(power, "0"), 10, 32)
	if err != nil {
		return number
	}
	unsigned, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := strings.TrimRight(whole+fraction, "0")
	exponent += int64(len(whole) - len(digits))
	switch digits = strings.TrimLeft(digits, "0"); {
	case digits == "":
		return "0"
	case negative:
		digits = "-" + digits
	}
	if exponent == 0 {
		return digits
	}
	return digits + "e" + strconv.FormatInt(exponent, 10)
}
