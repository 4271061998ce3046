//go:build !linux

package desktop

import "net/http"

// sealed has work to do only on Linux, where Wails answers through a pipe.
func sealed(h http.Handler) http.Handler { return h }
