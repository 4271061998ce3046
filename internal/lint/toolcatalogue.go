package lint

// The rules about tools, by their headings in the manual.
var (
	definitionRules = []*Rule{}
	limitRules      = []*Rule{}
	callRules       = []*Rule{}
)
