package actions

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/replay"
	"sightglass/internal/process/launch"
	"sightglass/internal/redact"
	"sightglass/internal/relay/auth"
)

// Against says what to play a recording against. Left empty, it means the recording's own entry.
type Against struct {
	Entry    string `json:"entry"`    // an entry's id or name
	Recorded bool   `json:"recorded"` // the command or address in the recording
	Command  string `json:"command"`  // a command or an address, as it was typed

	Argv   []string     `json:"-"`
	Remote auth.Options `json:"-"`
}

// TargetInfo is what the user is shown of a server before it is started.
type TargetInfo struct {
	Name   string `json:"name"`
	Shown  string `json:"shown"`  // its command or address, without secrets
	Source string `json:"source"` // where that came from; empty if the user gave it
	// FromFile is set if someone else may have written the command, so that it must not be started unasked.
	FromFile bool `json:"fromFile"`
}

// A Target is a server to play against. Making one starts nothing.
type Target struct {
	TargetInfo
	Server replay.Target
	entry  *configfinder.Server // nil if it is not a config's
}

func newTarget(t replay.Target, source string, fromFile bool) Target {
	return Target{TargetInfo: TargetInfo{t.Name, t.Shown, source, fromFile}, Server: t}
}

func (a Against) given() bool { return a.Command != "" || len(a.Argv) > 0 || a.Remote.URL != "" }

// GivenTarget is the server whose command or address the user gave.
func (c Caller) GivenTarget(a Against) (_ Target, err error) {
	system, command := c.System, strings.TrimSpace(a.Command)
	if c.Here == "" { // a command that is typed in a window is meant for a terminal
		system = c.Terminal().System
	}
	switch {
	case len(a.Argv) > 0 && command+a.Remote.URL != "" || command != "" && a.Remote.URL != "":
		return Target{}, errors.New("give only one of a command after --, --server and --url")
	case isAddress(command):
		a.Remote.URL = command
	case command != "":
		if a.Argv, err = system.Words(command); err != nil {
			return Target{}, fmt.Errorf("cannot read the command %s: %w", command, err)
		}
	}
	if a.Remote.URL != "" {
		return newTarget(c.remote(a.Remote, system), "", false), nil
	} else if len(a.Argv) == 0 {
		return Target{}, errors.New("give the server's command after --, as in `-- python my_server.py`, or its address with --url")
	}
	return newTarget(c.local(a.Argv, system), "", false), nil
}

