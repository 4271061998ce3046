package doctor

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/joho/godotenv"

	"sightglass/configfinder"
	"sightglass/internal/debuglog"
	"sightglass/internal/process/launch"
	"sightglass/internal/redact"
)

// A setting is what a client gives a server before the entry has its say.
type setting struct {
	launch.System
	// basePath is the PATH that a repair builds on.
	basePath []string
	recorded bool // PATH and folder are those of a real launch
	// program is the file that the client chose in that launch, if its log names one.
	program string
}

// settings returns the one setting that a real launch showed. With none, it
// returns each that the client is known to use, and a server must start in all.
func (d *Doctor) settings(s *configfinder.Server) []setting {
	habits, system := s.Habits(), d.Finder.System.Desktop()
	if habits.FromTerminal {
		system = habits.Inherited(d.terminalOf(s).System)
	}
	system.Dir = d.Finder.UserHome
	if habits.StartsAtRoot {
		system.Dir = filepath.VolumeName(system.Dir) + string(filepath.Separator)
	} else if isDir(s.Project) {
		system.Dir = s.Project
	}
	if last := d.lastLaunch(s); last != nil && last.Launch.ClientPath != "" && !d.lostItsPath(s, last.Time) {
		// Recordings may have ~ for the home folder.
		restore := func(path string) string { return untilde(path, d.Finder.UserHome) }
		if dir := restore(cmp.Or(last.Launch.ClientDir, last.Launch.Dir)); isDir(dir) && s.Project == "" {
			system.Dir = dir
		}
		// The SDKs pass APPDATA on, so only a real launch shows that a client drops it.
		isAppData := func(variable string) bool { return strings.EqualFold(strings.Split(variable, "=")[0], "APPDATA") }
		if !last.Logged && !slices.ContainsFunc(last.Launch.Env, isAppData) {
			system.Env = slices.DeleteFunc(slices.Clone(system.Env), isAppData)
		}
		path := system.SplitPath(last.Launch.ClientPath)
		for i, folder := range path {
			path[i] = restore(folder)
		}
		launched := setting{System: system.WithPath(path), basePath: path, recorded: true}
		if last.Logged && len(last.Launch.Argv) > 0 {
			launched.program = restore(last.Launch.Argv[0])
		}
		return []setting{launched}
	}
	settings := []setting{{System: system, basePath: system.Path()}}
	if nvm := launch.NVMFolders(d.Finder.UserHome); habits.AddsNVM && len(nvm) > 0 {
		settings = slices.Insert(settings, 0, setting{System: system.WithPath(launch.Union(nvm, system.Path())), basePath: system.Path()})
	}
	return settings
}

// lostItsPath reports whether the entry set PATH at the time of a launch and no
// longer does, so that the launch says nothing of the client's own.
func (d *Doctor) lostItsPath(s *configfinder.Server, launched time.Time) bool {
	setsPath := func(s *configfinder.Server) bool {
		_, set := launch.System{OS: d.Finder.System.OS, Env: s.Entry().Env}.Lookup("PATH")
		return set
	}
	return !setsPath(s) && setsPath(d.Finder.Earlier(s, launched))
}

// An attempt is one entry as its client would start it in one setting, with the outcome if it was started.
type attempt struct {
	*Doctor
	subject  Subject
	server   *configfinder.Server
	entry    configfinder.Entry
	client   string // its name
	habits   launch.Habits
	setting  setting
	terminal func() launch.Terminal
	limit    time.Duration

	// given and words are what the client starts, which may be the proxy.
	given launch.System
	words []string
	// system, argv and program are what the server itself gets. Unless the entry
	// is split, each word of argv is the entry's own, expanded.
	system  launch.System
	argv    []string
	program string
	missing error // why there is no program

	redactor *redact.Redactor
	outcome  *outcome // nil if it was not started
	// quiet is set when nobody asked, so nothing may be started or searched for at length.
	quiet bool
}

