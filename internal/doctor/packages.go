package doctor

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/known"
	"sightglass/internal/base/lazy"
)

// This file has the moves for a server that npx or uvx installs.

// installs reports whether the command downloads its server when it lacks it.
func (x *attempt) installs() bool {
	return slices.ContainsFunc(x.argv, func(word string) bool { return installer.Get().MatchString(word) })
}

var installer = lazy.Regexp(`(^|[/\\])(npx|npx-cli\.js|npm|pnpx|pnpm|yarn|bunx|uvx|uv|pipx|docker|podman|deno)(\.cmd|\.exe)?$`)

func latestVersion(x *attempt, _ known.Match) []repair {
	name, version := x.packageName()
	if name == "" || version == "latest" {
		return nil
	}
	return []repair{x.setWord("Use "+name+"@latest.", x.launcher().target, name+"@latest").asking("Install and start the latest version of " + name + "?")}
}

func fromPackage(x *attempt, m known.Match) []repair {
	if name, _ := x.packageName(); name == "" {
		return nil
	}
	at, program := x.launcher().target, m.Group("program")
	return []repair{x.rewrite("Write --from "+x.argv[at]+" "+program+".", func(argv []string) []string {
		return slices.Replace(argv, at, at+1, "--from", argv[at], program)
	}).asking("Start the package's program " + program + "?")}
}

// reinstall clears the one folder under _npx that the failure points at.
func reinstall(x *attempt, _ known.Match) []repair {
	folder := x.said(npxFolder)
	if !x.installs() || !isDir(folder) {
		return nil
	}
	folder = filepath.Clean(folder)
	return []repair{{
		step:     "Delete " + folder + ", so that npx installs the package again.",
		question: "Delete " + folder + ", and let npx install the package again?", act: setAside(folder),
	}}
}

var npxFolder = lazy.Regexp(`(?m)(?:^|[\s'"(]|file://)((?:[A-Za-z]:[\\/]|/)[^\n'"]*?[\\/]_npx[\\/][0-9a-f]{8,})`)

// npxProgram returns the file that npx runs for the entry's package, in its newest copy, or "".
func (x *attempt) npxProgram() string {
	name, version := x.packageName()
	if name == "" || x.launcher().kind != "npx" {
		return ""
	}
	cache := filepath.Join(x.Finder.UserHome, ".npm")
	if x.system.Windows() {
		cache = filepath.Join(x.terminal().Get("LOCALAPPDATA"), "npm-cache")
	}
	manifests, _ := filepath.Glob(filepath.Join(cache, "_npx", "*", "node_modules", name, "package.json"))
	program, newest := "", time.Time{}
	for _, manifest := range manifests {
		info, err := os.Stat(filepath.Dir(manifest))
		described := gjson.Parse(head(manifest))
		if err != nil || info.ModTime().Before(newest) || version != "" && version != "latest" && described.Get("version").Str != version {
			continue
		}
		bin := described.Get("bin")
		if all := bin.Map(); len(all) == 1 {
			bin = bin.Get("*")
		} else if bin.IsObject() {
			bin = all[path.Base(name)]
		}
		if file := filepath.Join(filepath.Dir(manifest), bin.Str); bin.Str != "" && exists(file) {
			program, newest = file, info.ModTime()
		}
	}
	return program
}
