package doctor

import (
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/analysis/known"
	"sightglass/internal/base/lazy"
	"sightglass/internal/process/launch"
)

// These causes print no error, so each is found by an experiment.

// stdioMode is the catalogue's id for a program that prints its usage.
const stdioMode = "stdio-mode"

const useStdio = "Add the server's flag for stdio, often --stdio or --transport stdio. Or start it yourself, and give the client its URL."

var servesHTTP = cause{
	ID: "entry-type", Title: "The server listens on a port, and the client waits for it on stdin and stdout",
	Symptoms: []string{"Uvicorn running on http://…", "the server runs, and the client times out"},
	Cure:     "Tries the usual flags and variables for stdio.",
	find: func(x *attempt) *Problem {
		if !x.failed() || !x.outcome.timedOut {
			return nil
		}
		if address := x.said(listening); address != "" {
			p := problem("The server listens at %s, and %s is waiting for it on stdin and stdout.", address, x.client).advise(useStdio)
			return p.shownBy(address, problem("%s", p.Message).advise(useStdio)).try(stdioFlags(x, known.Match{})...)
		}
		if !strings.Contains(head(x.script()), "stdio") && x.transportWord() == 0 {
			return nil
		}
		return problem("The server uses stdin and stdout only when a flag or a variable tells it to.").unless(false).try(stdioFlags(x, known.Match{})...)
	},
}

var listening = lazy.Regexp(`(?i)(?:running|listening|serving|started|available)\b[^\n]{0,30}?\b(?:on|at):? (https?://[^\s'"]+|port:? \d+|[\w.]*:\d{2,5})|` +
	`(?:SSE|HTTP) transport.{0,5}address=(\S+)`)

// transportWord returns the index of an argument that chooses HTTP, or 0.
func (x *attempt) transportWord() int {
	return max(slices.IndexFunc(x.argv, httpWord.Get().MatchString), 0)
}

var httpWord = lazy.Regexp(`^(--transport=|--)?(sse|http|streamable-?[hH]ttp)$`)

// stdioFlags tries the ways in which servers are told to use stdio. It adds a command only if the program's usage lists it.
func stdioFlags(x *attempt, _ known.Match) []repair {
	var repairs []repair
	if at := x.transportWord(); at > 0 {
		word := httpWord.Get().ReplaceAllString(x.argv[at], "${1}stdio")
		repairs = append(repairs, x.setWord("Replace "+x.argv[at]+" with "+word+".", at, word))
	}
	for _, s := range x.slots() {
		if s.index < 0 && httpWord.Get().MatchString(strings.ToLower(s.value)) {
			repairs = append(repairs, s.write("Set "+s.name+" to stdio.", "stdio"))
		}
	}
	if len(repairs) > 0 || slices.ContainsFunc(x.argv[1:], func(word string) bool { return strings.HasSuffix(word, "stdio") }) {
		return repairs
	}
	text, listens := x.stderr()+"\n"+x.outcome.stdout, x.outcome.timedOut || strings.Contains(x.stderr(), "in use")
	for _, words := range [][]string{{"--stdio"}, {"--transport", "stdio"}, {"stdio"}, {"mcp"}, {"serve"}, {"server", "start"}, {"server"}, {"start"}} {
		isListed := slices.ContainsFunc(commandWord.Get().FindAllStringSubmatch(text, -1), func(m []string) bool { return m[1] == words[0] })
		isUsual := strings.HasSuffix(words[len(words)-1], "stdio") && (listens || strings.Contains(text, "stdio"))
		if isUsual || isListed && !listens && !slices.Contains(x.argv, words[0]) {
			repairs = append(repairs, x.addArguments(words...))
		}
	}
	if listens {
		repairs = append(repairs, x.withVariable("MCP_TRANSPORT", "stdio")...)
	}
	return repairs
}

