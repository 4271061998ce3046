package assert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// toolCalledWith passes if some call has at least those arguments. Objects match as subsets at any depth, and lists
// element by element. Numbers compare by value, so `1` equals `1.0` but not `"1"`. Dates compare as text.
var toolCalledWith = kind{"tool_called_with", "{tool: search, args: {query: invoice}}", func(value *node) ([]Rule, error) {
	tool, args, err := value.toolAnd("args")
	if err != nil {
		return nil, err
	}
	if args.shape != object {
		return nil, args.wrong("a map of arguments")
	}
	if err := args.comparable(); err != nil {
		return nil, err
	}
	return one("{tool: "+quote(tool)+", args: "+args.String()+"}", func() check {
		var best Result // of the call that comes nearest
		rank := map[Status]int{Failed: 1, Skipped: 2, Passed: 3}
		return check{
			asked: func(r *request) {
				if r.Name != tool || best.Status == Passed {
					return
				}
				if result := r.has(args); rank[result.Status] > rank[best.Status] {
					best = result
				}
			},
			verdict: func(e *evidence) Result {
				_, _, saw := e.calls(tool)
				switch best.Status {
				case Passed:
					return pass(best.Row, tool+" was called with these arguments")
				case Skipped:
					return skip(best.Row, saw+", but "+best.Saw)
				case Failed:
					return e.unlessNameless(fail(best.Row, saw+"; in the first call "+best.Saw))
				}
				return e.unlessMisnamed(tool, fail(noRow, saw+e.instead()))
			},
		}
	}), nil
}}

func (r *request) has(args *node) Result {
	switch {
	case len(args.items) == 0:
		return pass(r.Index, "")
	case r.Payload == trace.Uncaptured:
		return skip(r.Index, "the arguments were not captured")
	case r.Payload == trace.Truncated:
		return skip(r.Index, "the arguments were truncated")
	case r.arguments.Type == gjson.Null:
		return fail(r.Index, "there are no arguments")
	}
	return r.compare("", args, r.arguments)
}

// compare takes objects as subsets at any depth, and lists element by element.
func (r *request) compare(path string, want *node, have gjson.Result) Result {
	name := cmp.Or(path, "arguments")
	switch {
	case len(r.redacted) > 0 && strings.Contains(have.Str, redact.Marker):
		return skip(r.Index, name+" was redacted")
	case !have.Exists():
		return fail(r.Index, name+" is missing")
	case want.shape == object && have.IsObject() || want.shape == list && have.IsArray() && len(have.Array()) == len(want.items):
		return r.compareItems(path, want, have)
	case want.shape == text && have.Type == gjson.String && have.Str == want.text,
		want.shape == number && have.Type == gjson.Number && jsonrpc.CanonicalNumber(have.Raw) == jsonrpc.CanonicalNumber(want.number),
		(want.shape == boolean || want.shape == null) && have.Raw == want.String():
		return pass(r.Index, "")
	case want.shape == text && slices.Contains(r.redacted, redact.KindHome) && strings.Contains(have.Str, "~"):
		return skip(r.Index, "the home folder in "+name+" was redacted")
	}
	return fail(r.Index, name+" is "+jsonrpc.Clip(have.Raw, 120))
}

func (r *request) compareItems(path string, want *node, have gjson.Result) Result {
	whole := pass(r.Index, "")
	members, keyHidden := map[string]gjson.Result{}, false
	var elements []gjson.Result
	if want.shape == list {
		elements = have.Array()
	} else {
		// Of two members with one name the last counts, as it does for servers.
		for key, member := range have.All() {
			members[key.Str], keyHidden = member, keyHidden || strings.Contains(key.Str, redact.Marker)
		}
	}
	for i, item := range want.items {
		var result Result
		switch member := members[item.key]; {
		case want.shape == list:
			result = r.compare(path+"["+strconv.Itoa(i)+"]", item, elements[i])
		case keyHidden && (!member.Exists() || strings.Contains(item.key, redact.Marker)):
			result = skip(r.Index, "the name of an argument was redacted")
		default:
			result = r.compare(strings.TrimPrefix(path+"."+item.key, "."), item, member)
		}
		if result.Status == Failed {
			return result
		}
		if result.Status == Skipped {
			whole = result
		}
	}
	return whole
}