func isAddress(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

func (c Caller) local(argv []string, system launch.System) replay.Target {
	shown := launch.Join(redact.ForDisplay(system.Env).Args(argv))
	return replay.Target{Name: launch.ServerName(argv), Shown: shown, Workspace: c.Workspace, Argv: argv, System: system}
}

// remote passes what may be secret in variables, since any process can read a command line.
func (c Caller) remote(o auth.Options, system launch.System) replay.Target {
	const address = "SIGHTGLASS_REPLAY_URL"
	t := replay.Target{Name: o.Name, Shown: redact.URL(o.URL), Workspace: c.Workspace, System: system.With(address, o.URL)}
	if u, err := url.Parse(o.URL); err == nil {
		t.Name = cmp.Or(t.Name, u.Hostname())
	}
	for i, header := range o.Headers {
		name, value, _ := strings.Cut(header, ":")
		variable := "SIGHTGLASS_REPLAY_HEADER_" + strconv.Itoa(i)
		t.System, t.Flags = t.System.With(variable, strings.TrimSpace(value)), append(t.Flags, "--header-env", strings.TrimSpace(name)+"="+variable)
	}
	for _, header := range o.HeaderEnv {
		t.Flags = append(t.Flags, "--header-env", header)
	}
	t.Flags = append(t.Flags, "--url-env", address, "--bearer-env="+o.BearerEnv, "--ca-file="+o.CAFile, "--no-auto-auth="+strconv.FormatBool(o.NoAutoAuth))
	return t
}

// entryTarget is a config's server, with the environment, folder and sign-in that its client would give it now.
func (c *Configs) entryTarget(s *configfinder.Server) (Target, error) {
	if s.Fault != "" {
		return Target{}, fmt.Errorf("cannot start %s: %s", Label(s), s.Fault)
	}
	d, entry := c.Doctor(c.caller.sessions()), s.Entry()
	t := replay.Target{Workspace: c.caller.Workspace}
	if s.Transport != configfinder.Stdio {
		t = c.caller.remote(d.Connection(s))
	} else {
		var words []string
		words, t.System = d.Launch(s)
		own := len(words) - len(entry.Argv)
		if t.Argv = words[own:]; !s.Wrapped {
			rescue, _ := c.Terminal().Rescue(t.Argv[0]) // the proxy says so if the command is nowhere
			words = append([]string{"sightglass"}, wrapped.Options{Split: entry.Split, Exec: rescue.Exec, Path: t.System.JoinPath(rescue.Path)}.Args()...)
			own = len(words)
		}
		t.Flags = words[2 : own-1] // between "run" and "--"
	}
	t.Name, t.Client, t.Entry, t.Shown = s.Name, s.File.Client.ID, s.ID(), s.Target()
	if s.Transport != configfinder.Stdio && s.File.Project != "" {
		t.Shown = address(c.Finder, s)
	}
	target := newTarget(t, Label(s), s.File.Project != "")
	if s.MockedBy() != "" {
		target.Source += "; this is the real server, not its mock"
	}
	target.entry = s
	return target, nil
}

// recordedTarget is the command or address in a recording.
func (c Caller) recordedTarget(h trace.Header) (Target, error) {
	var t replay.Target
	switch recorded := h.URL + strings.Join(h.Launch.Argv, ""); {
	case recorded == "" || h.Origin == trace.FromMock:
		return Target{}, errors.New("the recording does not say how to start it")
	case strings.Contains(recorded, redact.Marker) || strings.Contains(recorded, url.PathEscape(redact.Marker)):
		return Target{}, errors.New("a secret was taken out of its recorded command or address")
	case h.URL != "":
		t = c.remote(auth.Options{URL: h.URL}, c.Terminal().System)
	default:
		var argv []string
		for _, word := range h.Launch.Argv {
			argv = append(argv, replay.WithHome(word, c.UserHome))
		}
		t = c.local(argv, c.System)
		if _, err := t.System.Find(argv[0]); err != nil {
			t.System = c.Terminal().System
		}
		folder := replay.WithHome(h.Launch.Dir, c.UserHome)
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			t.System.Dir = folder
		}
	}
	t.Name = h.Name
	return newTarget(t, "the recording", true), nil
}

// targetOf finds what to play the recording at path against. It uses the recorded command
// unasked only where no entry may be meant.
func (c *Configs) targetOf(path string, h trace.Header, a Against) (Target, error) {
	if a.Recorded {
		return c.caller.recordedTarget(h)
	}
	isSnapshot, summary := h.Origin == trace.FromSnapshot, c.caller.Summarise(path, h)
	if s := c.rememberedEntry(path, h.Name); isSnapshot && s != nil && a.Entry == "" && c.caller.selects(s.File) {
		return c.entryTarget(s)
	}
	s, err := c.EntryOf(&summary, a.Entry)
	unsure, isDoubt := errors.AsType[*Doubt](err)
	switch {
	case err == nil:
		return c.entryTarget(s)
	case !isDoubt || a.Entry != "":
		return Target{}, err
	case isSnapshot: // it holds what the server calls itself, which need not be its entry's name
		if len(unsure.Choices) == 0 || c.caller.Selection == (Selection{}) {
			unsure.Choices = Choices(where(c.Index().Servers, func(s *configfinder.Server) bool { return c.caller.selects(s.File) }))
		}
		return Target{}, unsure
	}
	recorded, err := c.caller.recordedTarget(h)
	if unsure.Recorded = recorded.Shown; len(unsure.Choices) > 0 {
		return Target{}, unsure
	} else if c.Index().Which(&summary).Config != "" { // the entry is gone, and its variables with it
		unsure.Choices = Choices(c.Servers)
		return Target{}, unsure
	} else if err != nil {
		unsure.Text, unsure.Choices = fmt.Sprintf("no config has a server named %s, and %v", h.Name, err), Choices(c.Servers)
		return Target{}, unsure
	}
	return recorded, nil
}
