package replay

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/doctor"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
	"sightglass/internal/redact"
	"sightglass/internal/relay/auth"
	"sightglass/internal/sessions/workspace"
)

// A Target is a server to play against. Making one starts nothing.
type Target struct {
	Name, Client string
	Shown        string // its command or address, without secrets
	Source       string // where that came from, such as "Cursor's config"; empty if the user gave it
	// FromFile is set if someone else may have written the command, so that it must not be started unasked.
	FromFile bool

	w      *workspace.Workspace
	flags  []string // of `sightglass run`
	argv   []string // nil for a remote server
	system launch.System
}

// Command is a local server that the user named, in the user's own environment and folder.
func Command(w *workspace.Workspace, argv []string) Target {
	shown := launch.Join(redact.New(redact.Rules{Env: w.System.Env}).Args(argv))
	return Target{Name: launch.ServerName(argv), Shown: shown, w: w, argv: argv, system: w.System}
}

// URL is a remote server that the user named.
func URL(w *workspace.Workspace, o auth.Options) Target { return remote(w, o, w.System) }

// remote passes what may be secret in variables, since any process can read a command line.
func remote(w *workspace.Workspace, o auth.Options, system launch.System) Target {
	const address = "SIGHTGLASS_REPLAY_URL"
	t := Target{Name: o.Name, Shown: redact.URL(o.URL), w: w, flags: []string{"--url-env", address}, system: system.With(address, o.URL)}
	if u, err := url.Parse(o.URL); err == nil {
		t.Name = cmp.Or(t.Name, u.Hostname())
	}
	for i, header := range o.Headers {
		name, value, _ := strings.Cut(header, ":")
		variable := "SIGHTGLASS_REPLAY_HEADER_" + strconv.Itoa(i)
		t.system, t.flags = t.system.With(variable, strings.TrimSpace(value)), append(t.flags, "--header-env", strings.TrimSpace(name)+"="+variable)
	}
	for _, header := range o.HeaderEnv {
		t.flags = append(t.flags, "--header-env", header)
	}
	t.flags = append(t.flags, "--bearer-env="+o.BearerEnv, "--ca-file="+o.CAFile, "--no-auto-auth="+strconv.FormatBool(o.NoAutoAuth))
	return t
}

// Entry is a config's server, with the environment, folder and sign-in that its client would give it now.
func Entry(w *workspace.Workspace, s *configfinder.Server) Target {
	l := w.Library()
	defer l.Close()
	_ = l.Scan() // without a real launch to go by, the client's habits tell
	d := &doctor.Doctor{Finder: w.Finder(), Launches: doctor.LastLaunches(l.List())}
	t := Target{w: w}
	if entry := s.Entry(); s.Transport != configfinder.Stdio {
		o, system := d.Connection(s)
		t = remote(w, o, system)
	} else {
		var words []string
		words, t.system = d.Launch(s)
		own := len(words) - len(entry.Argv)
		if t.argv = words[own:]; entry.Proxy != "" && own > 2 {
			t.flags = words[2 : own-1] // between "run" and "--"
		} else if len(t.argv) > 0 {
			rescue, _ := w.Terminal().Rescue(t.argv[0]) // the proxy says so if the command is nowhere
			flags := wrapped.Options{Split: entry.Split, Exec: rescue.Exec, Path: t.system.JoinPath(rescue.Path)}.Args()
			t.flags = flags[1 : len(flags)-1]
		}
	}
	t.Name, t.Client, t.Shown, t.Source, t.FromFile = s.Name, s.File.Client.ID, s.Target(), s.File.Client.Name+"'s config", s.File.Project != ""
	return t
}

// Original is the server of a recording: its entry among the files, or else the command or address that was recorded.
func Original(w *workspace.Workspace, files []*configfinder.File, h trace.Header) (Target, error) {
	if h.Origin == trace.FromSnapshot {
		h = recordingOf(w, h)
	}
	restore := func(text string) string {
		return tilde().ReplaceAllString(text, "${1}"+strings.ReplaceAll(w.UserHome, "$", "$$")+"${2}")
	}
	if s := entryOf(files, h, restore(cmp.Or(h.Launch.ClientDir, h.Launch.Dir))); s != nil {
		return Entry(w, s), nil
	}
	recorded := strings.Join(append([]string{h.URL}, h.Launch.Argv...), "")
	if recorded == "" || h.Origin == trace.FromMock {
		return Target{}, fmt.Errorf("no config has a server named %s, and the recording does not say how to start it", h.Name)
	} else if strings.Contains(recorded, redact.Marker) || strings.Contains(recorded, url.PathEscape(redact.Marker)) {
		return Target{}, fmt.Errorf("no config has a server named %s, and a secret was taken out of its recorded command or address", h.Name)
	}
	var t Target
	if h.URL != "" {
		t = remote(w, auth.Options{URL: h.URL}, w.Terminal().System)
	} else {
		argv := slices.Clone(h.Launch.Argv)
		for i := range argv {
			argv[i] = restore(argv[i])
		}
		t = Command(w, argv)
		if _, err := t.system.Find(argv[0]); err != nil {
			t.system = w.Terminal().System
		}
		if info, err := os.Stat(restore(h.Launch.Dir)); err == nil && info.IsDir() {
			t.system.Dir = restore(h.Launch.Dir)
		}
	}
	t.Name, t.Source, t.FromFile = h.Name, "the recording", true
	return t, nil
}

// recordingOf names the entry whose server last called itself what a snapshot does.
func recordingOf(w *workspace.Workspace, h trace.Header) trace.Header {
	l := w.Library()
	defer l.Close()
	if l.Scan() == nil {
		l.Count(time.Now().Add(2 * time.Second))
	}
	for s := range l.All() {
		if s.Facts.Server.Name == h.Name && s.Client != "" {
			h.Name, h.Client = s.Name, s.Client
			break
		}
	}
	return h
}

// entryOf picks the entry that a recording most likely came from, or nil.
func entryOf(files []*configfinder.File, h trace.Header, dir string) (best *configfinder.Server) {
	most := 0
	for _, file := range files {
		for _, s := range file.Servers {
			sameCommand := len(h.Launch.Argv) > 0 && slices.Equal(s.Entry().Argv, h.Launch.Argv)
			if s.Name != h.Name || s.Fault != "" || s.ReadOnly || file.Client.ID != h.Client && (h.Client != "" || !sameCommand && h.Origin != trace.FromSnapshot) {
				continue
			}
			score := 1
			for i, holds := range []bool{!s.Disabled, s.ShadowedBy == nil, s.Project == "", sameCommand, s.Project != "" && s.Project == dir} {
				if holds {
					score += 1 << i
				}
			}
			if score > most {
				best, most = s, score
			}
		}
	}
	return best
}
