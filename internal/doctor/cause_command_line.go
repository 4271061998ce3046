package doctor

import (
	"slices"
	"strings"

	"sightglass/configfinder"
)

var commandLine = cause{
	ID: "command-line", Title: "A whole command line stands in command, or several arguments in one",
	Symptoms: []string{"spawn npx -y … ENOENT", "spawn python server.py ENOENT"},
	Cure:     "Moves the arguments to args and any NAME=value to env. Windows paths stay whole.",
	find: func(x *exam) *Problem {
		if x.missing == nil {
			return gluedArguments(x)
		}
		words, err := x.system.Split(x.entry.Argv[0])
		if x.entry.Split && !assignment().MatchString(x.argv[0]) && x.argv[0] != "cd" || err != nil || words[0] == x.entry.Argv[0] {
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
		p := problem("%s takes all of %q as the name of one program. No shell splits it.", x.client, x.entry.Argv[0])
		return p.try(splitCommand(x, words))
	},
}

var assignment = pattern(`^[A-Za-z_]\w*=`)

func splitCommand(x *exam, words []string) repair {
	folder := ""
	if len(words) > 3 && words[0] == "cd" && words[2] == "&&" {
		folder, words = untilde(words[1], x.Finder.UserHome), words[3:]
	}
	var variables []string
	for len(words) > 1 && assignment().MatchString(words[0]) {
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

// gluedArguments finds a flag and its value in one word, such as "-y notes-server".
func gluedArguments(x *exam) *Problem {
	for i, word := range x.argv {
		flag, _, spaced := strings.Cut(word, " ")
		words, err := x.system.Split(word)
		if !x.failed() || x.entry.Split || i == 0 || !spaced || err != nil || !strings.HasPrefix(flag, "-") || strings.Contains(flag, "=") {
			continue
		}
		return problem("Argument %d, %q, holds several words, and the program gets them as one.", i, word).unless(strings.Contains(x.stderr(), word)).
			try(x.rewrite("Give each word an argument of its own.", func(argv []string) []string {
				if own, err := x.system.Split(argv[i]); err == nil {
					words = own
				}
				return slices.Replace(argv, i, i+1, words...)
			}))
	}
	return nil
}
