package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A breakage collects the ways in which a definition's change can break a caller.
type breakage struct {
	name    string
	clauses []string
}

func (b *breakage) add(format string, args ...any) {
	b.clauses = append(b.clauses, "`"+b.name+"` "+fmt.Sprintf(format, args...))
}

func breaks(name string, before, after gjson.Result) []string {
	b := breakage{name: name}
	b.input("", before.Get("inputSchema"), after.Get("inputSchema"), 0)
	b.output("", before.Get("outputSchema"), after.Get("outputSchema"), 0)
	for _, argument := range after.Get("arguments").Array() { // of a prompt
		wasRequired := slices.ContainsFunc(before.Get("arguments").Array(), func(was gjson.Result) bool {
			return was.Get("name").Str == argument.Get("name").Str && was.Get("required").Bool()
		})
		if argument.Get("required").Bool() && !wasRequired {
			b.add("now requires `%s`", argument.Get("name").Str)
		}
	}
	for _, argument := range before.Get("arguments").Array() {
		if name := argument.Get("name").Str; !slices.Contains(texts(after.Get("arguments.#.name")), name) {
			b.add("no longer takes `%s`", name)
		}
	}
	if before.Get("annotations.readOnlyHint").Bool() && !after.Get("annotations.readOnlyHint").Bool() {
		b.add("is no longer marked read-only")
	}
	const tasks = "execution.taskSupport"
	if was, is := cmp.Or(before.Get(tasks).Str, "forbidden"), cmp.Or(after.Get(tasks).Str, "forbidden"); was != is && is != "optional" {
		b.add("now sets taskSupport to %s", is)
	}
	return b.clauses
}

// constraints are the keywords for which any new value may refuse what the old one took.
var constraints = strings.Fields(`pattern const format multipleOf uniqueItems $ref $dynamicRef not if then else contains minContains maxContains
	prefixItems propertyNames patternProperties dependentRequired dependentSchemas dependencies unevaluatedProperties unevaluatedItems`)

var choices = []string{"allOf", "anyOf", "oneOf"}

func sameValue(a, b gjson.Result) bool { return Rules{Mode: Strict}.Same("", a.Raw, b.Raw) }

// lacksBranch reports whether a choice has a branch that another does not.
func lacksBranch(of, in gjson.Result) bool {
	has, exact := map[uint64]bool{}, comparer{Rules: Rules{Mode: Strict}}
	for _, branch := range in.Array() {
		has[exact.digest(nil, branch).hash] = true
	}
	return slices.ContainsFunc(of.Array(), func(branch gjson.Result) bool { return !has[exact.digest(nil, branch).hash] })
}

// reshaped finds the choices that are new or have another number of branches, and so allow less than before.
func (b *breakage) reshaped(at string, wider, narrower gjson.Result) {
	for _, keyword := range choices {
		old, now := wider.Get(keyword), narrower.Get(keyword)
		if keyword == "allOf" {
			old, now = now, old
		}
		if narrower.Get(keyword).Exists() && len(old.Array()) != len(now.Array()) && (!old.Exists() || lacksBranch(old, now)) {
			b.add("has a different %s for `%s`", keyword, at)
		}
	}
}

func texts(v gjson.Result) []string {
	var all []string
	for _, one := range v.Array() {
		all = append(all, one.String())
	}
	return all
}

// lacking returns those of a that are not in b.
func lacking(a, b []string) []string {
	has := make(map[string]bool, len(b))
	for _, text := range b {
		has[text] = true
	}
	return slices.DeleteFunc(slices.Clone(a), func(text string) bool { return has[text] })
}

// typesOf counts an integer as allowed wherever a number is.
func typesOf(schema gjson.Result) []string {
	types := texts(schema.Get("type"))
	if slices.Contains(types, "number") {
		return append(types, "integer")
	}
	return types
}

func within(parent, name string) string { return strings.TrimPrefix(parent+"."+name, ".") }

