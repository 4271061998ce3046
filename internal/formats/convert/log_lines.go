package convert

import (
	"iter"
	"path"
	"strings"
	"time"

	"sightglass/internal/base/lazy"
)

// A logLine is a line that starts with a time and one or two words in brackets.
// Whoever pasted it may have cut the time, or taken it out.
type logLine struct {
	at          time.Time // zero unless the time is whole
	level, name string
	nameLast    bool // the level came first
	text        string
}

func isLevel(word string) bool {
	switch word {
	case "trace", "debug", "info", "warn", "warning", "error":
		return true
	}
	return false
}

// splitLine reads a line of Claude Desktop's if named is set, and else one of an editor's, whose times are local.
func splitLine(line string, named bool) (l logLine, ok bool) {
	stamp, first, rest, ok := bracketed(line)
	if stamp = strings.Trim(stamp, " \t>\uFEFF"); !ok || strings.Trim(stamp, "0123456789:.TZ -") != "" {
		return l, false
	}
	l.level, l.text = first, rest
	if gap, second, rest, ok := bracketed(rest); named && ok && gap == "" {
		if l.name, l.level, l.text = first, second, rest; !isLevel(second) {
			l.name, l.level, l.nameLast = second, first, true
		}
	}
	if named {
		l.at, _ = time.Parse(time.RFC3339, stamp)
	} else if at, err := time.ParseInLocation(time.DateTime, stamp, time.Local); err == nil {
		l.at = at.UTC()
	}
	return l, isLevel(l.level)
}

// bracketed finds a word in brackets near the start of a text.
func bracketed(text string) (before, word, rest string, ok bool) {
	const farthest = 40
	at := strings.IndexByte(text[:min(len(text), farthest)], '[')
	if at < 0 {
		return "", "", "", false
	}
	word, rest, ok = strings.Cut(text[at+1:], "] ")
	if ok && strings.Count(word, "[") > strings.Count(word, "]") { // a name can have brackets of its own
		if more, after, closed := strings.Cut(rest, "] "); closed {
			word, rest = word+"] "+more, after
		}
	}
	return text[:at], word, rest, ok && word != "" && len(word) <= 200
}

// rawLines yields each line without its ending, and with its indentation.
func rawLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			if !yield(strings.TrimRight(line, " \r\n")) {
				return
			}
		}
	}
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// A LogFile is what the path of a client's log says of the server that it is about.
type LogFile struct {
	// Server is the name as the client writes it in a path. It is empty for the log of several servers.
	Server string
	// User and Project say which kind of config has the entry. Neither is set if that is not known.
	User, Project bool
	// FolderFirst is set if Server starts with the name of the project's folder and a dash.
	FolderFirst bool
}

var (
	cursorFileName = lazy.Regexp(`^(?:MCP |mcp-server-)(user|project-\d+|plugin)-(.+?)(?:\.(?:workspaceId-.*|\d{8}[\w-]*))?$`)
	vscodeFileName = lazy.Regexp(`^mcpServer\.(?:mcp\.config\.(usr\w*|ws\w*|workspace)|(workspace-dot-mcp)\.\d+)\.(.+)$`)
)

// DescribeLog takes the path of a log, or of a folder in which Claude Code keeps one server's logs.
func DescribeLog(file string) LogFile {
	folder, name := path.Split(strings.ReplaceAll(file, `\`, "/"))
	for _, part := range []string{name, path.Base(folder)} {
		if server, is := strings.CutPrefix(part, "mcp-logs-"); is {
			return LogFile{Server: server}
		}
	}
	name = strings.TrimSuffix(name, ".log")
	if m := cursorFileName.Get().FindStringSubmatch(name); m != nil && (name[0] == 'M' || strings.Contains(folder, "/Cursor/")) {
		project := strings.HasPrefix(m[1], "project")
		return LogFile{Server: m[2], User: m[1] == "user", Project: project, FolderFirst: project}
	}
	if m := vscodeFileName.Get().FindStringSubmatch(name); m != nil {
		user := strings.HasPrefix(m[1], "usr")
		return LogFile{Server: m[3], User: user, Project: !user}
	}
	if server, is := strings.CutPrefix(name, "mcp-server-"); is {
		return LogFile{Server: server}
	}
	return LogFile{}
}
