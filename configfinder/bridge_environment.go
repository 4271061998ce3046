package configfinder

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/process/launch"
)

// A client's own HTTP goes by the client's variables. A bridge gets only those that the client gives to a server.

var (
	proxyVariables = []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy"}
	// NetworkVariables say how to reach a remote server, and whom to trust.
	NetworkVariables = append([]string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE"}, proxyVariables...)
)

// carrier starts the name under which a bridged entry holds a network variable, so that the client's own value can win.
const carrier = "SIGHTGLASS_"

// toCarry returns the network variables that a bridge would lack, with what to write for each.
// A value that holds a password is left behind unless the client can fill it in.
func (f *Finder) toCarry(s *Server) (carried [][2]string) {
	habits := s.Habits()
	if habits.PassesNamed {
		for _, name := range proxyVariables {
			carried = append(carried, [2]string{name})
		}
		return carried
	}
	terminal := f.ClientVariables(s, f.terminal().System)
	given := terminal.Desktop()
	if habits.FromTerminal {
		given = habits.Inherited(terminal)
	}
	for _, name := range NetworkVariables {
		value, reference := terminal.Get(name), ((habits.Expands | habits.ExpandsValues) &^ launch.Secrets).Reference(name)
		if value != "" && given.Get(name) == "" && (reference != "" || !holdsCredential(value)) && slices.Contains(terminal.Names(), name) {
			carried = append(carried, [2]string{name, cmp.Or(reference, value)})
		}
	}
	return carried
}

// carried returns those that a bridged entry has.
func (s *Server) carried() (carried [][2]string) {
	for _, name := range s.passEnv() {
		if s.Habits().PassesNamed && slices.Contains(proxyVariables, name) {
			carried = append(carried, [2]string{name})
		}
	}
	for _, name := range NetworkVariables {
		if value, set := s.variable(carrier + name); set {
			carried = append(carried, [2]string{name, value})
		}
	}
	return carried
}

// Network returns an environment in which the network variables mean to Sightglass what they mean to a client's own HTTP.
func (c *Client) Network(given launch.System) launch.System {
	for _, name := range NetworkVariables {
		// A placeholder that the client has left as text is no value.
		if value := given.Get(carrier + name); value != "" && given.Get(name) == "" && !(launch.Plain | launch.EnvPrefix | launch.Braced).In(value) {
			given = given.With(name, value)
		}
	}
	read := given
	for name, sources := range c.Habits.Reads {
		for _, source := range slices.Backward(strings.Fields(sources)) {
			if value := given.Get(source); value != "" {
				read = read.With(name, value)
			}
		}
	}
	return read
}

// ClientVariables returns the environment of an entry's client, once that has added what it loads from files.
// A project's files count only for an entry that is itself from there, and so is never started unasked.
func (f *Finder) ClientVariables(s *Server, startedWith launch.System) launch.System {
	if load := s.File.Client.variables; load != nil {
		return load(f, s.File.Project, startedWith)
	}
	return startedWith
}

// Withhold returns the environment of a bridge that was started with args, less the credentials that
// its client would have kept out of the URL and headers. The client cannot tell that the given variables
// are those, and has filled them in, so they are made again from the entry.
func (f *Finder) Withhold(c *Client, args, variables []string) launch.System {
	given, habits := f.System, c.Habits.Remote()
	if habits.Withholds == nil || len(variables) == 0 {
		return given
	}
	s := f.bridgeStartedWith(c, args)
	for _, variable := range variables {
		value := given.Get(variable)
		if written, has := s.variable(variable); has && len(habits.Withheld(written, f.System)) > 0 {
			value = habits.Expand(written, f.System, f.UserHome, s.Project)
		} else if !has { // with no entry to go by, a credential is known by its value
			for _, name := range f.System.Names() {
				if secret := f.System.Get(name); len(secret) >= shortestCredential && habits.Withholds.Has(name, secret) {
					value = strings.ReplaceAll(value, secret, "")
				}
			}
		}
		given = given.With(variable, value)
	}
	return given
}

// shortestCredential keeps a withheld setting, such as a plan's name, from being cut out of other text.
const shortestCredential = 8

// bridgeStartedWith returns the entry with the arguments, or else an empty one. Of several it takes the
// one that wins in this folder. A client may also start another folder's, as in a worktree of its project.
func (f *Finder) bridgeStartedWith(c *Client, args []string) *Server {
	files, _ := f.UserFiles(c)
	folders := []string{""}
	for folder := f.System.Abs("."); !slices.Contains(folders, folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
		files = append(files, f.inProject(c, folder)...)
	}
	found, best := &Server{}, -1
	for _, file := range files {
		for _, s := range file.Servers {
			rank := 0
			if slices.ContainsFunc(folders, func(folder string) bool { return sameFolder(folder, s.Project) }) {
				rank = 1 + s.Scope.rank()
			}
			if slices.Equal(s.flags, args) && rank > best {
				found, best = s, rank
			}
		}
	}
	return found
}

// Sends names each variable and file whose value a connection to a remote server would send.
func (f *Finder) Sends(s *Server) (sources []string) {
	d, habits := s.Definition(), s.Habits().Remote()
	sources = habits.Sources(d.URL, f.System)
	for _, header := range d.Headers {
		sources = append(sources, habits.Sources(header[1], f.System)...)
	}
	for _, header := range s.PassedHeaders() {
		sources = append(sources, header[strings.IndexByte(header, '=')+1:])
	}
	return slices.DeleteFunc(launch.Union(nil, append(sources, d.BearerVariable)), func(name string) bool { return name == "" })
}
