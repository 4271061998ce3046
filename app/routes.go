package app

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightglass/frontend"
	"sightglass/internal/actions"
	"sightglass/internal/debuglog"
)

// maxRequest bounds a request's body. The largest is a dropped file, in base64.
const maxRequest = maxUpload/3*4 + 1<<20

// changesRoute is the long poll by which the page hears of changes.
const changesRoute = "changes"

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

// A routeKind says how a route keeps the page up to date.
type routeKind string

const (
	kindAction routeKind = "action"
	kindRead   routeKind = "read"
	kindSteady routeKind = "steady"
)

// A route is one thing that the page can ask. The front end's types are generated from the routes.
type route struct {
	name           string
	kind           routeKind
	request, reply reflect.Type
	serve          func(*http.Request) (any, error)
}

// post makes a route that may change something. Once it has answered, every page reads all that it shows again.
func post[Request, Reply any](name string, serve func(Request) (Reply, error)) route {
	return newRoute(name, kindAction, serve)
}

// get makes a route that only reads. While its reply is on screen, it is asked again after every change.
func get[Request, Reply any](name string, serve func(Request) (Reply, error)) route {
	return newRoute(name, kindRead, serve)
}

// getSteady is get for a reply that costs too much to make again for mere progress.
func getSteady[Request, Reply any](name string, serve func(Request) (Reply, error)) route {
	return newRoute(name, kindSteady, serve)
}

func newRoute[Request, Reply any](name string, kind routeKind, serve func(Request) (Reply, error)) route {
	return route{name, kind, reflect.TypeFor[Request](), reflect.TypeFor[Reply](), func(r *http.Request) (any, error) {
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
			began := time.Now()
			err := guarded(route.name, func() (err error) {
				if a.left.Load() && route.name != leaveRoute {
					return errLeft
				}
				reply, err = route.serve(r)
				return err
			})
			// The page reads again ten times a second, so a read is logged only if it fails or is slow. A poll is slow by design.
			if took := time.Since(began); route.kind == kindAction || err != nil || took > time.Second && route.name != changesRoute {
				debuglog.Note("route", "name", route.name, "took", took, "error", err)
			}
			if route.kind == kindAction { // one that failed may have done part of its work
				a.changes.announce()
			}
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
