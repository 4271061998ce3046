package readable

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"sightglass/internal/formats/trace"
)

// HTTP writes a step of an exchange: one line that sums it up, and one for each header that was kept.
func HTTP(s *trace.Step) string {
	var text string
	switch {
	case s.Phase == trace.Requested:
		text = s.Method + " " + s.Path
	case s.Phase == trace.Responded:
		text = strings.TrimSpace(fmt.Sprintf("%d %s", s.Status, http.StatusText(s.Status)))
	case s.Phase == trace.Endpoint:
		text = "Post to " + s.Path
	case s.Break == "":
		text = "Ended"
	default:
		text = strings.TrimSuffix("Ended early ("+string(s.Break)+"): "+s.Error, ": ")
	}
	lines := []string{text}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		lines = append(lines, "  "+name+": "+s.Headers[name])
	}
	return strings.Join(lines, "\n")
}
