package doctor

import (
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/analysis/known"
	"sightglass/internal/base/phrase"
)

// fromCatalogue returns a problem for the text that explains the failure, unless the cause is known already.
// Other texts of the catalogue are hunches, whose edits are worth a try.
func (x *attempt) fromCatalogue(explained bool) []Problem {
	const most = 4
	var problems []Problem
	for i, m := range x.matches()[:min(len(x.matches()), most)] {
		p := x.knownProblem(m).unless(i == 0 && m.Sure && !explained)
		if !p.hunch || len(p.repairs) > 0 {
			problems = append(problems, x.finish(m.ID, p))
		}
	}
	return problems
}

func (x *attempt) knownProblem(m known.Match) *Problem {
	if m.ID == "no-such-package" {
		m.Message += " The entry runs " + x.server.Target() + "."
	}
	p := problem("%s", m.Message).advise("%s", m.Fix).shownBy(m.Found, problem("%s", m.Message).advise("%s", m.Fix))
	for _, edit := range m.Try {
		for _, r := range x.repairsFor(m, edit) {
			if edit.Ask != "" {
				r.question = m.Fill(edit.Ask)
			}
			p.try(r)
		}
	}
	return p
}

// repairsFor turns one of the catalogue's edits into repairs of this entry. There are none if the edit does not fit it.
func (x *attempt) repairsFor(m known.Match, edit known.Edit) []repair {
	l := x.launcher()
	fill := func(words []string) []string {
		filled := make([]string, len(words))
		for i, word := range words {
			filled[i] = m.Fill(word)
		}
		return filled
	}
	switch {
	case edit.For != "" && edit.For != l.kind:
	case edit.Env != "":
		name, value, _ := strings.Cut(strings.ReplaceAll(edit.Env, "{home}", x.Finder.UserHome), "=")
		return x.withVariable(name, value)
	case edit.Pass != nil:
		return x.passing(edit.Pass)
	case edit.Flags != nil && !hasWords(x.argv, fill(edit.Flags)):
		return []repair{x.addFlags(fill(edit.Flags)...)}
	case edit.Args != nil && !hasWords(x.argv, edit.Args):
		return []repair{x.addArguments(edit.Args...)}
	case edit.Replace != nil:
		return x.substituting(edit.Replace[0], edit.Replace[1])
	case edit.Do != "" && (!x.outcome.recorded || slices.Contains(safeUntried, edit.Do)):
		return move(edit.Do)(x, m)
	}
	return nil
}

func hasWords(argv, words []string) bool {
	return strings.Contains("\x00"+strings.Join(argv, "\x00")+"\x00", "\x00"+strings.Join(words, "\x00")+"\x00")
}

// withVariable adds to NODE_OPTIONS, and replaces any other variable.
func (x *attempt) withVariable(name, value string) []repair {
	if had := x.variables(&x.entry).Get(name); name == "NODE_OPTIONS" && !strings.Contains(had, value) {
		value = strings.TrimSpace(had + " " + value)
	} else if had, set := x.system.Lookup(name); set && had == value || name == "NODE_OPTIONS" {
		return nil
	}
	return []repair{{step: "Set " + name + "=" + value + ` in the entry's "env".`, edit: x.giveVariable(name, value)}}
}

// passing returns a repair that gives the server those of the variables which the terminal has and it lacks.
func (x *attempt) passing(names []string) []repair {
	var all Problem
	var given []string
	for _, name := range names {
		if x.terminal().Get(name) != "" && x.system.Get(name) == "" {
			if before := len(all.repairs); len(x.supply(&all, name).repairs) > before {
				given = append(given, name)
			}
		}
	}
	if len(all.repairs) < 2 {
		return all.repairs
	}
	return []repair{x.supplyAll(given, all.repairs)}
}

// supplyAll joins the repairs that each supply one of the variables.
func (x *attempt) supplyAll(names []string, each []repair) repair {
	return repair{
		step:     "Give it " + phrase.List(names) + " from your shell.",
		question: "Give " + x.server.Name + " the values that " + phrase.List(names) + " have in your shell?",
		edit: func(e *configfinder.Entry) {
			for _, r := range each {
				r.edit(e)
			}
		},
	}
}

// substituting writes one text for another in the arguments and the variables.
func (x *attempt) substituting(old, text string) []repair {
	if !strings.Contains(strings.Join(slices.Concat(x.entry.Argv[1:], x.entry.Env), "\x00"), old) {
		return nil
	}
	return []repair{{step: "Replace " + strings.TrimPrefix(old, "//") + " with " + strings.TrimPrefix(text, "//") + ".", edit: func(e *configfinder.Entry) {
		for _, words := range [][]string{e.Argv[1:], e.Env} {
			for i, word := range words {
				words[i] = strings.ReplaceAll(word, old, text)
			}
		}
	}}}
}
