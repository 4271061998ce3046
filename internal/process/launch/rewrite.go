package launch

// Rewrite replaces all that any client would take for a placeholder. The name is what
// is inside its marks, prefix included; for Tilde it is the separator that follows.
func Rewrite(text string, with func(placeholder string, form Syntax, name string) string) string {
	return placeholders().ReplaceAllStringFunc(text, func(placeholder string) string {
		kind, name := form(placeholder)
		return with(placeholder, kind, name)
	})
}
