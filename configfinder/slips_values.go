package configfinder

import (
	"slices"
	"strings"

	"sightglass/internal/config/document"
	"sightglass/internal/config/mend"
	"sightglass/internal/process/launch"
)

// commandForm finds a command that is a list where the client takes a program, or the reverse.
func (f form) commandForm() *Slip {
	command, argsAt := f.value.Get(f.keys.command...), f.keys.at.To("args")
	args := f.value.Get(argsAt...)
	more, clear := asList(args)
	if !clear || !isWords(command) || f.Transport != Stdio {
		return nil
	}
	words := command.Items
	if command.Kind == document.String {
		words = []document.Value{command}
	}
	if tail := words[max(len(words)-len(more), 1):]; !slices.EqualFunc(tail, more, document.Value.Equal) { // unless they are written in both places
		words = slices.Concat(words, more)
	}
	switch {
	case f.shape.oneList && len(words) != len(command.Items):
		return misshapen(`Write the program and its arguments as one list in "command".`, func(e *editor) {
			e.delete(argsAt)
			e.match(f.keys.command, document.Value{Kind: document.List, Items: words})
		}, `%s takes the program and the arguments of %q as one list in "command", and ignores "args".`, f.client, f.Name)
	case !f.shape.oneList && command.Kind == document.List:
		return misshapen(`Keep the program there, and move the rest to "args".`, func(e *editor) {
			if e.set(f.keys.command, words[0]); args.Exists() {
				e.match(argsAt, document.Value{Kind: document.List, Items: words[1:]})
			} else if len(words) > 1 {
				e.addArgs(words[1:]...)
			}
		}, "The command of %q is a list, and %s takes one program there, as a string.", f.Name, f.client)
	}
	return nil
}

// asList returns the words that a value means: those of a command line, or of lists within a list.
func asList(v document.Value) (words []document.Value, clear bool) {
	switch v.Kind {
	case document.String:
		split, err := launch.Here().SplitWritten(v.Text)
		return document.Texts(split...).Items, err == nil || strings.TrimSpace(v.Text) == ""
	case document.Number, document.Bool:
		return []document.Value{v}, true
	}
	for _, item := range v.Items {
		if item.Kind == document.List {
			words = append(words, item.Items...)
		} else {
			words = append(words, item)
		}
	}
	return words, len(v.Members) == 0
}

func (f form) argsForm() *Slip {
	args := f.value.Get(f.keys.args...)
	nested := slices.ContainsFunc(args.Items, func(v document.Value) bool { return v.Kind == document.List })
	words, clear := asList(args)
	if !args.Exists() || args.Kind == document.List && !nested || !clear || f.Transport != Stdio || len(f.argv) == 0 {
		return nil
	}
	return misshapen("Write the arguments as a list.", func(e *editor) { e.set(f.keys.args, document.Value{Kind: document.List, Items: words}) },
		"The arguments of %q must be a list of words, or %s refuses the entry.", f.Name, f.client)
}

// asMap returns what a list of variables or headers means, or a Missing value if that is unclear.
// It can be written as Docker, Kubernetes or a YAML habit would have it.
func asMap(list document.Value, separators string) document.Value {
	if list.Kind != document.List {
		return document.Value{}
	}
	meant := document.Object()
	for _, item := range list.Items {
		found := pairs(item)
		if at := strings.IndexAny(item.Text, separators); at >= 0 {
			found = [][2]string{{item.Text[:at], strings.TrimPrefix(item.Text[at+1:], " ")}}
		} else if len(item.Members) == 2 && item.Get("name").Exists() && item.Get("value").Exists() {
			found = [][2]string{{item.Get("name").Text, item.Get("value").Text}}
		}
		nested := slices.ContainsFunc(item.Members, func(m document.Member) bool { return m.Value.Kind >= document.List })
		if len(found) == 0 || nested || slices.ContainsFunc(found, func(pair [2]string) bool { return pair[0] == "" || strings.ContainsAny(pair[0], " =") }) {
			return document.Value{}
		}
		for _, pair := range found {
			meant = meant.With(pair[0], document.Text(pair[1]))
		}
	}
	return meant
}

// mapForms finds variables or headers that are a list or a single value.
func (f form) mapForms() *Slip {
	at, separators := f.keys.env, "="
	if f.Transport != Stdio {
		at, separators = f.headersAt(), ":="
	}
	v := f.value.Get(at...)
	if v.Kind == document.Map || v.Kind <= document.Null || f.Fault != "" {
		return nil
	}
	slip := misshapen(`Write it as in {"NAME": "value"}.`, nil,
		"%q in %q must be an object of names and values. %s does not accept a list or a single value there.", dotted(at), f.Name, f.client)
	if meant := asMap(v, separators); meant.Exists() {
		slip.Fix, slip.mend = "Write each value under its name.", func(e *editor) { e.set(at, meant) }
	}
	return slip
}

// scalars finds the values that the client refuses for not being strings, or reads as other text than was typed.
func (f form) scalars() *Slip {
	paths := []document.Path{f.keys.command, f.keys.at.To("cwd")}
	for i := range f.value.Get(f.keys.args...).Items {
		paths = append(paths, f.keys.args.To(i))
	}
	for _, name := range names(f.value.Get(f.keys.env...)) {
		paths = append(paths, f.keys.env.To(name))
	}
	for _, rule := range []struct {
		fix, message string
		meant        func(document.Value) (string, bool)
	}{
		{"Put each argument and variable in double quotes.", "An argument or a variable of %q is not a string, and %s refuses such an entry.",
			func(v document.Value) (string, bool) {
				return v.Text, f.File.Client.onlyStrings && (v.Kind == document.Number || v.Kind == document.Bool)
			}},
		{`Double each \ in the path.`, `A path in %q has single backslashes, so %s reads \n or \t in it as a line break or a tab.`, mend.TypedPath},
		{"Take the curly quotes out.", "A value in %q is in curly quotes, which %s takes as part of the text.", func(v document.Value) (string, bool) {
			return strings.Trim(v.Text, "“”"), strings.HasPrefix(v.Literal, "“") && strings.HasSuffix(v.Literal, "”")
		}},
	} {
		wrong := slices.DeleteFunc(slices.Clone(paths), func(at document.Path) bool { _, is := rule.meant(f.value.Get(at...)); return !is })
		if len(wrong) > 0 && f.Fault == "" {
			return misshapen(rule.fix, func(e *editor) {
				for _, at := range wrong {
					text, _ := rule.meant(f.value.Get(at...))
					e.set(at, document.Text(text))
				}
			}, rule.message, f.Name, f.client)
		}
	}
	return nil
}
