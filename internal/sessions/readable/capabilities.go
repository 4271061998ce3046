package readable

import "github.com/tidwall/gjson"

// Capabilities names what a peer's capabilities turn on, as in tools and tools.listChanged.
func Capabilities(raw string) (names []string) {
	for name, value := range gjson.Parse(raw).All() {
		if name.Str == "" {
			continue
		}
		names = append(names, name.Str)
		for part, on := range value.All() {
			if part.Str != "" && on.Type != gjson.False {
				names = append(names, name.Str+"."+part.Str)
			}
		}
	}
	return names
}
