package app

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/analysis/project"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/golden"
	"sightglass/internal/playback/replay"
	"sightglass/internal/process/launch"
	"sightglass/internal/relay/auth"
	"sightglass/internal/sessions/workspace"
)

var snapshotRoutes = []route{
	post("draftSnapshot", (*App).draftSnapshot),
	post("saveSnapshot", (*App).saveSnapshot),
	post("findSnapshots", (*App).findSnapshots),
	post("snapshots", (*App).listSnapshots),
	post("snapshotServers", (*App).listSnapshotServers),
	post("runSnapshots", (*App).runSnapshots),
	post("snapshotRuns", (*App).listSnapshotRuns),
	post("stopSnapshots", (*App).stopSnapshots),
	post("compareSnapshot", (*App).compareSnapshot),
}

// A snapshotSuite is a file or a folder of snapshots, and what to run them against.
type snapshotSuite struct {
	Path string `json:"path"`
	// Server is an entry's key, or "typed" for Command, which is a command or an address.
	// If it is empty, each snapshot runs against the server that it names.
	Server  string `json:"server"`
	Command string `json:"command"`
}

type snapshotList struct {
	Snapshots []snapshotPlan `json:"snapshots"`
	Command   string         `json:"command"` // that verifies them
}

// A snapshotPlan is what running one snapshot would do.
type snapshotPlan struct {
	Path      string            `json:"path"`
	Name      string            `json:"name"`  // within the suite
	Fault     string            `json:"fault"` // why it cannot be run
	Target    replayTarget      `json:"target"`
	Calls     []plannedCall     `json:"calls"`
	Risky     int               `json:"risky"`
	Variables []replay.Variable `json:"variables"` // those that the environment lacks
	// Seal differs if the file or the target does, so that only what the user saw is run.
	Seal string `json:"seal"`

	target replay.Target
}

type serverChoices struct {
	Servers []serverChoice `json:"servers"`
}

type serverChoice struct {
	Key   string `json:"key"`
	Label string `json:"label"`
}

func (a *App) listSnapshotServers(none) (list serverChoices, err error) {
	for _, s := range a.configs.servers() {
		label := s.Name + " · " + s.File.Client.Name
		if s.Project != "" {
			label += " · " + filepath.Base(s.Project)
		}
		if s.Fault == "" && !s.ReadOnly {
			list.Servers = append(list.Servers, serverChoice{s.Key(), label})
		}
	}
	return list, nil
}

func (a *App) findSnapshots(at filePath) (filePath, error) {
	path := a.typedPath(at.Path)
	_, err := golden.Find(path)
	return filePath{path}, err
}

func (a *App) listSnapshots(suite snapshotSuite) (list snapshotList, err error) {
	root := a.typedPath(suite.Path)
	paths, err := golden.Find(root)
	if err != nil {
		return list, err
	}
	a.readConfigs()
	targets := map[string]replay.Target{} // by the name in the snapshot
	for _, path := range paths {
		plan := snapshotPlan{Path: path, Name: filepath.Base(path)}
		if within, err := filepath.Rel(root, path); err == nil && within != "." {
			plan.Name = within
		}
		if err := a.planSnapshot(&plan, suite, targets); err != nil {
			plan.Fault = err.Error()
		}
		list.Snapshots = append(list.Snapshots, plan)
	}
	list.Command = a.verifyCommand(root, list.Snapshots)
	return list, nil
}

func (a *App) planSnapshot(plan *snapshotPlan, suite snapshotSuite, targets map[string]replay.Target) error {
	if info, err := os.Stat(plan.Path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a file")
	}
	script, err := replay.Load(plan.Path)
	if err != nil {
		return err
	} else if !script.IsSnapshot() {
		return errors.New("it is a session: open it, and save it as a snapshot from its menu")
	}
	steps := slices.DeleteFunc(slices.Clone(script.Steps), func(s *replay.Step) bool { return s.ReadOnly && !s.IsCall() })
	plan.Calls, plan.Risky = listCalls(steps), script.Changes()
	plan.Variables, _ = errors.AsType[replay.MissingError](script.Fill(golden.Lookup(a.workspace.System)))
	t, known := targets[script.Header.Name]
	if !known {
		if t, err = a.snapshotTarget(suite, script.Header); err != nil {
			return err
		}
		targets[script.Header.Name] = t
	}
	plan.target, plan.Target = t, replayTarget{t.Name, t.Shown, t.Source, t.FromFile}
	plan.Seal = plan.seal()
	return nil
}

func (p *snapshotPlan) seal() string {
	text, _ := os.ReadFile(p.Path) // one that cannot be read fails when it is run
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(text, "%q%v", p.Path, p.Target)))
}

func (a *App) snapshotTarget(suite snapshotSuite, h trace.Header) (replay.Target, error) {
	switch command := strings.TrimSpace(suite.Command); {
	case isAddress(command):
		return replay.URL(a.workspace, auth.Options{URL: command}), nil
	case command != "":
		own := a.workspace // with a terminal's environment, since that is what the command was typed for
		w := &workspace.Workspace{Home: own.Home, Sessions: own.Sessions, UserHome: own.UserHome, Proxy: own.Proxy, System: own.Terminal().System}
		argv, err := w.System.Words(command)
		if err != nil || len(argv) == 0 {
			return replay.Target{}, fmt.Errorf("cannot read the command %s: check its quotes", command)
		}
		return replay.Command(w, argv), nil
	case suite.Server == "typed":
		return replay.Target{}, errors.New("type the command or the URL to run it against, and press Enter")
	case suite.Server != "":
		for _, s := range a.configs.servers() {
			if s.Key() == suite.Server {
				return replay.Entry(a.workspace, s), nil
			}
		}
		return replay.Target{}, errors.New("the chosen server is no longer in its config: choose another")
	}
	t, err := replay.Original(a.workspace, a.configs.current().files, h)
	if err != nil {
		err = fmt.Errorf("no config has a server named %s: choose what to run it against", h.Name)
	}
	return t, err
}

func isAddress(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// verifyCommand has a line for each server.
func (a *App) verifyCommand(root string, plans []snapshotPlan) string {
	var order, lines []string
	paths := map[string][]string{}
	for _, p := range plans {
		if shown := p.Target.Shown; p.Fault == "" {
			if paths[shown] = append(paths[shown], p.Path); len(paths[shown]) == 1 {
				order = append(order, shown)
			}
		}
	}
	for _, shown := range order {
		if len(paths[shown]) == len(plans) {
			paths[shown] = []string{root}
		}
		server := []string{"--server", shown}
		if isAddress(shown) {
			server[0] = "--url"
		} else if argv, err := a.workspace.System.Words(shown); err == nil {
			server = append([]string{"--"}, argv...)
		}
		lines = append(lines, a.workspace.System.ForShell(slices.Concat([]string{"sightglass", "verify"}, paths[shown], server)))
	}
	return strings.Join(lines, "\n")
}

// snapshotOptions are those of the project that a snapshot is in.
func snapshotOptions(path string, system launch.System) (o golden.Options, err error) {
	file, err := project.Find(filepath.Dir(path))
	if err != nil {
		return o, err
	}
	if o.Mode, err = diff.ParseMode(cmp.Or(file.Diff.Mode, string(diff.Semantic))); err != nil {
		return o, err
	}
	o.System = system
	o.Rules, err = golden.RulesOf(file, system)
	return o, err
}