// input finds what the new schema refuses and the old one took.
func (b *breakage) input(at string, was, is gjson.Result, depth int) {
	if !was.IsObject() || !is.IsObject() || was.Raw == is.Raw || depth > maxDepth {
		return
	}
	for _, name := range lacking(texts(is.Get("required")), texts(was.Get("required"))) {
		b.add("now requires `%s`", within(at, name))
	}
	if now := typesOf(is); len(now) > 0 && (len(lacking(typesOf(was), now)) > 0 || !was.Get("type").Exists()) && at != "" {
		b.add("now takes `%s` as %s", at, strings.Join(texts(is.Get("type")), " or "))
	}
	if gone := lacking(texts(was.Get("enum")), texts(is.Get("enum"))); is.Get("enum").Exists() && len(gone) > 0 {
		b.add("no longer takes %s for `%s`", strings.Join(gone, " or "), at)
	} else if is.Get("enum").Exists() && !was.Get("enum").Exists() {
		b.add("now takes only certain values for `%s`", at)
	}
	for keyword, bound := range is.All() {
		old := was.Get(gjson.Escape(keyword.Str))
		lower := slices.Contains([]string{"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"}, keyword.Str)
		upper := slices.Contains([]string{"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}, keyword.Str)
		if (lower || upper) && !old.Exists() || lower && bound.Num > old.Num || upper && bound.Num < old.Num ||
			slices.Contains(constraints, keyword.Str) && !sameValue(old, bound) {
			b.add("now sets %s to %s for `%s`", keyword.Str, shown(bound), at)
		}
	}
	if old := was.Get("default"); old.Exists() && !sameValue(old, is.Get("default")) {
		b.add("no longer takes %s as the default for `%s`", shown(old), at)
	}
	b.reshaped(at, was, is)
	if is.Get("additionalProperties").Type == gjson.False && was.Get("additionalProperties").Type != gjson.False {
		b.add("now refuses arguments that it does not list")
	}
	now := is.Get("properties").Map()
	for name, property := range was.Get("properties").All() {
		if !now[name.Str].Exists() {
			b.add("no longer takes `%s`", within(at, name.Str))
		}
		b.input(within(at, name.Str), property, now[name.Str], depth+1)
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if is.Get(keyword).IsObject() { // a schema that is left out allows anything
			b.input(at+"[]", gjson.Parse(cmp.Or(was.Get(keyword).Raw, "{}")), is.Get(keyword), depth+1)
		}
	}
	nested(at, was, is, depth, b.input)
}

// output finds what the old schema promised and the new one does not.
func (b *breakage) output(at string, was, is gjson.Result, depth int) {
	if !was.IsObject() || was.Raw == is.Raw || depth > maxDepth {
		return
	}
	if !is.Exists() && at == "" {
		b.add("no longer promises structured output")
	}
	if !is.IsObject() {
		return
	}
	if was.Get("type").Exists() && (!is.Get("type").Exists() || len(lacking(typesOf(is), typesOf(was))) > 0) {
		b.add("now returns `%s` as %s", at, cmp.Or(strings.Join(texts(is.Get("type")), " or "), "another type"))
	}
	if was.Get("enum").Exists() && (!is.Get("enum").Exists() || len(lacking(texts(is.Get("enum")), texts(was.Get("enum")))) > 0) {
		b.add("may now return other values for `%s`", at)
	}
	for _, keyword := range constraints {
		if old := was.Get(gjson.Escape(keyword)); old.Exists() && !sameValue(old, is.Get(gjson.Escape(keyword))) {
			b.add("no longer sets %s to %s for `%s`", keyword, shown(old), at)
		}
	}
	b.reshaped(at, is, was)
	now, optional := is.Get("properties").Map(), lacking(texts(was.Get("required")), texts(is.Get("required")))
	for name, property := range was.Get("properties").All() {
		if !now[name.Str].Exists() {
			b.add("no longer returns `%s`", within(at, name.Str))
		} else if slices.Contains(optional, name.Str) {
			b.add("may now leave out `%s`", within(at, name.Str))
		}
		b.output(within(at, name.Str), property, now[name.Str], depth+1)
	}
	b.output(at+"[]", was.Get("items"), is.Get("items"), depth+1)
	nested(at, was, is, depth, b.output)
}

// nested applies a check to the named schemas that a $ref can point at, and to
// the branches of a choice that has as many as before.
func nested(at string, was, is gjson.Result, depth int, check func(at string, was, is gjson.Result, depth int)) {
	for _, keyword := range []string{"$defs", "definitions"} {
		now := is.Get(keyword).Map()
		for name, schema := range was.Get(keyword).All() {
			check(name.Str, schema, now[name.Str], depth+1)
		}
	}
	for _, keyword := range choices {
		if old, now := was.Get(keyword).Array(), is.Get(keyword).Array(); len(old) == len(now) {
			for i := range old {
				// A branch that is still there has only moved.
				if !slices.ContainsFunc(now[:min(len(now), 100)], func(branch gjson.Result) bool { return branch.Raw == old[i].Raw }) {
					check(at, old[i], now[i], depth+1)
				}
			}
		}
	}
}
