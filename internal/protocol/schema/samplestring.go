package schema

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const sampleLength = 100_000 // characters in one string

// A stock string suits some formats, and properties whose names end in some words.
type stock struct {
	text           string // with # where variations differ
	plain          string // what is there in the first of them
	formats, words string
}

func stocks() []stock {
	return []stock{
		{"example#", "", "", ""},
		{"https://example.invalid/#", "", "uri url iri uri-reference iri-reference uri-template", "url uri link href endpoint website webhook"},
		{"user#@example.invalid", "", "email idn-email", "email mail recipient"},
		{"example#.invalid", "", "hostname idn-hostname", "host hostname domain"},
		{"127.0.0.#", "1", "ipv4 ip ipvanyaddress", "ip"},
		{"::1", "", "ipv6", ""},
		{"example#.txt", "", "path file-path", "path file filename filepath"},
		{"#-01-15T12:00:00Z", "2024", "date-time", "datetime timestamp"},
		{"#-01-15", "2024", "date", "date"},
		{"12:00:#Z", "00", "time", ""},
		{"PT#S", "1", "duration", ""},
		{"00000000-0000-4000-8000-00000000#", "0000", "uuid uuid4 guid", "uuid guid"},
		{"/example#", "", "json-pointer", ""},
		{"0/example#", "", "relative-json-pointer", ""},
		{"ZXhhbXBsZQ==", "", "byte base64", ""},
		{"UTC", "", "", "timezone tz"},
	}
}

// variation returns the stock string itself for 0, and another like it for each higher number.
func (k stock) variation(i int) string {
	part := k.plain
	if i > 0 {
		n, _ := strconv.Atoi(k.plain)
		part = strconv.Itoa(n + i)
		part = strings.Repeat("0", max(0, len(k.plain)-len(part))) + part
	}
	return strings.Replace(k.text, "#", part, 1)
}

func stockFor(r reading, name string) stock {
	all, word := stocks(), lastWord(name)
	for _, format := range only[string](slices.Concat(r.all("format"), r.all("contentEncoding"))) {
		if i := slices.IndexFunc(all, func(k stock) bool { return slices.Contains(strings.Fields(k.formats), format) }); i >= 0 {
			return all[i]
		}
	}
	return all[max(0, slices.IndexFunc(all, func(k stock) bool { return slices.Contains(strings.Fields(k.words), word) }))]
}

// lastWord returns the end of a name, in lower case and singular: "url" of imageURLs.
func lastWord(name string) string {
	start, previous := 0, ' '
	for i, c := range name {
		if unicode.IsLetter(c) && !unicode.IsLetter(previous) || unicode.IsUpper(c) && unicode.IsLower(previous) {
			start = i
		}
		previous = c
	}
	return strings.TrimSuffix(strings.ToLower(name[start:]), "s")
}

func (s *sampler) strings(r reading, name string, count int) iter.Seq[any] {
	least, most := r.size("Length", sampleLength)
	suited, patterns := stockFor(r, name), only[string](r.all("pattern"))
	return func(yield func(any) bool) {
		// offer passes on a text, brought to length. A prefix keeps the end of a host or a file name as it is.
		offer := func(text string, atStart bool) bool {
			padding := strings.Repeat("x", max(0, least-utf8.RuneCountInString(text)))
			if atStart {
				text = padding + text
			} else {
				text += padding
			}
			if s.bytes -= len(text); s.bytes < 0 {
				return false
			}
			return utf8.RuneCountInString(text) > most || yield(text)
		}
		for i := range count + 1 {
			if !offer(suited.variation(i), strings.Contains(suited.text, "#.") || strings.Contains(suited.text, "@")) {
				return
			}
		}
		for _, pattern := range patterns {
			for _, k := range stocks() {
				if k.words != "" && !offer(k.variation(0), false) {
					return
				}
			}
			for variant := range count + 1 {
				for _, stretch := range []int{3, 1, 0, max(least, 8)} {
					if !offer(matching(pattern, stretch, variant), false) {
						return
					}
				}
				if text := matching(pattern, -least, variant); !offer(text, false) || !offer(strings.Repeat("x", variant)+text, true) {
					return
				}
			}
		}
		for i := range count + 1 {
			if short := strconv.FormatInt(int64(10+i), 36); !offer(short, false) {
				return
			}
		}
		yield("")
	}
}
