package schema

import (
	"math"
	"strings"

	"sightglass/internal/protocol/jsonrpc"
)

type draft uint8

const (
	draft2020 draft = iota
	draft7
	otherDraft
)

func draftOf(root any) draft {
	keywords, _ := root.(map[string]any)
	address, _ := keywords["$schema"].(string)
	switch strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(address, "http://"), "https://"), "#") {
	case "", "json-schema.org/draft/2020-12/schema":
		return draft2020
	case "json-schema.org/draft-07/schema":
		return draft7
	}
	return otherDraft
}

// A form is what a draft's meta-schema allows as a keyword's value.
type form uint8

const (
	unknown form = iota
	oneSchema
	schemaList
	schemaOrList
	schemaMap
	dependencyMap // of schemas or lists of names
	anything
	text
	flag
	number
	positive
	count
	list
	names
	namesMap
	typeNames
)

func (d draft) formOf(keyword string) form {
	switch keyword {
	case "additionalProperties", "propertyNames", "contains", "not", "if", "then", "else":
		return oneSchema
	case "allOf", "anyOf", "oneOf":
		return schemaList
	case "properties", "patternProperties", "definitions":
		return schemaMap
	case "dependencies":
		return dependencyMap
	case "const":
		return anything
	case "$schema", "$id", "$ref", "$comment", "title", "description", "pattern", "format", "contentEncoding", "contentMediaType":
		return text
	case "uniqueItems", "readOnly", "writeOnly":
		return flag
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return number
	case "multipleOf":
		return positive
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return count
	case "enum", "examples":
		return list
	case "required":
		return names
	case "type":
		return typeNames
	}
	switch {
	case d != draft2020 && keyword == "items":
		return schemaOrList
	case d != draft2020 && keyword == "additionalItems":
		return oneSchema
	case d == draft7:
		return unknown
	}
	switch keyword {
	case "items", "unevaluatedItems", "unevaluatedProperties", "contentSchema":
		return oneSchema
	case "prefixItems":
		return schemaList
	case "$defs", "dependentSchemas":
		return schemaMap
	case "$anchor", "$dynamicAnchor", "$dynamicRef":
		return text
	case "deprecated":
		return flag
	case "minContains", "maxContains":
		return count
	case "dependentRequired":
		return namesMap
	}
	return unknown
}

// unmet returns what a value of this form must be, or "" if it is that.
func (f form) unmet(v any) string {
	elements, isList := v.([]any)
	members, isMap := v.(map[string]any)
	n, isNumber := v.(float64)
	ok, want := true, ""
	switch f {
	case oneSchema:
		ok, want = isSchema(v), "one schema"
	case schemaList:
		ok, want = len(elements) > 0, "a list of one or more schemas"
	case schemaOrList:
		ok, want = isSchema(v) || len(elements) > 0, "a schema or a list of them"
	case schemaMap, dependencyMap:
		ok, want = isMap, "an object"
	case text:
		ok, want = is[string](v), "a string"
	case flag:
		ok, want = is[bool](v), "true or false"
	case number:
		ok, want = isNumber, "a number"
	case positive:
		ok, want = n > 0, "a number above 0"
	case count:
		ok, want = isNumber && n >= 0 && n == math.Trunc(n), "a whole number, 0 or more"
	case list:
		ok, want = isList, "a list"
	case names:
		ok, want = isNames(v), "a list of different names"
	case namesMap:
		ok, want = isMap, "an object of lists of different names"
		for _, member := range members {
			ok = ok && isNames(member)
		}
	case typeNames:
		ok, want = isType(v) || len(elements) > 0 && isNames(v), "string, number, integer, boolean, object, array or null, or a list of those"
		for _, element := range elements {
			ok = ok && isType(element)
		}
	}
	if ok {
		return ""
	}
	return want
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func isSchema(v any) bool { return is[bool](v) || is[map[string]any](v) }

func isType(v any) bool {
	switch v {
	case "string", "number", "integer", "boolean", "object", "array", "null":
		return true
	}
	return false
}

func isNames(v any) bool {
	elements, ok := v.([]any)
	seen := map[string]bool{}
	for _, element := range elements {
		name, isString := element.(string)
		if !isString || seen[name] {
			return false
		}
		seen[name] = true
	}
	return ok
}

// show returns the start of a decoded value's JSON.
func show(v any) string {
	return jsonrpc.Clip(string(jsonrpc.Encode(v)), 80)
}
