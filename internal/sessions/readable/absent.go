package readable

import (
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
)

// OrAbsent says what is missing, in the place of a payload that was not kept whole.
func OrAbsent(record trace.Record, whole []Block) []Block {
	switch record.Payload {
	case trace.Uncaptured:
		return []Block{{Kind: Note, Text: "Not captured: the recording has only metadata for this message."}}
	case trace.Truncated:
		note := Block{Kind: Note, Text: "Truncated: the message was " + phrase.Size(record.Size) + ", over the limit on size or nesting."}
		if record.Text == "" {
			return []Block{note}
		}
		return []Block{note, {Kind: Text, Label: "Its first " + phrase.Size(int64(len(record.Text))), Text: record.Text}}
	}
	return whole
}
