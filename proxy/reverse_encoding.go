package proxy

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
)

var errUnknownCoding = errors.New("the content coding is not gzip or deflate")

// codingOf returns a body's content coding, which is empty if it has none.
func codingOf(header http.Header) string {
	coding := strings.ToLower(strings.Join(header["Content-Encoding"], ","))
	if coding == "identity" {
		return ""
	}
	return coding
}

func readableCoding(coding string) bool {
	return slices.Contains([]string{"", "identity", "gzip", "x-gzip", "deflate"}, coding)
}

// acceptReadable takes the codings that cannot be recorded out of a request's offer.
func acceptReadable(header http.Header) {
	offered := strings.Split(strings.Join(header["Accept-Encoding"], ","), ",")
	kept := slices.DeleteFunc(slices.Clone(offered), func(offer string) bool {
		coding, _, _ := strings.Cut(offer, ";")
		return !readableCoding(strings.ToLower(strings.TrimSpace(coding)))
	})
	switch {
	case len(kept) == 0:
		header.Set("Accept-Encoding", "identity")
	case len(kept) < len(offered):
		header.Set("Accept-Encoding", strings.TrimSpace(strings.Join(kept, ",")))
	}
}

// decoding returns a reader of what r holds under a content coding.
func decoding(coding string, r io.Reader) (io.Reader, error) {
	switch coding {
	case "":
		return r, nil
	case "gzip", "x-gzip":
		return gzip.NewReader(r)
	case "deflate":
		// Some servers leave out the zlib header, and clients accept that.
		buffered := bufio.NewReader(r)
		if first, err := buffered.Peek(1); err == nil && first[0]&0x0f != 8 {
			return flate.NewReader(buffered), nil
		}
		return zlib.NewReader(buffered)
	}
	return nil, errUnknownCoding
}

// decoded returns a whole body without its coding, if that comes to at most limit bytes.
func decoded(coding string, body []byte, limit int) (plain []byte, ok bool) {
	if coding == "" {
		return body, true
	}
	r, err := decoding(coding, bytes.NewReader(body))
	if err == nil {
		plain, err = io.ReadAll(io.LimitReader(r, int64(limit)+1))
	}
	return plain, err == nil && len(plain) <= limit
}
