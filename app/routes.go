package app

import (
	"fmt"
	"log"
	"net/http"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightglass/frontend"
)

// routes lists every route. The front end's types are generated from it.
var routes = slices.Concat(mockRoutes, replayRoutes, snapshotRoutes, exportRoutes, importRoutes, storageRoutes, leaveRoutes, []route{
	post("changes", (*App).awaitChanges),
	post("about", (*App).about),
	post("remember", (*App).remember),
	post("chooseFile", (*App).chooseFile),
	post("copy", (*App).copyText),
	post("orders", (*App).takeOrders),
	post("settings", (*App).listSettings),
	post("changeSetting", (*App).changeSetting),
	post("demo", (*App).startDemo),

	post("servers", (*App).listServers),
	post("plan", (*App).planRecording),
	post("record", (*App).setRecording),
	post("undo", (*App).undoEdit),
	post("addConfig", (*App).addConfig),
	post("addProject", (*App).addProject),
	post("showConfig", (*App).showConfig),

	post("alerts", (*App).listAlerts),
	post("resolveAlert", (*App).resolveAlert),
	post("history", (*App).listVersions),
	post("version", (*App).describeVersion),
	post("restore", (*App).restoreVersion),
	post("copyTargets", (*App).listCopyTargets),
	post("planCopy", (*App).planCopy),
	post("copyServer", (*App).copyServer),

	post("signIns", (*App).listSignIns),
	post("signIn", (*App).setSignIn),
	post("cancelSignIn", (*App).cancelSignIn),
	post("diagnoses", (*App).listDiagnoses),
	post("check", (*App).startChecks),
	post("answer", (*App).answerCheck),
	post("cancelChecks", (*App).cancelChecks),
	post("leftovers", (*App).listLeftovers),
	post("endLeftover", (*App).endLeftover),
	post("launch", (*App).compareLaunch),

	post("sessions", (*App).listSessions),
	post("deleteSessions", (*App).deleteSessions),
	post("openTrace", (*App).openTrace),
	post("openUpload", (*App).openUpload),

	post("session", (*App).describeSession),
	post("pause", (*App).pauseLoading),
	post("rows", (*App).listRows),
	post("move", (*App).moveSelection),
	post("suggest", (*App).suggestTerms),
	post("detail", (*App).describeItem),
	post("tools", (*App).listTools),
	post("rules", (*App).listRules),
	post("setRule", (*App).setRule),

	post("problems", (*App).listProblems),
	post("failures", (*App).listFailures),
	post("examine", (*App).examineServer),
	post("divert", (*App).divertStdout),
	post("access", (*App).listAccess),
	post("setAccess", (*App).setAccess),

	post("openRules", (*App).openRules),
	post("saveRules", (*App).saveRules),
	post("draftRules", (*App).draftRules),
	post("runRules", (*App).runRules),

	post("compare", (*App).compare),
	post("compareRows", (*App).listCompareRows),
	post("compareStep", (*App).stepComparison),
	post("compared", (*App).describeCompared),
	post("trackRecord", (*App).trackRecord),
	post("lastGood", (*App).findLastGood),
})

// maxRequest bounds a request's body. The largest is a dropped file, in base64.
const maxRequest = maxUpload/3*4 + 1<<20

// none is a request or a reply with nothing in it.
type none struct{}

type failure struct {
	Error string `json:"error"`
}

type route struct {
	name           string
	request, reply reflect.Type
	serve          func(*App, *http.Request) (any, error)
}

func post[Request, Reply any](name string, serve func(*App, Request) (Reply, error)) route {
	return route{name, reflect.TypeFor[Request](), reflect.TypeFor[Reply](), func(a *App, r *http.Request) (reply any, err error) {
		// A panic in the native window would end the whole program.
		defer func() {
			if fault := recover(); fault != nil {
				log.Printf("%s: %v\n%s", name, fault, debug.Stack())
				err = fmt.Errorf("internal error: %v", fault)
			}
		}()
		if a.left.Load() && name != leaveRoute {
			return nil, errLeft
		}
		var request Request
		if err := json.UnmarshalRead(http.MaxBytesReader(nil, r.Body, maxRequest), &request, jsontext.AllowInvalidUTF8(true)); err != nil {
			return nil, fmt.Errorf("the request cannot be read: %w", err)
		}
		return serve(a, request)
	}}
}

func (a *App) handler() http.Handler {
	mux := http.NewServeMux()
	for _, route := range routes {
		mux.HandleFunc("POST /api/"+route.name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			reply, err := route.serve(a, r)
			if err != nil {
				w.WriteHeader(http.StatusUnprocessableEntity)
				reply = failure{err.Error()}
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
