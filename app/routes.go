package app

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightglass/frontend"
	"sightglass/internal/actions"
)

// maxRequest bounds a request's body. The largest is a dropped file, in base64.
const maxRequest = maxUpload/3*4 + 1<<20

// none is a request or a reply with nothing in it.
type none struct{}

// keyed names an entry, or a job.
type keyed struct {
	Key string `json:"key"`
}

type failure struct {
	Error string `json:"error"`
	// Doubt is set if the user must choose an entry, and ask again.
	Doubt *actions.Doubt `json:"doubt"`
}

func failureOf(err error) failure {
	doubt, _ := errors.AsType[*actions.Doubt](err)
	return failure{err.Error(), doubt}
}

// A route is one thing that the page can ask. The front end's types are generated from the routes.
type route struct {
	name           string
	request, reply reflect.Type
	serve          func(*http.Request) (any, error)
}

func post[Request, Reply any](name string, serve func(Request) (Reply, error)) route {
	return route{name, reflect.TypeFor[Request](), reflect.TypeFor[Reply](), func(r *http.Request) (any, error) {
		var request Request
		if err := json.UnmarshalRead(http.MaxBytesReader(nil, r.Body, maxRequest), &request, jsontext.AllowInvalidUTF8(true)); err != nil {
			return nil, fmt.Errorf("the request cannot be read: %w", err)
		}
		return serve(request)
	}}
}

func (a *App) handler() http.Handler {
	mux := http.NewServeMux()
	for _, route := range a.routes {
		mux.HandleFunc("POST /api/"+route.name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			var reply any
			err := guarded(route.name, func() (err error) {
				if a.left.Load() && route.name != leaveRoute {
					return errLeft
				}
				reply, err = route.serve(r)
				return err
			})
			if err != nil {
				w.WriteHeader(http.StatusUnprocessableEntity)
				reply = failureOf(err)
			}
			_ = json.MarshalWrite(w, reply, jsontext.AllowInvalidUTF8(true)) // the page may have gone
		})
	}
	mux.Handle("GET /", page(frontend.Files()))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}