// newAttempt takes the secrets that the user has typed, so that no report shows them.
func (d *Doctor) newAttempt(p Subject, s *configfinder.Server, in setting, secrets ...string) *attempt {
	client := s.File.Client
	x := &attempt{Doctor: d, subject: p, server: s, entry: s.Entry(), client: client.Name, habits: s.Habits(), setting: in, given: in.System}
	x.terminal = sync.OnceValue(func() launch.Terminal { return d.terminalOf(s) })
	x.limit = cmp.Or(d.Limit, x.entry.Limit, x.habits.StartLimit(x.terminal().System))
	if name := x.habits.ProjectVariable; name != "" {
		x.given = x.given.With(name, in.Dir)
	}
	for _, name := range x.entry.PassEnv {
		if value, set := x.terminal().Lookup(name); set && !x.habits.Drops.Has(name, value) {
			x.given = x.given.With(name, value)
		}
	}
	if x.habits.EnvFile && x.entry.EnvFile != "" {
		variables, _ := godotenv.Read(in.Abs(x.expand(x.entry.EnvFile)))
		for name, value := range variables {
			x.given = x.given.With(name, value)
		}
	}
	for _, variable := range x.entry.Env {
		name, value, _ := strings.Cut(variable, "=")
		x.given = x.habits.WithVariable(x.given, name, x.habits.ExpandValue(value, x.terminal().System, d.Finder.UserHome, s.Project))
	}
	if x.habits.HonoursCwd && x.entry.Cwd != "" {
		habits := x.habits
		habits.Expands |= habits.ExpandsRemote
		x.given.Dir = x.given.Abs(habits.Expand(x.entry.Cwd, x.terminal().System, d.Finder.UserHome, s.Project))
	}
	for _, word := range s.Words() {
		x.words = append(x.words, x.expand(word))
	}
	x.system, x.argv = x.given, x.words[len(x.words)-len(x.entry.Argv):]
	variables := slices.Concat(x.given.Env, x.terminal().Env)
	for _, secret := range secrets {
		variables = append(variables, "SECRET="+secret)
	}
	debuglog.Learn(variables)
	x.redactor = redact.ForDisplay(variables, x.argv...)
	if len(x.argv) > 0 {
		x.resolve()
	}
	return x
}

// resolve does what the client, and then the proxy, would do to find the program.
func (x *attempt) resolve() {
	o := x.entry.Options
	if o.Cwd != "" {
		x.system.Dir = x.system.Abs(x.expand(o.Cwd))
	}
	if len(o.FromShell) > 0 {
		values := map[string]string{}
		for _, name := range o.FromShell {
			if value := x.terminal().Get(name); value != "" {
				values[name] = value
			}
		}
		x.system, x.argv = x.system.Substitute(x.argv, values)
	}
	if words, err := x.system.Words(x.argv[0]); x.entry.Split && err == nil {
		x.argv = append(words, x.argv[1:]...)
	}
	if x.entry.Proxy == "" {
		x.words = x.argv
		x.program, x.missing = x.system.Find(cmp.Or(x.loggedProgram(), x.argv[0]))
		return
	}
	plan, err := x.system.Resolve(x.argv, o.Rescue(x.system), x.Finder.Terminal)
	if x.system, x.program, x.missing = plan.System, plan.Program, err; err != nil {
		x.program, _ = x.system.Find(x.argv[0]) // a file that is not executable
	}
}

// loggedProgram returns the file that the client's log shows it to start for the entry's bare command, or "".
// A client can choose another than the PATH that the server gets would give.
func (x *attempt) loggedProgram() string {
	command, logged := x.words[0], x.setting.program
	if !filepath.IsAbs(logged) || filepath.Base(command) != command || launch.Name(logged) != launch.Name(command) {
		return ""
	}
	if _, err := x.system.Find(logged); err != nil {
		return ""
	}
	return logged
}

// terminalOf is the user's terminal, with the variables that a server's client loads by itself.
func (d *Doctor) terminalOf(s *configfinder.Server) launch.Terminal {
	terminal := d.Finder.Terminal()
	terminal.System = d.Finder.ClientVariables(s, terminal.System)
	return terminal
}

func (x *attempt) expand(text string) string {
	return x.habits.Expand(text, x.terminal().System, x.Finder.UserHome, x.server.Project)
}

// withheld returns a value that the server gets and that only its client knows, or "".
func (x *attempt) withheld() string {
	asked := x.habits.Expands & (launch.Input | launch.Secrets)
	for _, text := range slices.Concat(x.entry.Argv, x.entry.Env, []string{x.entry.Cwd}) {
		if placeholder := asked.First(text); placeholder != "" {
			return placeholder
		}
	}
	for _, name := range x.entry.PassEnv {
		if x.habits.KeepsSecrets && x.given.Get(name) == "" {
			return name
		}
	}
	return ""
}

// inconclusive reports whether the lack of the withheld value can explain all the problems.
func (x *attempt) inconclusive(problems []Problem) bool {
	withheld := x.withheld()
	return withheld != "" && len(problems) > 0 && !slices.ContainsFunc(problems, func(p Problem) bool {
		return p.Cause != unknown.ID && p.Cause != missingVariable.ID && p.Cause != "key-refused" && !p.hunch && !strings.Contains(p.Message, withheld)
	})
}

// reference returns how the entry can name a variable of the terminal's, or "".
func (x *attempt) reference(name string) string {
	if !x.habits.FromTerminal {
		return ""
	}
	return (x.habits.Expands &^ launch.Secrets).Reference(name)
}

// name returns the program's name, without folder or extension.
func (x *attempt) name() string { return launch.Name(x.argv[0]) }

// profile is the environment that the proxy would get from the user's shell. It
// lacks what was only typed into the terminal that the doctor runs in.
func (x *attempt) profile() launch.System {
	ask, _ := x.versions.LoadOrStore("\x00profile", sync.OnceValue(func() launch.System {
		return launch.AskTerminal(x.Finder.System.Desktop()).System
	}))
	return ask.(func() launch.System)()
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func untilde(path, userHome string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		return userHome + path[1:]
	}
	return path
}
