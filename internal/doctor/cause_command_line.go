package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/lazy"
	"sightglass/internal/process/launch"
)

var commandLine = cause{
	ID: "command-line", Title: "The command holds a whole command line, or one argument holds several",
	Symptoms: []string{"spawn npx -y … ENOENT", "spawn python server.py ENOENT"},
	Cure:     "Moves the arguments to args and any NAME=value to env. Windows paths stay whole. A line with && or | goes to a shell.",
	find: func(x *attempt) *Problem {
		if l := x.launcher(); l.kind == "uv" && l.fetches && l.target > 0 && x.argv[l.target] == "run" && x.name() == "uvx" {
			folder, _ := filepath.Split(x.argv[0])
			uv := folder + "uv" + filepath.Ext(x.argv[0])
			return problem("The entry has `uvx run`, but run is a command of uv. uvx takes it for the name of a package.").
				try(x.setWord("Use uv in place of uvx.", 0, uv))
		}
		if slices.Contains([]string{".json", ".toml", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(x.argv[0]))) && x.missing != nil && !strings.Contains(x.argv[0], " ") {
			return problem("The command, %s, is a config file and not a program.", x.argv[0]).
				advise("Take this entry out, and add the servers in that file with `sightglass servers add`.")
		}
		if x.missing == nil {
			return cmp.Or(splitPath(x), gluedArguments(x))
		}
		if p := shellLine(x); p != nil {
			return p
		}
		// Any other word may be a sandbox that is not installed, which must stay.
		isName := strings.Contains(strings.ToLower(x.server.Name+" "+strings.Join(x.argv[1:], " ")), strings.ToLower(x.argv[0]))
		if isName && len(x.argv) > 2 && launcherOf(x.argv[1:]).kind != "" && x.launcher().kind == "" && len(x.terminal().Locate(x.argv[0])) == 0 {
			return problem("The command is %s, which is not a program, and the real command, %s, is among the arguments.", x.argv[0], x.argv[1]).
				try(x.rewrite("Make "+x.argv[1]+" the command.", func(argv []string) []string { return argv[1:] }))
		}
		words, err := x.system.Split(x.entry.Argv[0])
		if x.entry.Split && !assignment.Get().MatchString(x.argv[0]) && x.argv[0] != "cd" || err != nil || words[0] == x.entry.Argv[0] {
			return nil
		}
		// A path with a space in it is one word, quoted or not.
		whole := x.system.IsPath(words[0]) && !exists(x.system.Abs(untilde(x.expand(words[0]), x.Finder.UserHome)))
		for n := 2; whole && n <= len(words); n++ {
			if _, err := x.system.Find(untilde(x.expand(strings.Join(words[:n], " ")), x.Finder.UserHome)); err == nil {
				words, whole = slices.Replace(words, 0, n, strings.Join(words[:n], " ")), false
			}
		}
		if whole && len(words) > 1 && !slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, "-") }) ||
			len(words) == 1 && words[0] == x.entry.Argv[0] {
			return nil
		}
		p := problem("%s takes all of \"%s\" as the name of one program, because it does not use a shell to split it.", x.client, x.entry.Argv[0])
		return p.try(splitCommand(x, words))
	},
}

// shellLine finds a line that only a shell can run, such as "cd notes && ./serve".
func shellLine(x *attempt) *Problem {
	words, err := x.system.Split(x.entry.Argv[0])
	isOperator := func(word string) bool { return slices.Contains([]string{"&&", "||", "|", ";"}, word) }
	all := slices.Concat(words, x.entry.Argv[1:])
	at := slices.IndexFunc(all, isOperator)
	if err != nil || at < 0 || x.system.Windows() {
		return nil
	}
	shell, line := "/bin/sh", x.entry.Argv[0]
	if slices.Contains(all, "source") {
		shell = "/bin/bash"
	}
	for _, word := range x.entry.Argv[1:] {
		if !isOperator(word) && !plainWord.Get().MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		line += " " + word
	}
	return problem("The command has %s in it, which only a shell understands, and %s does not use one.", all[at], x.client).
		try(repair{step: "Give the line to " + shell + " -c.", edit: func(e *configfinder.Entry) { e.Argv = []string{shell, "-c", line} }})
}

var plainWord = lazy.Regexp(`^[\w@%+=:,./~-]+$`)

var assignment = lazy.Regexp(`^[A-Za-z_]\w*=`)

