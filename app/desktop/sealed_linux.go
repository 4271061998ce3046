package desktop

import (
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"syscall"

	"golang.org/x/sys/unix"
)

// sealed keeps child processes from inheriting the pipe through which Wails
// answers a request. The page's fetch would hang until such a child ended.
func sealed(h http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := httptest.NewRecorder()
		h.ServeHTTP(reply, r)
		maps.Copy(w.Header(), reply.Header())
		syscall.ForkLock.RLock()
		w.WriteHeader(reply.Code) // Wails opens the pipe here
		// A kernel before 5.11 lacks this, and only risks the delay.
		_ = unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
		syscall.ForkLock.RUnlock()
		_, _ = reply.Body.WriteTo(w) // the page may have gone
	})
}
