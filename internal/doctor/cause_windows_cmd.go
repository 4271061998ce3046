package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/process/launch"
)

var windowsScript = cause{
	ID: "windows-script", Title: "Windows: cmd's /c was saved as a path",
	Symptoms: []string{"the server starts a shell, and never answers"},
	Cure:     "Changes C:/ back to /c.",
	blocks:   true,
	find: func(x *attempt) *Problem {
		if !x.system.Windows() {
			return nil
		}
		if x.name() == "cmd" && len(x.argv) > 2 && strings.EqualFold(strings.TrimRight(x.argv[1], `/\`), "C:") {
			return problem("cmd's /c was saved as %s, because Git Bash took it for a path.", x.argv[1]).try(x.setWord("Write /c.", 1, "/c"))
		}
		return nil
	},
}

var windowsSpaces = cause{
	ID: "windows-spaces", Title: "Windows: the command is cut at a space in a path",
	Symptoms: []string{`'C:\Program' is not recognized as an internal or external command`},
	Cure:     "Runs node.exe with npm's npx-cli.js, so that no shell reads the line. Other scripts go through the proxy, which quotes for cmd.",
	blocks:   true,
	find: func(x *attempt) *Problem {
		if !x.system.Windows() || x.outcome != nil && x.outcome.answered {
			return nil
		}
		at, script := 0, x.program
		if x.name() == "cmd" && len(x.argv) > 2 && strings.EqualFold(x.argv[1], "/c") {
			at, script = 2, x.argv[2]
		} else if !launch.IsBatch(script) || x.habits.Scripts != launch.BareCmd || x.entry.Proxy != "" {
			return nil
		}
		// With more than one pair of quotes on its line, cmd strips the first and the last.
		spaced := func(word string) bool { return strings.Contains(word, " ") }
		if !x.system.IsPath(script) || !spaced(script) || !slices.ContainsFunc(x.argv[at+1:], spaced) {
			return nil
		}
		folders := strings.FieldsFunc(script, func(c rune) bool { return c == '\\' || c == '/' })
		return problem("Windows cuts the command at the space in %s, because an argument has a space too.", folders[slices.IndexFunc(folders, spaced)]).
			try(x.withoutCmd(at, script)...)
	},
}

// withoutCmd returns repairs that start the script at argv[at] with no shell between.
func (x *attempt) withoutCmd(at int, script string) []repair {
	var repairs []repair
	folder := filepath.Dir(script)
	node, cli := filepath.Join(folder, "node.exe"), filepath.Join(folder, "node_modules", "npm", "bin", launch.Name(script)+"-cli.js")
	if exists(node) && exists(cli) {
		repairs = append(repairs, x.rewrite("Run node.exe with npm's "+filepath.Base(cli)+", so that no shell reads the line.", func(argv []string) []string {
			return slices.Replace(argv, 0, at+1, node, cli)
		}))
	}
	return append(repairs, x.viaProxy("Start it through Sightglass, which quotes the line as cmd needs.", func(e *configfinder.Entry) { e.Argv = e.Argv[at:] }))
}

var windowsAppData = cause{
	ID: "windows-appdata", Title: "Windows: APPDATA is not passed on",
	Symptoms: []string{"ENOENT … ${APPDATA}"},
	Cure:     "Adds it to the server's env.",
	find: func(x *attempt) *Problem {
		if !x.system.Windows() || x.system.Get("APPDATA") != "" || !strings.Contains(x.stderr(), "APPDATA") {
			return nil
		}
		folder := cmp.Or(x.terminal().Get("APPDATA"), filepath.Join(x.Finder.UserHome, "AppData", "Roaming"))
		return problem("npm needs APPDATA, and %s does not pass it.", x.client).
			try(repair{step: `Add APPDATA to the server's "env".`, edit: x.setVariable("APPDATA", folder)})
	},
}
