package schema

import (
	"math"
	"slices"
	"strings"
)

// A typeSet has a bit for each of JSON Schema's types.
type typeSet uint8

const (
	objectType typeSet = 1 << iota
	arrayType
	stringType
	nullType
	booleanType
	numberType
	integerType
)

var (
	typeNamesInOrder = [...]string{"object", "array", "string", "null", "boolean", "number", "integer"}
	unbounded        = bounds{0, math.MaxInt}
)

// compileQuick sets the root for the quick check, unless some keyword anywhere would keep the library from a verdict.
func (v *validator) compileQuick() {
	if slices.ContainsFunc(v.limitations, func(l []limitation) bool { return len(l) > 0 }) {
		return
	}
	if _, err := v.compile(false); err != nil {
		return
	}
	nodes := make([]quickNode, len(v.Nodes)+1)
	anything := &nodes[len(v.Nodes)]
	for i := range nodes {
		nodes[i] = quickNode{
			types: ^typeSet(0), least: math.Inf(-1), most: math.Inf(1), length: unbounded, elements: unbounded, items: anything, others: anything,
		}
	}
	for i, n := range v.Nodes {
		q := &nodes[i]
		if q.hopeless, q.onlyCombines = n.value == false, true; n.target != nil {
			q.all = append(q.all, &nodes[n.target.index])
		}
		pattern, _ := n.Keywords["pattern"].(string)
		v.spacePattern = v.spacePattern || strings.Contains(strings.ToLower(pattern), `\s`)
		if n.target != nil && v.draft == draft7 {
			continue // this draft ignores all that is beside a $ref
		}
		for keyword := range n.Keywords {
			if constrains(keyword, v.draft.formOf(keyword)) {
				v.compileKeyword(q, n, keyword, nodes)
			}
		}
		q.compileProperties(n, nodes)
	}
	v.quick = &nodes[0]
}

func (v *validator) compileKeyword(q *quickNode, n *Node, keyword string, nodes []quickNode) {
	value := n.Keywords[keyword]
	limit, _ := value.(float64)
	var children []*quickNode
	for _, child := range n.children[keyword] {
		children = append(children, &nodes[child.index])
	}
	q.onlyCombines = q.onlyCombines && (keyword == "allOf" || keyword == "anyOf")
	switch keyword {
	case "type":
		q.types = 0
		for i, name := range typeNamesInOrder {
			if n.Is(name) {
				q.types |= 1 << i
			}
		}
	case "enum":
		q.allowed = append(q.allowed, value.([]any))
	case "const":
		q.allowed = append(q.allowed, []any{value})
	case "allOf":
		q.all = append(q.all, children...)
	case "anyOf":
		q.anyOf = children
	case "minimum":
		q.least = max(q.least, limit)
	case "exclusiveMinimum":
		q.least = max(q.least, math.Nextafter(limit, math.Inf(1)))
	case "maximum":
		q.most = min(q.most, limit)
	case "exclusiveMaximum":
		q.most = min(q.most, math.Nextafter(limit, math.Inf(-1)))
	case "minLength":
		q.length.least = int(limit)
	case "maxLength":
		q.length.most = int(limit)
	case "pattern":
		q.pattern, q.program = v.patterns[value.(string)], v.programs[value.(string)]
	case "minItems":
		q.elements.least = int(limit)
	case "maxItems":
		q.elements.most = int(limit)
	case "items":
		q.items, q.hopeless = children[0], q.hopeless || !isSchema(value)
	case "additionalProperties":
		q.others = children[0]
	case "propertyNames": // Zod writes {"type": "string"} for every record, and every name is one
		names := n.children[keyword][0]
		q.hopeless = q.hopeless || len(names.Keywords) != 1 || !names.Has("type") || !names.Is("string")
	case "properties", "required":
	default:
		q.hopeless = true
	}
}

func (q *quickNode) compileProperties(n *Node, nodes []quickNode) {
	q.byName = map[string]int{}
	add := func(name string, node *quickNode) {
		q.byName[name], q.properties = len(q.properties), append(q.properties, quickProperty{name: name, node: node})
	}
	for _, child := range n.children["properties"] {
		add(child.Name, &nodes[child.index])
	}
	required, _ := n.Keywords["required"].([]any)
	if len(required) > 64 {
		q.hopeless = true
		return
	}
	for i, name := range required {
		if _, declared := q.byName[name.(string)]; !declared {
			add(name.(string), q.others)
		}
		q.properties[q.byName[name.(string)]].bit = 1 << i
		q.required |= 1 << i
	}
}
