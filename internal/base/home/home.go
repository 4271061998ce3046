// Package home locates the folder in which Sightglass keeps its own files.
package home

import (
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
)

// Variable names the environment variable that moves the folder.
const Variable = "SIGHTGLASS_HOME"

// A Dir is the absolute path of Sightglass's folder. It need not exist yet.
type Dir string

// Find returns override if it is set, else $SIGHTGLASS_HOME, else ~/.sightglass.
func Find(override string) (Dir, error) {
	if override == "" {
		override = os.Getenv(Variable)
	}
	if override != "" {
		abs, err := filepath.Abs(override)
		return Dir(abs), err
	}
	if u := User(); u != "" {
		return Default(u), nil
	}
	return "", errors.New("the home folder is unknown: set HOME or " + Variable)
}

// User returns the user's home folder, or "" if it is unknown.
func User() string {
	if dir, err := os.UserHomeDir(); err == nil {
		return dir
	}
	// Some clients start servers with an empty environment.
	if u, err := user.Current(); err == nil {
		return u.HomeDir
	}
	return ""
}

// Default is the folder that a proxy finds with no flag and no variable.
func Default(userHome string) Dir { return Dir(filepath.Join(userHome, ".sightglass")) }

// Sessions is the folder of traces.
func (d Dir) Sessions() string { return filepath.Join(string(d), "sessions") }

// Backups is the folder of copies taken before each edit of a config.
func (d Dir) Backups() string { return filepath.Join(string(d), "backups") }

// Cache is the folder of derived data, which can be deleted at any time.
func (d Dir) Cache() string { return filepath.Join(string(d), "cache") }

// Pruning is the path, less its extension, of the files by which processes take turns to prune a folder.
func (d Dir) Pruning(folder string) string {
	sum := fnv.New32a()
	sum.Write([]byte(folder))
	return filepath.Join(d.Cache(), fmt.Sprintf("prune-%x", sum.Sum32()))
}

// Definitions is the folder of the tool definitions that a folder's sessions have had, and of which are accepted.
// Another folder than the usual one may hold someone else's sessions, so it gets its own.
func (d Dir) Definitions(sessions string) string {
	own := filepath.Join(string(d), "definitions")
	usual, _ := os.Stat(d.Sessions())
	if given, _ := os.Stat(sessions); sessions == d.Sessions() || os.SameFile(usual, given) {
		return own
	}
	sum := fnv.New32a()
	sum.Write([]byte(sessions))
	return filepath.Join(own, fmt.Sprintf("%08x", sum.Sum32()))
}

// DebugLog is the path of Sightglass's log of its own work.
func (d Dir) DebugLog() string { return filepath.Join(string(d), "debug.log") }

// Settings is the path of the optional settings file.
func (d Dir) Settings() string { return filepath.Join(string(d), "settings.yaml") }

// HashKey is the path of the key under which redacted values are hashed.
func (d Dir) HashKey() string { return filepath.Join(string(d), "hash-key") }

// ToolRules is the path of the file that lists blocked and hidden tools.
func (d Dir) ToolRules() string { return filepath.Join(string(d), "tool-rules.json") }

// Disabled is the file of the entries that were disabled by taking them out of their configs.
func (d Dir) Disabled() string { return filepath.Join(string(d), "disabled.json") }

// Dismissed is the path of the file that lists the failures which the user has dismissed.
func (d Dir) Dismissed() string { return filepath.Join(string(d), "dismissed-failures.json") }

// SnapshotEntries is the path of the file that says which entry each snapshot runs against.
func (d Dir) SnapshotEntries() string { return filepath.Join(string(d), "snapshot-entries.json") }

// Proxy is the stable copy of the proxy, at which wrapped entries point.
func (d Dir) Proxy() string { return filepath.Join(string(d), "bin", ProxyName()) }

// Serves reports whether a command is the stable copy's own MCP server.
func (d Dir) Serves(argv []string) bool {
	return len(argv) > 1 && argv[0] == d.Proxy() && argv[1] == "serve"
}

// ProxyName is the file name of the proxy on this system.
func ProxyName() string {
	if runtime.GOOS == "windows" {
		return "sightglass.exe"
	}
	return "sightglass"
}
