// Package golden makes snapshots of sessions, and verifies a server against them.
package golden

import (
	"cmp"
	"regexp"
	"slices"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/analysis/project"
	"sightglass/internal/playback/replay"
	"sightglass/internal/process/launch"
	"sightglass/internal/redact"
)

// Rules say what a snapshot leaves out, beside what is always noise or secret.
type Rules struct {
	Ignore []diff.Pattern

	noise     []*regexp.Regexp
	redact    redact.Rules
	variables [][2]string // name and value, the longest value first
}

// RulesOf returns a project's rules. The system gives the home folder and the values of variables.
func RulesOf(f *project.File, system launch.System) (r Rules, err error) {
	for _, text := range slices.Concat(f.Diff.Ignore, f.Snapshot.Ignore) {
		pattern, bad := diff.ParsePattern(text)
		r.Ignore, err = append(r.Ignore, pattern), cmp.Or(err, bad)
	}
	compile := func(texts []string) (all []*regexp.Regexp) {
		for _, text := range texts {
			expression, bad := regexp.Compile(text)
			all, err = append(all, expression), cmp.Or(err, bad)
		}
		return all
	}
	r.noise = compile(f.Snapshot.Noise)
	user := redact.UserRules()
	r.redact = redact.Rules{
		Fields: slices.Concat(user.Fields, f.Snapshot.Fields), Patterns: slices.Concat(user.Patterns, compile(f.Snapshot.Patterns)),
		Keep: user.Keep, Env: system.Env, Key: redact.PassingKey,
	}
	for _, name := range f.Snapshot.Variables {
		if value := system.Get(name); value != "" {
			r.variables = append(r.variables, [2]string{name, value})
		}
	}
	if folder := homeOf(system); len(folder) > len(`C:\`) {
		r.variables = append(r.variables, [2]string{replay.Home, folder})
	}
	slices.SortStableFunc(r.variables, func(a, b [2]string) int { return len(b[1]) - len(a[1]) })
	return r, err
}

func homeOf(system launch.System) string {
	folder := system.Get("HOME")
	if system.Windows() {
		folder = system.Get("USERPROFILE")
	}
	for len(folder) > 1 && (folder[len(folder)-1] == '/' || folder[len(folder)-1] == '\\') {
		folder = folder[:len(folder)-1]
	}
	return folder
}

// Lookup returns how a system fills a snapshot's variables.
func Lookup(system launch.System) func(string) (string, bool) {
	return func(name string) (string, bool) {
		if name == replay.Home {
			return homeOf(system), true
		}
		return system.Lookup(name)
	}
}
