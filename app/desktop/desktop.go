// Package desktop puts the app's handler in a native window. It is the only
// package that imports Wails, and like package app it is not a public interface.
package desktop

import (
	"context"
	"errors"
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
	"sightglass/internal/home"
	"sightglass/internal/workspace"
)

// A window is the native window, once it has started.
type window struct {
	started chan struct{}
	ctx     context.Context
}

// Run opens the window, and returns when it is closed.
func Run(args []string) error {
	flags := pflag.NewFlagSet("sightglass-app", pflag.ExitOnError)
	homeDir := flags.String("home", "", "Sightglass's `folder` (default: $SIGHTGLASS_HOME, else ~/.sightglass)")
	logDir := flags.String("log-dir", "", "the `folder` of sessions")
	_ = flags.Parse(args) // it exits on an error
	ws, err := workspace.Open(*homeDir, *logDir)
	if err != nil {
		return err
	}
	if !ws.System.HasDisplay() {
		return errors.New("there is no display; `sightglass ui` serves the same window to a browser")
	}
	ws.Proxy = findProxy(ws)

	w := &window{started: make(chan struct{})}
	backEnd := app.New(ws, w)
	defer backEnd.Close()
	return wails.Run(&options.App{
		Title: "Sightglass", Width: 1280, Height: 800, MinWidth: 900, MinHeight: 560,
		AssetServer: &assetserver.Options{Handler: sealed(backEnd)},
		OnStartup: func(ctx context.Context) {
			w.ctx = ctx
			close(w.started)
		},
		Linux: &linux.Options{ProgramName: "sightglass", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:   &mac.Options{},
	})
}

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

func (w *window) ChooseFile(title string) (string, error) {
	return runtime.OpenFileDialog(w.context(), runtime.OpenDialogOptions{Title: title, ShowHiddenFiles: true})
}
