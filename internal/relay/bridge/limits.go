package bridge

import (
	"bufio"
	"errors"
	"strconv"
	"strings"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/sse"
)

// maxInFlight is how many of a stdio client's requests may await an answer, each on a connection of its own.
const maxInFlight = 4096

// tooLong is why a message over maxBody is not carried.
func tooLong() string {
	return "The message is over Sightglass's limit of " + strconv.Itoa(maxBody>>20) + " MiB for changing transport, so it was not delivered."
}

// deliverEvent is deliver for an event. One that is too long fails the requests on whose stream it came.
func (v *conversation) deliverEvent(e sse.Event, on *parcel) {
	switch {
	case !e.Cut():
		v.deliver(string(e.Data), on)
	case on != nil:
		v.fail(on, &Failure{Cause: OverLimit, Sentence: tooLong()})
	default:
		v.warn(tooLong())
	}
}

// ReadLine returns a line, or if that is too long to carry an outline of it, which has its id.
func ReadLine(r *bufio.Reader) (line string, whole bool, err error) {
	var parts []string
	var outline *jsonrpc.Outline
	for size := 0; ; {
		part, err := r.ReadSlice('\n')
		if size += len(part); outline == nil && size > maxBody {
			outline = new(jsonrpc.Outline)
			for _, held := range parts {
				outline.Feed([]byte(held))
			}
			parts = nil
		}
		if outline != nil {
			outline.Feed(part)
		} else {
			parts = append(parts, string(part))
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case outline != nil:
			return string(outline.Bytes()), false, err
		default:
			return strings.Join(parts, ""), true, err
		}
	}
}
