package trace

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/natefinch/atomic"

	"sightglass/internal/base/safewrite"
	"sightglass/internal/protocol/jsonrpc"
)

// A Replay is what a comparison of a replay with its source must know, and the traffic does not show.
type Replay struct {
	Of string `json:"of"` // the id of the session that was replayed
	// Rows lists the calls of that session that were chosen, unless all were.
	Rows []int `json:"rows,omitzero"`
	// Until is how many calls that session had at the time. A live one may have grown since.
	Until int `json:"until"`
	// Handles pairs each id that was sent with the recorded one that it stood for.
	Handles map[string]string `json:"handles,omitempty"`
	Failure string            `json:"failure,omitempty"` // a crash, a hang or a refused handshake
	Notes   []string          `json:"notes,omitempty"`
}

// ReplaceHeader rewrites the first line of a trace that is over.
func ReplaceHeader(path string, h Header) error {
	line := append(jsonrpc.Encode(h), '\n')
	if len(line) > maxHeader {
		return errors.New("its first line would be over the limit of 16 MiB")
	}
	f, err := Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	rest := bufio.NewReader(f)
	if _, err := rest.ReadBytes('\n'); err != nil {
		return err
	}
	return atomic.WriteFile(safewrite.Resolve(path), io.MultiReader(bytes.NewReader(line), rest))
}