func splitCommand(x *attempt, words []string) repair {
	folder := ""
	if len(words) > 3 && words[0] == "cd" && words[2] == "&&" {
		folder, words = untilde(words[1], x.Finder.UserHome), words[3:]
	}
	var variables []string
	for len(words) > 1 && assignment.Get().MatchString(words[0]) {
		variables, words = append(variables, words[0]), words[1:]
	}
	split := func(e *configfinder.Entry) {
		e.Argv = append(words, e.Argv[1:]...)
		for _, variable := range variables {
			name, value, _ := strings.Cut(variable, "=")
			x.setVariable(name, value)(e)
		}
	}
	step := `Keep ` + words[0] + ` in "command", and move the rest to "args".`
	if folder == "" {
		return repair{step: step, edit: split}
	}
	return x.inFolder(folder).and(split)
}

// splitPath finds a path that was cut at its spaces into several arguments.
func splitPath(x *attempt) *Problem {
	for i := 1; x.failed() && i < len(x.argv); i++ {
		for end := len(x.argv); end > i+1 && filepath.IsAbs(x.argv[i]) && !exists(x.argv[i]); end-- {
			if path := strings.Join(x.argv[i:end], " "); exists(path) {
				return problem("The path %s was cut at its spaces into %d arguments.", path, end-i).
					try(x.rewrite("Write it as one argument.", func(argv []string) []string { return slices.Replace(argv, i, end, strings.Join(argv[i:end], " ")) }))
			}
		}
	}
	return nil
}

// gluedArguments finds an argument that was written as a shell would take it:
// several words in one, such as "-y notes-server", or one in quotes.
func gluedArguments(x *attempt) *Problem {
	if at := slices.IndexFunc(x.argv, func(word string) bool { return strings.HasPrefix(word, "-y,") || strings.HasPrefix(word, "run,") }); at > 0 && x.failed() {
		return problem("Argument %d holds several arguments separated by commas, and the program gets them as one.", at).
			try(x.rewrite("Write each one as a separate argument.", func(argv []string) []string {
				return slices.Replace(argv, at, at+1, strings.Split(strings.ReplaceAll(argv[at], ", ", ","), ",")...)
			}))
	}
	var glued []int
	for i := range x.argv {
		if x.isGlued(i) {
			glued = append(glued, i)
		}
	}
	if len(glued) == 0 {
		return nil
	}
	i, word := glued[0], x.argv[glued[0]]
	p, step := problem("Argument %d, \"%s\", holds several words, and the program gets them as one.", i, word), "Write each word as a separate argument."
	if words, _ := x.system.Split(word); len(words) == 1 {
		p, step = problem("Argument %d, %s, is quoted for a shell. The client uses no shell, so the program gets the quotes too.", i, word), "Write "+words[0]+"."
	}
	split := func(glued []int, words func(string) ([]string, error)) repair {
		return x.rewrite(step, func(argv []string) []string {
			for _, i := range slices.Backward(glued) {
				if own, err := words(argv[i]); err == nil {
					argv = slices.Replace(argv, i, i+1, own...)
				}
			}
			return argv
		})
	}
	// A flag's value may have spaces of its own, as a path or a header does.
	flagAndValue := func(word string) ([]string, error) {
		if flag, value, _ := strings.Cut(word, " "); strings.HasPrefix(flag, "-") && !strings.ContainsAny(value, `"'`) {
			return []string{flag, strings.TrimSpace(value)}, nil
		}
		return x.system.Split(word)
	}
	if strings.Count(word, " ") > 1 && !strings.Contains(word, " -") && !strings.HasPrefix(word, "-y ") {
		p.try(split(glued, flagAndValue))
	}
	return p.unless(strings.Contains(x.outcome.telling(), word) || x.complainsOf(word)).try(split(glued, x.system.Split), split(glued[:1], x.system.Split))
}

func (x *attempt) isGlued(i int) bool {
	word := x.argv[i]
	words, err := x.system.Split(word)
	if !x.failed() || x.entry.Split || i == 0 || err != nil || words[0] == word || exists(x.system.Abs(word)) {
		return false
	}
	first := x.system.Abs(untilde(words[0], x.Finder.UserHome))
	isFlag := strings.HasPrefix(word, "-") && !strings.Contains(words[0], "=") && len(words) > 1
	isFile := x.system.IsPath(words[0]) && exists(first) && (len(words) == 1 || !isDir(first))
	isVerb := i == 1 && words[0] == "run"
	isPackage := i == x.launcher().target && x.launcher().fetches
	return (isFlag || isFile || isVerb || isPackage) && (!launch.RunsOthers(x.argv[0]) || !codeFlag.Get().MatchString(x.argv[i-1]))
}

// codeFlag comes before a line that a shell splits for itself.
var codeFlag = lazy.Regexp(`(?i)^(-\w*c|/c|-command|-S)$`)
