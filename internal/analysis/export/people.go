package export

import (
	"cmp"
	"maps"
	"net/url"
	"os/user"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"sightglass/internal/redact"
)

const someone = "[user]"

// The parts of a home folder, plain or as JSON and URLs spell them.
const (
	slash    = `(?:\\+u00(?:2f|5c)|[/\\]|%(?:25)?(?:2f|5c))+`
	space    = `(?: |\\ |%20)`
	letter   = `(?:[\pL\pN\pM_]|\\+u(?:00[89a-f]|0[1-9a-f].|[1-9a-f]..)[0-9a-f]|%[89a-f][0-9a-f])`
	word     = letter + `(?:[-.'~@$]?` + letter + `)*`
	drive    = `(?:\b[a-z](?::|%3a)|(?:` + slash + `(?:mnt|cygdrive))?` + slash + `[a-z])`
	capitals = `(?:` + space + `(?-i:\p{Lu}\p{Ll})(?:` + word + `)?)*`
	// A name may have spaces if the path goes on after it, or its words have capitals.
	homeFolder = `(?i)(?:(` + drive + `)|` + slash + `(?:var|usr|export))?` + slash + `(homes?|users|documents` + space + `and` + space + `settings)` + slash +
		`(?:(` + word + `(?:` + space + word + `){1,2})(` + slash + `)|(` + word + capitals + `))`
)

type personPatterns struct{ home, mount, file, root, route, email, named *regexp.Regexp }

var patterns = sync.OnceValue(func() personPatterns {
	return personPatterns{
		home: regexp.MustCompile(homeFolder),
		// A folder that holds other machines' or disks' homes, at the end of a text.
		mount: regexp.MustCompile(`(?i)(?:^|[\s"'=:(])(?:\\{2,}[\w$.-]+|/+(?:srv|mnt|media|net|nfs|data|host|volumes|system))(?:[/\\]+[\w$.-]+){0,2}$`),
		file:  regexp.MustCompile(`(?i)\.(?:[cm]?[jt]sx?|json|html?|s?css|vue|svelte|astro|mdx?|txt|php|py|rb|go|rs|java|kt|cs|dart|ya?ml|xml|png|jpe?g|svg)$`),
		root:  regexp.MustCompile(`(^|[\s"'=:(]|file://)(?:/var)?/root\b`),
		// What introduces an address on a web site, at the end of a text.
		route: regexp.MustCompile(`(?:\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)` +
			`|(?i:\b(?:route|href|url|page|endpoint|(?:navigat|redirect)\w*(?: to)?)))[\s"'=:(\\]+$`),
		email: regexp.MustCompile(`(\\[nrt]|://[^\s@]*)?[\pL\pN._+-]+@\pL[\pL\pN.-]*\.\pL{2,}`),
		// A name after a key or a flag, before a URL's host, or after a tilde.
		named: regexp.MustCompile(`(?i)(?:(?:\b|_|pg)(?:user[-_]?name|user|login|logname)(?:=\\*["']?|\\*["']?\s*:?\s*\\*["'])|--user(?:name)?[ =]|\buid=\d+\()(` + word + `)` +
			`|://(` + word + `)(?::[^\s@/]*)?@|(?:^|[\s"'=])~(` + word + `)/`),
	}
})

// roles are accounts that name nobody, and words that a report cannot do without.
const roles = " root admin administrator user users default public shared guest all app node python deno bun linuxbrew runner ubuntu debian " +
	"docker vscode git postgres redis mysql test dev server client mcp home me www data work tmp true false null none "

// pages are what web sites have under /home, beside everyday words.
const pages = " dashboard feed overview inbox notifications timeline news explore activity "

// people takes user names and home folders out of texts. A name that it meets in
// one text is taken out of all later ones, wherever it is a word.
type people struct {
	home  string
	names map[string]bool
	found *regexp.Regexp // matches the names; nil once there is a new one
}

// Users returns the names of the user who runs this program, for Options.
func Users(getenv func(string) string) []string {
	names := []string{getenv("USER"), getenv("USERNAME"), getenv("LOGNAME"), getenv("SUDO_USER")}
	if account, err := user.Current(); err == nil {
		names = append(names, account.Username)
	}
	return names
}

func newPeople(home string, names []string) *people {
	p := &people{home: strings.TrimRight(home, `/\`), names: map[string]bool{}}
	for _, name := range names {
		p.learn(name[strings.LastIndexByte(name, '\\')+1:]) // less a Windows domain
	}
	return p
}

func (p *people) learn(name string) {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	if plain, err := strconv.Unquote(`"` + name + `"`); err == nil {
		name = plain
	}
	for i, part := range append([]string{name}, strings.Fields(name)...) {
		first, _ := utf8.DecodeRuneInString(part)
		if utf8.RuneCountInString(part) < 2 || !strings.ContainsFunc(part, unicode.IsLetter) || i > 1 && !unicode.IsUpper(first) ||
			strings.Contains(roles, " "+strings.ToLower(part)+" ") || p.names[part] {
			continue
		}
		for _, spelling := range []string{part, url.PathEscape(part), strings.Trim(strconv.QuoteToASCII(part), `"`)} {
			p.names[spelling], p.found = true, nil
		}
	}
}

