package doctor

import (
	"path/filepath"
	"slices"

	"sightglass/internal/process/launch"
)

var factNames = map[launch.Facts]string{
	launch.FactEnvironment:  "which variables that client passes on",
	launch.FactPath:         "what PATH that client uses",
	launch.FactFolder:       "which folder that client starts servers in",
	launch.FactPlaceholders: "which placeholders that client replaces",
	launch.FactStartLimit:   "how long that client waits",
}

// assumes reports whether neither the client's table, the entry nor a real launch is evidence for a fact.
func (x *attempt) assumes(fact launch.Facts) bool {
	written := x.subject.Server.Entry()
	_, setsPath := x.variables(&written).Lookup("PATH")
	switch {
	case fact == 0, fact == launch.FactStartLimit && x.Limit+x.entry.Limit > 0, fact == launch.FactPath && setsPath:
		return false
	case fact == launch.FactStartLimit:
		return x.habits.Assumes(fact)
	}
	return x.habits.Assumes(fact) && !x.setting.recorded
}

// hedge says so if a problem rests on an assumption.
func (x *attempt) hedge(p *Problem) {
	if p.Assumed = x.assumes(p.restsOn); p.Assumed && p.restsOn != launch.FactPath { // that one has its own words
		p.Message += " This may be wrong, because Sightglass had to guess " + factNames[p.restsOn] + "."
	}
}

// offPath is the problem of a program that is not on the PATH which the doctor gave the server.
func (x *attempt) offPath(program, opening string) *Problem {
	written := x.subject.Server.Entry()
	where := x.client + " does not look there."
	if _, set := x.variables(&written).Lookup("PATH"); set {
		where = "The entry's own PATH leaves that folder out."
	} else if x.assumes(launch.FactPath) {
		where = x.client + " may not look there."
	}
	p := problem("%s%s. %s", opening, x.whereabouts(program), where).given(launch.FactPath)
	folders := x.habits.MacFolders
	p.unlikely = x.assumes(launch.FactPath) && x.system.OS == "darwin" && folders != nil && folders.Get().MatchString(filepath.ToSlash(filepath.Dir(program)))
	return p
}

// OnlyAssumed reports whether there are problems, and each rests on an assumption.
func (r Report) OnlyAssumed() bool {
	return len(r.Problems) > 0 && !slices.ContainsFunc(r.Problems, func(p Problem) bool { return !p.Assumed })
}

func (r Report) onlyUnlikely() bool {
	return len(r.Problems) > 0 && !slices.ContainsFunc(r.Problems, func(p Problem) bool { return !p.unlikely })
}
