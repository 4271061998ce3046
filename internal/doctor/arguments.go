package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"sightglass/configfinder"
	"sightglass/internal/analysis/known"
	"sightglass/internal/base/lazy"
)

// This file has the moves for an argument that a program refuses, or lacks.

// mendArgument moves a launcher's flag that stands after the server's name, or spells the argument as the program's help does.
// It takes out only a flag for stdio: any other may restrict the server, as --read-only does.
func mendArgument(x *attempt, m known.Match) []repair {
	word, l := m.Group("argument"), x.launcher()
	at := slices.IndexFunc(x.argv, func(w string) bool { return w == word || strings.HasPrefix(w, word+"=") })
	if at <= 0 {
		return nil
	}
	end := at + 1
	if x.argv[at] == word && word != "-y" && word != "--stdio" && word != "stdio" && end < len(x.argv) {
		end++
	}
	switch words := strings.Join(x.argv[at:end], "="); {
	case l.fetches && l.target > 0 && at > l.target && (slices.Contains(valueFlags, word) || word == "-y"):
		return []repair{x.rewrite("Put "+word+" before the server's name.", func(argv []string) []string {
			flag := slices.Clone(argv[at:end])
			return slices.Insert(slices.Delete(argv, at, end), l.flags, flag...)
		})}
	case slices.Contains([]string{"stdio", "--stdio", "--transport=stdio", "-y"}, words):
		return []repair{x.rewrite("Take "+word+" out of the arguments.", func(argv []string) []string { return slices.Delete(argv, at, end) })}
	}
	meant := nearest(word, x.stderr())
	if meant == "" {
		meant = nearest(word, x.help(at))
	}
	if meant == "" {
		return nil
	}
	return []repair{x.setWord("Replace "+word+" with "+meant+".", at, meant+x.argv[at][len(word):]).asking("Is " + word + " meant to be " + meant + "?")}
}

var flagWord = lazy.Regexp(`(?:^|[\s'"\[(|,])(--?[a-zA-Z][\w-]+)`)

// nearest returns the one flag or command in a text that is spelt almost as the word is, or "".
func nearest(word, text string) string {
	pattern, plain := commandWord.Get(), strings.NewReplacer("-", "", "_", "")
	if strings.HasPrefix(word, "-") {
		pattern = flagWord.Get()
	}
	var near []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		other := match[1]
		distance := levenshtein.ComputeDistance(strings.ToLower(plain.Replace(word)), strings.ToLower(plain.Replace(other)))
		_, ending, _ := strings.Cut(word, "-")
		sameEnding := word[0] != '-' && strings.Contains(ending, "-") && strings.HasSuffix(other, "-"+ending)
		// --no-cache is no misspelling of --cache.
		opposite := strings.HasPrefix(word, "--no") != strings.HasPrefix(other, "--no")
		if other != word && !opposite && (distance <= min(2, len(word)/5) || sameEnding) && !slices.Contains(near, other) {
			near = append(near, other)
		}
	}
	if len(near) != 1 {
		return ""
	}
	return near[0]
}

// help returns what the entry's command prints for --help in place of its arguments from an index on.
func (x *attempt) help(from int) string {
	entry := x.server.Entry()
	x.rewrite("", func(argv []string) []string { return append(argv[:from], "--help") }).edit(&entry)
	if x.quiet || x.outcome.recorded {
		return ""
	}
	o := x.launchChanged(context.Background(), entry, experimentLimit)
	return o.stdout + "\n" + strings.Join(o.stderr, "\n")
}

func newArgument(x *attempt, m known.Match) []repair {
	name := m.Group("argument")
	var repairs []repair
	for _, variable := range x.entry.Env {
		if own, value, _ := strings.Cut(variable, "="); strings.Contains(strings.ToUpper(name), "URL") && strings.Contains(value, "://") && name[0] != '-' {
			r := x.rewrite("Give it the value of "+own+" as an argument.", func(argv []string) []string { return append(argv, value) })
			repairs = append(repairs, r.asking("Give it the value of "+own+" as an argument? Other programs on this machine can read arguments."))
		}
	}
	return append(repairs, askFor(slot{id: "argument " + name, label: name, name: name, index: -1, set: func(e *configfinder.Entry, value string) {
		if strings.HasPrefix(name, "-") {
			x.addArguments(name, value).edit(e)
		} else {
			x.addArguments(value).edit(e)
		}
	}}))
}
