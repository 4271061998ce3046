package doctor

import (
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/process/launch"
)

var oldRuntime = cause{
	ID: "old-runtime", Title: "An older Node or Python wins than in the terminal",
	Symptoms: []string{"SyntaxError: Unexpected token '&&='", "Unexpected token '??='",
		"ReferenceError: fetch is not defined", "Cannot find module 'node:…'", "SyntaxError: invalid syntax"},
	Cure: "Puts the newer version's folder first on the server's PATH. A full path to npx alone does not help.",
	find: func(x *attempt) *Problem {
		ran := x.runtimeProgram()
		title := runtimeTitle(ran)
		if !x.failed() || title == "" || inVenv(ran) {
			return nil
		}
		had := release(title, x.versionOf(ran, !x.quiet))
		newer := slices.DeleteFunc(x.terminal().Locate(filepath.Base(ran)), func(program string) bool {
			return launch.CompareVersions(release(title, x.versionOf(program, !x.quiet)), had) <= 0
		})
		if had == "" || len(newer) == 0 {
			return nil
		}
		has := release(title, x.versionOf(newer[0], !x.quiet))
		p := problem("%s runs %s %s, from %s. %s %s is installed too, in %s.", x.client, title, had, filepath.Dir(ran), title, has, filepath.Dir(newer[0]))
		if theirs, _ := x.terminal().Find(filepath.Base(ran)); theirs == newer[0] {
			p = problem("%s runs %s %s, from %s. Your terminal runs %s %s.", x.client, title, had, filepath.Dir(ran), title, has)
		}
		// The command moves too if it is the runtime, or came with it.
		for _, program := range newer[:min(len(newer), maxCandidates)] {
			beside, err := x.system.Find(filepath.Join(filepath.Dir(program), filepath.Base(x.program)))
			if err == nil && (ran == x.program || x.system.IsPath(x.argv[0])) {
				p.try(x.useProgram([]string{beside})...)
			} else {
				p.try(x.useFolder([]string{program})...)
			}
		}
		// A mistake in the server fails the same way on every version.
		evidence := tooOld().FindString(x.stderr())
		return p.unless(evidence != "").shownBy(evidence, new(Problem))
	},
}

var tooOld = lazy.Regexp(`SyntaxError|ReferenceError: \w+ is not defined|is not a function|` +
	`Cannot find module 'node:|ERR_UNKNOWN_BUILTIN_MODULE|ERR_REQUIRE_ESM|EBADENGINE|bad option|` +
	`unsupported operand type\(s\) for \||cannot import name '\w+' from '(typing|enum|datetime)'|No module named 'tomllib'|(?i:(requires?|needs?|unsupported|known not to run on).{0,20}(node|python)|(node|python).{0,30}(required|or (newer|later|higher)|too old))`)

// release keeps the part of a version that adds syntax: 22 of Node, and 3.12 of Python.
func release(title, version string) string {
	parts := strings.Split(version, ".")
	return strings.Join(parts[:min(len(parts), 1+btoi(title == "Python"))], ".")
}
