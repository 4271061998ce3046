// Package desktop puts the app's handler in a native window. It is the only
// package that imports Wails, and like package app it is not a public interface.
package desktop

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"
	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"sightglass/app"
	"sightglass/internal/actions"
	"sightglass/internal/base/home"
	"sightglass/internal/debuglog"
	"sightglass/internal/sessions/workspace"
)

const (
	minWidth, minHeight = 900, 560
	sizeKey             = "window size"
)

// icon is for Linux. Windows and macOS take theirs from the package.
//
//go:embed icon.png
var icon []byte

// A window is the native window, once it has started.
type window struct {
	app     *app.App
	started chan struct{}
	ctx     context.Context

	notifying bool // notifications have been set up
}

func newFlags(onError pflag.ErrorHandling) (flags *pflag.FlagSet, homeDir, logDir *string) {
	flags = pflag.NewFlagSet("sightglass-app [flags] [TRACE]", onError)
	return flags, flags.String("home", "", "Sightglass's `folder` (default: $SIGHTGLASS_HOME, else ~/.sightglass)"),
		flags.String("log-dir", "", "the `folder` of sessions")
}

// Run opens the window, and returns when it is closed.
func Run(args []string) error {
	flags, homeDir, logDir := newFlags(pflag.ExitOnError)
	_ = flags.Parse(args) // it exits on an error
	ws, err := workspace.Open(*homeDir, *logDir)
	if err != nil {
		return err
	}
	if debuglog.Wanted() {
		debuglog.Start("window", ws.Home, actions.Caller{Workspace: ws}.RedactionRules(), os.Stderr)
	}
	if !ws.System.HasDisplay() {
		return errors.New("there is no display; `sightglass ui` serves the same window to a browser")
	}
	self := ws.Proxy
	ws.Proxy = findProxy(ws)

	w := &window{started: make(chan struct{})}
	w.app = app.New(ws, w)
	defer w.app.Close()
	w.app.Claim(self)
	w.openFiles(flags.Args())
	// Wails hands os.Args to a window that is open already, and on macOS with the wrong folder.
	os.Args = []string{os.Args[0], "--"}
	for _, path := range flags.Args() {
		os.Args = append(os.Args, ws.System.Abs(path))
	}

	width, height := 1280, 800
	_, _ = fmt.Sscan(w.app.Recall(sizeKey), &width, &height)
	return wails.Run(&options.App{
		Title: "Sightglass", Width: max(width, minWidth), Height: max(height, minHeight), MinWidth: minWidth, MinHeight: minHeight,
		AssetServer: &assetserver.Options{Handler: sealed(w.app)},
		Menu:        w.menu(ws.System.OS),
		DragAndDrop: &options.DragAndDrop{EnableFileDrop: !ws.System.Windows()}, // there the page gets the file itself
		SingleInstanceLock: &options.SingleInstanceLock{
			UniqueId:               fmt.Sprintf("sightglass-%x", sha256.Sum256([]byte(ws.Sessions)))[:32],
			OnSecondInstanceLaunch: w.raise,
		},
		OnStartup: func(ctx context.Context) {
			w.ctx = ctx
			close(w.started)
			runtime.OnFileDrop(ctx, func(_, _ int, paths []string) { w.openFiles(paths) })
		},
		OnBeforeClose: w.rememberSize,
		Linux:         &linux.Options{ProgramName: "sightglass", Icon: icon, WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:           &mac.Options{OnFileOpen: func(path string) { w.openFiles([]string{path}) }}, // Finder passes no arguments
	})
}

// raise answers a second start of the program, which then exits.
func (w *window) raise(second options.SecondInstanceData) {
	flags, _, _ := newFlags(pflag.ContinueOnError)
	_ = flags.Parse(second.Args) // the second copy has checked them
	w.openFiles(flags.Args())
	w.comeForward()
}

func (w *window) comeForward() {
	runtime.WindowUnminimise(w.context())
	runtime.Show(w.context())
}

func (w *window) openFiles(paths []string) {
	for _, path := range paths {
		w.app.Order("open", path)
	}
}

func (w *window) rememberSize(ctx context.Context) (prevent bool) {
	if runtime.WindowIsNormal(ctx) {
		width, height := runtime.WindowGetSize(ctx)
		w.app.Remember(sizeKey, fmt.Sprint(width, height))
	}
	return false
}

func (w *window) Copy(text string) error { return runtime.ClipboardSetText(w.context(), text) }

// findProxy looks beside the window, and then where an earlier install left one.
func findProxy(ws *workspace.Workspace) string {
	beside := filepath.Join(filepath.Dir(ws.Proxy), home.ProxyName())
	onPath, _ := ws.System.Find(home.ProxyName())
	for _, path := range []string{beside, ws.Home.Proxy(), onPath} {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return beside // the error at the first wrap names it
}

func (w *window) context() context.Context {
	<-w.started
	return w.ctx
}

func (w *window) ChooseFile(d app.FileDialog) (string, error) {
	open := runtime.OpenDialogOptions{Title: d.Title, ShowHiddenFiles: true}
	switch {
	case d.SaveAs != "":
		return runtime.SaveFileDialog(w.context(), runtime.SaveDialogOptions{Title: d.Title, DefaultFilename: d.SaveAs, ShowHiddenFiles: true})
	case d.Folder:
		return runtime.OpenDirectoryDialog(w.context(), open)
	}
	return runtime.OpenFileDialog(w.context(), open)
}
