package app

import (
	"errors"
	"path/filepath"
	"slices"

	"sightglass/internal/actions"
	"sightglass/internal/playback/golden"
	"sightglass/internal/playback/replay"
)

type snapshotsTab struct {
	*shared
	runs jobs[snapshotResult] // by path
}

func (ui *snapshotsTab) routes() []route {
	return []route{
		getSteady("draftSnapshot", ui.draftSnapshot),
		post("saveSnapshot", ui.saveSnapshot),
		getSteady("findSnapshots", ui.findSnapshots),
		getSteady("snapshots", ui.listSnapshots),
		getSteady("snapshotServers", ui.listSnapshotServers),
		post("chooseSnapshotEntry", ui.chooseEntry),
		post("runSnapshots", ui.runSnapshots),
		post("updateSnapshots", ui.updateSnapshots),
		get("snapshotRuns", ui.listSnapshotRuns),
		post("stopSnapshots", ui.runs.cancel),
		post("compareSnapshot", ui.compareSnapshot),
	}
}

// A snapshotSuite is a file or a folder of snapshots, and what to run them against.
type snapshotSuite struct {
	Path         string          `json:"path"`
	Against      actions.Against `json:"against"`
	BreakingOnly bool            `json:"breakingOnly,omitzero"`
}

type snapshotList struct {
	Snapshots []snapshotPlan `json:"snapshots"`
	Command   string         `json:"command"` // that verifies them
}

// A snapshotPlan is what running one snapshot would do.
type snapshotPlan struct {
	Path      string             `json:"path"`
	Name      string             `json:"name"`  // within the suite
	Fault     *failure           `json:"fault"` // why it cannot be run
	Target    actions.TargetInfo `json:"target"`
	Calls     []plannedCall      `json:"calls"`
	Risky     int                `json:"risky"`
	Variables []replay.Variable  `json:"variables"` // those that the environment lacks
	Hash      string             `json:"hash"`
}

type entryList struct {
	Entries []actions.Choice `json:"entries"`
}

func (ui *snapshotsTab) listSnapshotServers(none) (entryList, error) {
	return entryList{actions.Choices(ui.configs.current().Index().Servers)}, nil
}

func (ui *snapshotsTab) findSnapshots(at filePath) (filePath, error) {
	path := ui.typedPath(at.Path)
	_, err := golden.Find(path)
	return filePath{path}, err
}

func (ui *snapshotsTab) chooseEntry(of snapshotSuite) (none, error) {
	return none{}, ui.configs.read().RememberTarget(of.Path, of.Against.Entry)
}

func (ui *snapshotsTab) plan(suite snapshotSuite) ([]*actions.VerifyPlan, error) {
	request := actions.VerifyRequest{Paths: []string{ui.typedPath(suite.Path)}, Against: suite.Against, BreakingOnly: suite.BreakingOnly}
	return ui.configs.read().PlanVerify(request)
}

func (ui *snapshotsTab) listSnapshots(suite snapshotSuite) (list snapshotList, err error) {
	root := ui.typedPath(suite.Path)
	plans, err := ui.plan(suite)
	for _, p := range plans {
		shown := snapshotPlan{Path: p.Path, Name: filepath.Base(p.Path), Target: p.Target.TargetInfo, Hash: p.Hash}
		if within, err := filepath.Rel(root, p.Path); err == nil && within != "." {
			shown.Name = within
		}
		if p.Fault == nil {
			p.Fault = ui.listCalls(&shown)
		}
		if p.Fault != nil {
			shown.Fault = new(failureOf(p.Fault))
		}
		list.Snapshots = append(list.Snapshots, shown)
	}
	list.Command = actions.VerifyCommand(root, plans)
	return list, err
}

func (ui *snapshotsTab) listCalls(plan *snapshotPlan) error {
	script, err := replay.Load(plan.Path)
	if err != nil {
		return err
	} else if !script.IsSnapshot() {
		return actions.ErrNoSnapshot
	}
	steps := slices.DeleteFunc(slices.Clone(script.Steps), func(s *replay.Step) bool { return s.ReadOnly && !s.IsCall() })
	plan.Calls, plan.Risky = listCalls(steps), script.Changes()
	plan.Variables, _ = errors.AsType[replay.MissingError](script.Fill(golden.Lookup(ui.workspace.System)))
	return nil
}
