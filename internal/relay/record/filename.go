package record

import "sightglass/internal/formats/trace"

// FileName returns the name that a session with this header has in the folder of sessions.
func FileName(h trace.Header) string { return fileName(h) }