// withoutHomes replaces the home folders in a text, and learns whose they are.
func (p *people) withoutHomes(text string) string {
	is, lower := patterns(), strings.ToLower(text)
	if strings.Contains(lower, "home") || strings.Contains(lower, "users") || strings.Contains(lower, "settings") {
		text = replace(is.home, text, func(before string, group []string) string {
			return p.withoutHome(before, group, text[len(before)+len(group[0]):])
		})
	}
	if len(p.home) > len("C:") && strings.Contains(text, p.home) {
		text = replace(regexp.MustCompile(regexp.QuoteMeta(p.home)+`\b`), text, func(before string, group []string) string {
			if startsPath(before) {
				return "~"
			}
			return group[0]
		})
	}
	if !strings.Contains(text, "/root") {
		return text
	}
	return is.root.ReplaceAllString(text, "$1~")
}

// withoutHome judges a match of homeFolder. Projects and web sites have a "home" too, so it
// must start a full path or lie on a mounted disk, and what follows must not be a file.
func (p *people) withoutHome(before string, group []string, following string) string {
	drive, folder, name, after := group[1], group[2], group[3]+group[5], group[4]
	// Only Windows has spaces in a name. Elsewhere, and after a name in lower case that ends its path, they start a sentence.
	windows := drive != "" || strings.Contains(group[0], `\`)
	first, rest, spaced := strings.Cut(name, " ")
	if spaced && first == strings.ToLower(first) && (!windows || after == "") {
		name, after = first, " "+rest+after
	}
	const longestMount = 96
	switch is := patterns(); {
	case is.file.MatchString(first):
		return group[0]
	case !windows && folder == "home" && !p.names[name] && isRoute(before[max(len(before)-longestMount, 0):], name, following):
		return group[0]
	case startsPath(before):
		if (folder != "users" || drive != "") && !redact.CommonWord(name) { // in lower case it is mostly a web service's
			p.learn(name)
		}
		return "~" + after
	case p.names[name] || is.mount.MatchString(before[max(len(before)-longestMount, 0):]):
		return strings.TrimSuffix(group[0], name+after) + someone + after
	}
	return group[0]
}

// isRoute reports whether /home/name, where the name is no known user's, lacks the evidence for a home folder:
// it is introduced as an address, or is an everyday word with nothing below it.
func isRoute(before, name, following string) bool {
	spaced := " " + name + " "
	isWord := (redact.CommonWord(name) || strings.Contains(pages, spaced)) && !strings.Contains(roles, spaced)
	return patterns().route.MatchString(before) || isWord && !strings.HasPrefix(strings.TrimPrefix(following, `\`), "/")
}

// startsPath reports whether a slash after a text is the start of a full path, as that in ./home and ${dir}/home is not.
func startsPath(before string) bool {
	return wordEnds(before) && !strings.ContainsAny(before[max(len(before)-1, 0):], ".@~})]_*")
}

func (p *people) scrub(text string) string {
	is := patterns()
	text = p.withoutHomes(text)
	text = replace(is.named, text, func(_ string, group []string) string {
		name := cmp.Or(group[1:]...)
		p.learn(name)
		at := strings.LastIndex(group[0], name)
		if group[2] != "" {
			at = len("://")
		}
		return group[0][:at] + someone + group[0][at+len(name):]
	})
	text = replace(is.email, text, func(_ string, group []string) string {
		if strings.HasPrefix(group[1], ":") { // a URL's user is gone already, and its host stays
			return group[0]
		}
		return group[1] + "[email]"
	})
	return p.withoutNames(text)
}

func (p *people) withoutNames(text string) string {
	if len(p.names) == 0 {
		return text
	}
	if p.found == nil {
		names := slices.SortedFunc(maps.Keys(p.names), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
		for i, name := range names {
			names[i] = regexp.QuoteMeta(name)
		}
		p.found = regexp.MustCompile(`(?i)` + strings.Join(names, "|"))
	}
	return replace(p.found, text, func(before string, group []string) string {
		first, _ := utf8.DecodeRuneInString(group[0])
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(text[len(before)+len(group[0]):])
		starts := wordEnds(before) || !unicode.IsLetter(last) || unicode.IsLower(last) && unicode.IsUpper(first)
		goesOn := unicode.IsLower(next) || unicode.IsUpper(next) && group[0] == strings.ToUpper(group[0])
		if starts && !goesOn {
			return someone
		}
		return group[0]
	})
}

// wordEnds reports whether what follows a text starts a new word or path.
func wordEnds(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	from := func(end int) string { return text[max(len(text)-end, 0):] }
	escaped := strings.HasPrefix(from(2), `\`) || strings.HasPrefix(from(3), "%") || strings.HasPrefix(from(6), `\u`)
	return escaped || !unicode.IsLetter(last) && !unicode.IsDigit(last)
}

// replace gives with the text before each match, and the match's groups.
func replace(pattern *regexp.Regexp, text string, with func(before string, groups []string) string) string {
	var out strings.Builder
	kept := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		groups := make([]string, len(at)/2)
		for i := range groups {
			groups[i] = text[max(at[2*i], 0):max(at[2*i+1], 0)]
		}
		out.WriteString(text[kept:at[0]] + with(text[:at[0]], groups))
		kept = at[1]
	}
	return out.String() + text[kept:]
}
