package doctor

import (
	"context"
	"os"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/debuglog"
)

// A repair is one thing to try.
type repair struct {
	step string // what it does, as a sentence
	edit func(*configfinder.Entry)
	// question is asked first, unless it is empty.
	question string
	// fields are the values that the user is asked for. The edit is made from the answers.
	fields []field
	// act changes something outside the config. Its result is called with whether
	// the change helped, to finish it or take it back.
	act func(context.Context) (settle func(keep bool), err error)
}

// harmless reports whether a repair may be tried without a word to the user.
func (r repair) harmless() bool { return r.question == "" && r.fields == nil && r.act == nil }

// rewrite returns a repair that changes the server's own words. It splits a
// command that the client would have split, and keeps placeholders in the words.
func (x *attempt) rewrite(step string, change func(argv []string) []string) repair {
	return repair{step: step, edit: func(e *configfinder.Entry) {
		if words, err := x.system.Words(e.Argv[0]); e.Split && err == nil {
			e.Argv, e.Split = append(words, e.Argv[1:]...), false
		}
		e.Argv = change(e.Argv)
	}}
}

func (x *attempt) setWord(step string, index int, word string) repair {
	return x.rewrite(step, func(argv []string) []string {
		argv[index] = word
		return argv
	})
}

// viaProxy returns a repair that only the proxy can make.
func (x *attempt) viaProxy(step string, change func(*configfinder.Entry)) repair {
	return repair{step: step, edit: func(e *configfinder.Entry) {
		if e.Proxy == "" {
			e.Proxy = x.Finder.Home.Proxy()
		}
		change(e)
	}}
}

// and adds a second edit to a repair.
func (r repair) and(more func(*configfinder.Entry)) repair {
	first := r.edit
	r.edit = func(e *configfinder.Entry) {
		first(e)
		more(e)
	}
	return r
}

func (r repair) asking(question string) repair {
	r.question = question
	return r
}

func (x *attempt) setVariable(name, value string) func(*configfinder.Entry) {
	return func(e *configfinder.Entry) { e.Env = x.variables(e).With(name, value).Env }
}

// setAside returns an act that moves a folder out of the way, and deletes it if that helped.
func setAside(folder string) func(context.Context) (func(bool), error) {
	return func(context.Context) (func(bool), error) {
		aside := strings.TrimRight(folder, `/\`) + ".damaged"
		return func(keep bool) {
			if !keep {
				os.RemoveAll(folder)
				debuglog.Failure("putting a folder back", os.Rename(aside, folder))
			}
			os.RemoveAll(aside)
		}, os.Rename(folder, aside)
	}
}