// commandWord finds the commands in a usage message: at the start of an indented line, or in a list of choices.
var commandWord = lazy.Regexp(`(?m)(?:^[\s│]+|[{<\[|,])([a-z][a-z-]*)\b`)

var linkedScript = cause{
	ID: "linked-script", Title: "The server starts only when it is run by its real path",
	Symptoms: []string{"the server exits at once with status 0, and prints nothing"},
	Cure:     "Starts the file that the link points to.",
	find: func(x *attempt) *Problem {
		if !x.failed() || x.outcome.status > 0 {
			return nil
		}
		return problem("The server checks whether it is the main script, and that check fails when it is started through a link, so it never serves.").
			unless(false).try(realFile(x, known.Match{})...)
	},
}

// realFile starts the file behind a link, such as the one that npx runs, with its interpreter.
func realFile(x *attempt, _ known.Match) []repair {
	l := x.launcher()
	if file := x.npxProgram(); file != "" {
		node := "node"
		if found := x.runtimeProgram(); x.system.IsPath(x.argv[0]) && found != "" {
			node = found
		}
		step := "Start node with npx's copy of the program, " + file + "."
		return []repair{x.rewrite(step, func(argv []string) []string { return slices.Replace(argv, 0, l.target+1, node, file) })}
	}
	path := x.program
	if l.kind != "" {
		path = x.system.Abs(x.argv[l.target])
	}
	file, err := filepath.EvalSymlinks(path)
	switch {
	case err != nil || l.kind != "" && (l.target == 0 || l.fetches || file == path):
	case l.kind != "":
		return []repair{x.setWord("Write the real path, "+file+".", l.target, file)}
	case file != path && strings.HasSuffix(file, "js") && launch.Interpreter(file) != "node":
		return []repair{x.rewrite("Start node with "+file+".", func(argv []string) []string { return slices.Replace(argv, 0, 1, "node", file) })}
	case file != path && launch.Interpreter(file) != "" && !launch.RunsOthers(path):
		return []repair{x.setWord("Write the real path, "+file+".", 0, file)}
	}
	return nil
}

var neverServes = cause{
	ID: "never-serves", Title: "The file defines a server, and never runs it",
	Symptoms: []string{"the server exits at once with status 0, and prints nothing"},
	Cure:     "Starts the file with `fastmcp run` or `mcp run`, if its environment has one.",
	find: func(x *attempt) *Problem {
		if !x.failed() || x.outcome.status != 0 || x.outcome.timedOut || x.outcome.died || x.launcher().kind == "" || x.launcher().target == 0 {
			return nil
		}
		l := x.launcher()
		script := x.system.Abs(x.argv[l.target])
		if source := head(script); !definesServer.Get().MatchString(source) || runsServer.Get().MatchString(source) {
			return nil
		}
		const fix = "Add a call of the server's run() at the end of that file."
		p := problem("%s defines a server, and ends without running it.", script).advise(fix)
		for _, name := range []string{"fastmcp", "mcp"} {
			if runner, err := x.system.Find(filepath.Join(filepath.Dir(x.program), name)); err == nil && l.kind == "python" {
				p.try(x.rewrite("Start it with "+runner+" run.", func(argv []string) []string { return slices.Replace(argv, 0, l.target, runner, "run") }))
			}
		}
		return p
	},
}

var (
	definesServer = lazy.Regexp(`(?m)^\w+ *= *(FastMCP|MCPServer)\(`)
	runsServer    = lazy.Regexp(`(?m)^[^#\n]*\brun\w*\(`)
)

var brokenRelease = cause{
	ID: "broken-release", Title: "This version of the package does not start, and the latest does",
	Symptoms: []string{"a server that worked fails after a dependency's new release"},
	Cure:     "Asks you, and then tries the latest version.",
	find: func(x *attempt) *Problem {
		if !x.failed() || x.outcome.timedOut {
			return nil
		}
		return problem("The copy of the package that was installed does not start, and its latest version does.").
			unless(false).try(latestVersion(x, known.Match{})...)
	},
}
