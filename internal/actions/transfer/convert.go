package transfer

import (
	"fmt"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/process/launch"
)

// A conversion rewrites one definition for another client, and gathers notes as it goes.
type conversion struct {
	from, to          *configfinder.Client
	project, userHome string
	notes             []string
	passed            []string // the variables that the target is to supply
}

func (c *conversion) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(c.notes, text) {
		c.notes = append(c.notes, text)
	}
}

func (c *conversion) pass(name string) {
	if !slices.Contains(c.passed, name) {
		c.passed = append(c.passed, name)
	}
}

func (c *conversion) convert(d configfinder.Definition) configfinder.Definition {
	if c.from.Habits.KeepsSecrets && c.from != c.to {
		for _, name := range d.PassEnv {
			c.note("%s may keep the value of %s in its own store, which %s cannot read. Set that variable yourself.", c.from.Name, name, c.to.Name)
		}
	}
	out := configfinder.Definition{Transport: d.Transport}
	if d.Transport == configfinder.Stdio {
		c.local(d, &out)
	} else {
		c.remote(d, &out)
	}
	out.PassEnv = c.passed
	return out
}

func (c *conversion) local(d configfinder.Definition, out *configfinder.Definition) {
	from, to := c.from.Habits, c.to.Habits
	place := func(name string) field { return field{c, name, from.Expands, to.Expands} }
	out.Command = place("the command").convert(d.Command)
	for i, arg := range d.Args {
		out.Args = append(out.Args, place(fmt.Sprint("argument ", i+1)).convert(arg))
	}
	for _, pair := range d.Env {
		name, f := pair[0], place("the value of "+pair[0])
		switch {
		case name == "PATH" && to.OwnPath == launch.PathIgnored:
			c.note("%s ignores an entry's PATH, so that is left out.", c.to.Name)
		case c.to.NamesVariables() && f.onlyVariable(pair[1]) == name:
			c.pass(name)
		default:
			out.Env = append(out.Env, [2]string{name, f.convert(pair[1])})
		}
	}
	for _, name := range d.PassEnv {
		switch {
		case slices.ContainsFunc(out.Env, func(pair [2]string) bool { return pair[0] == name }):
		case c.to.NamesVariables():
			c.pass(name)
		case to.Expands.Reference(name) != "":
			out.Env = append(out.Env, [2]string{name, place("").reference(name)})
		default:
			c.note("%s cannot be told to pass on the variable %s: add its value to the copy if the server needs it.", c.to.Name, name)
		}
	}
	if d.Cwd != "" && to.HonoursCwd {
		out.Cwd = c.wide("cwd").convert(d.Cwd)
	} else if d.Cwd != "" {
		c.note("%s has no cwd setting, so the server will start in another folder.", c.to.Name)
	}
	if d.EnvFile != "" && to.EnvFile {
		out.EnvFile = place("envFile").convert(d.EnvFile)
	} else if d.EnvFile != "" {
		c.note("%s has no envFile setting, so the server will lack the variables in that file.", c.to.Name)
	}
	words := append([]string{out.Command}, out.Args...)
	for i := range words {
		if out.Cwd == "" && launch.RelativePath(words, i) != "" {
			c.note("The command has a relative path, and %s may start the server in another folder.", c.to.Name)
		}
	}
}

// wide returns a field in which some clients replace more than they do in a command.
func (c *conversion) wide(name string) field {
	from, to := c.from.Habits, c.to.Habits
	return field{c, name, from.Expands | from.ExpandsRemote, to.Expands | to.ExpandsRemote}
}

func (c *conversion) remote(d configfinder.Definition, out *configfinder.Definition) {
	for _, pair := range append([][2]string{{"", d.URL}}, d.Headers...) {
		for _, name := range c.from.Habits.Remote().Withheld(pair[1], launch.System{}) {
			if !c.to.Habits.WithholdsRemote.Has(name, "") {
				c.note("%s never sends the value of %s to this server, and %s will.", c.from.Name, name, c.to.Name)
			}
		}
	}
	out.URL = c.wide("the URL").convert(d.URL)
	for _, pair := range d.Headers {
		f := c.wide("the header " + pair[0])
		token, isBearer := strings.CutPrefix(pair[1], "Bearer ")
		if name := f.onlyVariable(token); isBearer && name != "" && c.to.NamesBearer() && strings.EqualFold(pair[0], "Authorization") {
			out.BearerVariable = name
		} else if name := f.onlyVariable(pair[1]); name != "" && c.to.NamesBearer() {
			out.HeaderVariables = append(out.HeaderVariables, [2]string{pair[0], name})
		} else {
			out.Headers = append(out.Headers, [2]string{pair[0], f.convert(pair[1])})
		}
	}
	for _, pair := range d.HeaderVariables {
		switch f := c.wide(""); {
		case c.to.NamesBearer():
			out.HeaderVariables = append(out.HeaderVariables, pair)
		case f.writes.Reference(pair[1]) != "":
			out.Headers = append(out.Headers, [2]string{pair[0], f.reference(pair[1])})
		default:
			c.note("%s cannot read a header from the variable %s, so the copy has no %s header.", c.to.Name, pair[1], pair[0])
		}
	}
	switch f, name := c.wide(""), d.BearerVariable; {
	case name == "":
	case c.to.NamesBearer():
		out.BearerVariable = name
	case f.writes.Reference(name) != "":
		out.Headers = append(out.Headers, [2]string{"Authorization", "Bearer " + f.reference(name)})
	default:
		c.note("%s cannot read a token from the variable %s, so the copy has no Authorization header.", c.to.Name, name)
	}
}

// Convert rewrites a definition that was read as one client's for another. Each note is a sentence that holds no value.
func Convert(d configfinder.Definition, from, to *configfinder.Client, userHome string) (_ configfinder.Definition, notes []string) {
	c := &conversion{from: from, to: to, userHome: userHome}
	return c.convert(d), c.notes
}
