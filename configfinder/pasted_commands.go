package configfinder

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
	"sightglass/internal/process/launch"
)

// Each function here that starts with "from" returns the JSON that a block of text means, or "".

var (
	continuation = lazy.Regexp("[ \t]+[\\\\`^][ \t]*\n[ \t]*")
	prompt       = lazy.Regexp(`^(?:[$>%]|PS[^>]*>)\s+`)
	assigns      = lazy.Regexp(`^[A-Za-z_]\w*=`)
	bareVariable = lazy.Regexp(`(^|[\s=":])\$([A-Z_][A-Z0-9_]*)\b`)
	addCommand   = lazy.Regexp(`\bmcp\s+add(-json)?\s|\s--add-mcp[\s=]`)
	// prepares matches the commands that a README gives before the one that starts the server.
	prepares = lazy.Regexp(`^(sudo |cd |git |brew |curl |mkdir |(npm|pnpm|yarn|bun|pip3?|pipx|uv (tool|pip)|go|cargo|apt(-get)?|dotnet tool) (install|i|add)\b|` +
		`npm (ci|run build)|uv (sync|venv)|docker (pull|build))`)
)

// commandLines returns a block's commands, each on one line, without prompts and comments.
func commandLines(block string) (lines []string) {
	for line := range strings.Lines(continuation.Get().ReplaceAllString(block, " ")) {
		if line = prompt.Get().ReplaceAllString(strings.TrimSpace(line), ""); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

func shellWords(line string) []string {
	words, _ := launch.Here().SplitWritten(bareVariable.Get().ReplaceAllString(line, "$1$${$2}"))
	if at := slices.Index(words, "#"); at >= 0 {
		return words[:at]
	}
	return words
}

// A pastedEntry gathers an entry from the words of a command.
type pastedEntry struct{ document.Value }

func (p *pastedEntry) set(key, text string) { p.Value = p.With(key, document.Text(text)) }

// setPair splits the pair at the first of some signs.
func (p *pastedEntry) setPair(key, pair, separators string) {
	name, value := pair, ""
	if at := strings.IndexAny(pair, separators); at >= 0 {
		name, value = pair[:at], pair[at+1:]
	}
	p.Value = with(p.Value, document.Path{key, strings.TrimSpace(name)}, document.Text(strings.TrimPrefix(value, " ")))
}

// launching returns the entry's JSON, with the words as its URL or as its command and the variables before that.
func (p *pastedEntry) launching(words []string) string {
	for len(words) > 1 && (assigns.Get().MatchString(words[0]) || words[0] == "env" && assigns.Get().MatchString(words[1])) {
		if words[0] != "env" {
			p.setPair("env", words[0], "=")
		}
		words = words[1:]
	}
	if len(words) > 0 && isURL(document.Text(words[0])) {
		p.set("url", words[0])
	} else if len(words) > 0 {
		p.Value = p.With("command", document.Text(words[0])).With("args", document.Texts(words[1:]...))
	}
	return document.JSONText(p.Value)
}

// fromAddCommand reads `claude mcp add`, its likes in other clients, `mcp add-json` and `code --add-mcp`.
func fromAddCommand(block string) string {
	text := strings.Join(commandLines(block), "\n")
	at := addCommand.Get().FindStringSubmatchIndex(text)
	if at == nil {
		return ""
	}
	rest, takesJSON := text[at[1]:], at[2] >= 0 || strings.Contains(text[at[0]:at[1]], "--")
	if !takesJSON {
		return fromAddFlags(shellWords(strings.TrimRight(firstLine(rest), "`")))
	}
	start, end := strings.IndexByte(rest, '{'), strings.LastIndexByte(rest, '}')
	if start < 0 || end < start {
		return ""
	}
	entry := rest[start : end+1]
	if strings.HasPrefix(strings.TrimSpace(entry[1:]), `\"`) {
		entry = strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(entry)
	}
	if before := strings.Fields(strings.TrimRight(rest[:start], `'" `)); len(before) > 0 {
		name := before[len(before)-1]
		if len(before) > 2 && strings.HasPrefix(before[len(before)-2], "-") && !strings.Contains(before[len(before)-2], "=") {
			name = before[0] // a flag and its value follow it
		}
		return underName(strings.Trim(name, `'"`), entry)
	}
	return entry
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func underName(name, entry string) string {
	return `{"` + serversKey + `": {` + jsonedit.Quote(name) + ": " + entry + "}}"
}

// valueFlags are those of clients' add commands that take a value which says nothing of how to start the server.
var valueFlags = []string{"-s", "--scope", "--timeout", "--description", "--include-tools", "--exclude-tools", "--client-id", "--callback-port", "--tools"}

func fromAddFlags(words []string) string {
	var p pastedEntry
	var rest []string // the name, and then the command or the URL
	for len(words) > 0 {
		word := words[0]
		flag, value, joined := strings.Cut(word, "=")
		if words = words[1:]; word == "--" {
			rest = append(rest, words...)
			break
		}
		take := func() string {
			if !joined && len(words) > 0 {
				value, words = words[0], words[1:]
			}
			return value
		}
		// Once the command has begun, a flag is the server's own, unless it is plainly the client's.
		inCommand := len(rest) > 1 && !isURL(document.Text(rest[1]))
		next := strings.Join(words[:min(len(words), 1)], "")
		isScope := (flag == "-s" || flag == "--scope") && slices.Contains([]string{"user", "project", "local"}, cmp.Or(value, next))
		isEnv := (flag == "-e" || flag == "--env") && (!inCommand || assigns.Get().MatchString(cmp.Or(value, next)) && !slices.Contains(rest, "run"))
		switch {
		case isEnv:
			for p.setPair("env", take(), "="); len(words) > 0 && assigns.Get().MatchString(words[0]) && !inCommand; words = words[1:] {
				p.setPair("env", words[0], "=")
			}
		case !strings.HasPrefix(word, "-") || inCommand && !isScope:
			rest = append(rest, word)
		case flag == "-H" || flag == "--header":
			p.setPair("headers", take(), ":=")
		case flag == "-t" || flag == "--transport":
			p.set("type", take())
		case flag == "--url":
			p.set("url", take())
		case flag == "--bearer-token-env-var":
			p.set(pasted.shape.bearer, take())
		case slices.Contains(valueFlags, flag):
			take()
		}
	}
	if len(rest) == 0 {
		return ""
	}
	return underName(rest[0], p.launching(rest[1:]))
}

// fromAddress reads a server's URL, or the link of an "Add to Cursor" or "Install in VS Code" button.
func fromAddress(block string) string {
	lines := commandLines(block)
	if len(lines) != 1 {
		return ""
	}
	address := strings.Trim(lines[0], `"'`)
	if inner, bracketed := strings.CutPrefix(address, "<"); bracketed {
		address = strings.TrimSuffix(inner, ">")
	}
	scheme, rest, _ := strings.Cut(address, ":")
	_, query, _ := strings.Cut(rest, "?")
	values, _ := url.ParseQuery(strings.ReplaceAll(query, "+", "%2B"))
	config := values.Get("config")
	if decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(config, "=")); err == nil {
		config = string(decoded)
	}
	switch {
	case strings.HasPrefix(config, "{") && values.Get("name") != "":
		return underName(values.Get("name"), config)
	case strings.HasPrefix(scheme, "vscode"):
		entry, _ := url.PathUnescape(query)
		return entry
	case isURL(document.Text(address)) && !strings.Contains(address, " "):
		return new(pastedEntry).launching([]string{address})
	}
	return ""
}

// fromCommandLine reads one command, and the variables that are exported before it.
func fromCommandLine(block string) string {
	var p pastedEntry
	var command []string
	for _, line := range commandLines(block) {
		words := shellWords(line)
		switch {
		case prepares.Get().MatchString(line):
		case len(words) == 2 && (words[0] == "export" || words[0] == "set") && assigns.Get().MatchString(words[1]):
			p.setPair("env", words[1], "=")
		case command != nil || len(words) == 0 || isProse(line) || slices.ContainsFunc(words, func(w string) bool { return w == "&&" || w == "|" || w == ";" }):
			return ""
		default:
			command = words
		}
	}
	if command == nil {
		return ""
	}
	return p.launching(command)
}

var sentence = lazy.Regexp("^[A-Z][a-z]+,? [a-z]|[a-z][.:!?]$|^[{\\[]|^\\S+:\\s|`|^\"[^\"]*\"\\s*:")

func isProse(line string) bool { return sentence.Get().MatchString(line) }
