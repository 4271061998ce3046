package export

import (
	"bufio"

	"sightglass/internal/formats/transcript"
)

var yaml = Format{
	Name: "yaml", About: "A readable transcript, which Sightglass can open again", Extensions: []string{".yaml", ".yml"},
	write: func(w *bufio.Writer, s *source) error { return s.writeTrace(transcript.NewWriter(w)) },
}
