package app

import (
	"bytes"
	"crypto/rand"
	"io/fs"
	"net/http"
)

// policy lets the page use only its own scripts and styles and reach only its own origin,
// so a payload can neither run nor make the window fetch anything.
const policy = "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; media-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; style-src 'self'"

const unbuilt = "<!doctype html><html lang=en><head><title>Sightglass</title></head><body>" +
	"<p>This copy of Sightglass was built without its interface. Build it with <code>make build</code>.</p></body></html>"

// page serves the front end. The editor and the dialogs add style elements as
// they run, so each load of the page gets a nonce for those.
func page(files fs.FS) http.Handler {
	index, err := fs.ReadFile(files, "index.html")
	if err != nil {
		index = []byte(unbuilt)
	}
	assets := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			assets.ServeHTTP(w, r)
			return
		}
		nonce := rand.Text()
		w.Header().Set("Content-Security-Policy", policy+" 'nonce-"+nonce+"'")
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(bytes.Replace(index, []byte("</head>"), []byte(`<meta name="style-nonce" content="`+nonce+`"></head>`), 1)) // the page may have gone
	})
}
