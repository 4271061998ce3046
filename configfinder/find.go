package configfinder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"sightglass/internal/home"
	"sightglass/internal/jsonedit"
	"sightglass/internal/launch"
	"sightglass/internal/trace"
)

// maxConfigSize is far above the tens of megabytes that ~/.claude.json can reach.
const maxConfigSize = 256 << 20

// A Finder looks for configs, and edits them, on one system.
type Finder struct {
	System   launch.System
	UserHome string
	Home     home.Dir
	// Proxy is the sightglass binary of which wrapped entries get a stable copy.
	Proxy string
	// Terminal asks the user's shell. It is called only when needed, and often, so it should cache.
	Terminal func() launch.Terminal
	// Projects are folders to look in, beside those that the clients list.
	Projects []string
}

// A File is one config.
type File struct {
	Client  *Client
	Path    string
	Project string // the folder that a project's file belongs to; else empty
	Servers []*Server
	// Err says why the file could not be read. For bad syntax it names the line.
	Err error

	text     []byte
	missing  bool     // the file is not on disk yet
	repairs  []string // how text differs from the file on disk, apart from its entries
	projects []string // the folders that the file lists
	// switchedOff names, for each of those, the servers in the project's own file that the user has disabled.
	switchedOff map[string][]string
}

// Find reads every known client's configs, and also returns the paths that it
// tried. It starts no program.
func (f *Finder) Find() (files []*File, searched []string) {
	seen := map[string]bool{}
	read := func(c *Client, l location, project string) {
		for _, path := range l.paths(f.System, f.UserHome, project) {
			searched = append(searched, path)
			// The home folder can be a project too, and one file can have two paths.
			real, err := filepath.EvalSymlinks(path)
			if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && seen[c.ID+real] {
				continue
			}
			seen[c.ID+real] = true
			files = append(files, readFile(c, path, project))
		}
	}
	each := func(inProjects bool, visit func(*Client, location)) {
		for _, c := range clients {
			for _, l := range c.files {
				if (l.base == inProject) == inProjects {
					visit(c, l)
				}
			}
		}
	}
	each(false, func(c *Client, l location) { read(c, l, "") })
	projects := slices.Clone(f.Projects)
	for _, file := range files {
		projects = append(projects, file.projects...)
	}
	slices.Sort(projects)
	for _, project := range slices.Compact(projects) {
		if info, err := os.Stat(project); err == nil && info.IsDir() && filepath.IsAbs(project) {
			each(true, func(c *Client, l location) { read(c, l, project) })
		}
	}
	markSwitchedOff(files)
	slices.SortStableFunc(files, func(a, b *File) int { return slices.Index(clients, a.Client) - slices.Index(clients, b.Client) })
	return files, searched
}

// markSwitchedOff applies what a user's file says of the servers in projects' files.
func markSwitchedOff(files []*File) {
	for _, user := range files {
		for _, file := range files {
			if names := user.switchedOff[file.Project]; file.Client == user.Client && file.Project != "" {
				for _, s := range file.Servers {
					s.Disabled = s.Disabled || slices.Contains(names, s.Name)
				}
			}
		}
	}
}

// Open reads the config at path. With a nil client it guesses one from the path.
func (f *Finder) Open(path string, client *Client) *File {
	path = f.System.Abs(path)
	if client == nil {
		client = ownerOf(path)
	}
	project := ""
	for _, l := range client.files {
		if dir, ok := cutPath(path, l.path); ok && l.base == inProject && (dir != f.UserHome || !client.hasUserFile(l.path)) {
			project = dir
		}
	}
	return readFile(client, path, project)
}

func (c *Client) hasUserFile(path string) bool {
	return slices.ContainsFunc(c.files, func(l location) bool { return l.base == inHome && l.path == path })
}

// cutPath returns the folder in which path is the relative path tail.
func cutPath(path, tail string) (string, bool) {
	dir := filepath.Clean(path[:max(len(path)-len(tail), 0)])
	return dir, filepath.Join(dir, filepath.FromSlash(tail)) == path
}

func readFile(c *Client, path, project string) *File {
	file := &File{Client: c, Path: path, Project: project}
	text, err := readConfig(path)
	if err != nil {
		file.Err = errors.New(trace.Cause(err))
		return file
	}
	file.parse(text)
	return file
}

func readConfig(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxConfigSize:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxConfigSize>>20)
	}
	return os.ReadFile(path)
}

const serversKey = "mcpServers"

func (file *File) parse(text []byte) {
	file.text, file.Servers, file.projects, file.switchedOff = text, nil, nil, map[string][]string{}
	root, err := jsonedit.Parse(text)
	if file.Err = err; err != nil || !root.Exists() {
		return
	}
	if !root.IsObject() {
		file.Err = root.Fault("the file must hold an object, in { and }")
		return
	}
	scope := ScopeUser
	if file.Project != "" {
		scope = ScopeProject
	}
	if file.Err = file.addServers(root, scope, file.Project); file.Client.perProject == "" || scope == ScopeProject {
		return
	}
	for _, project := range root.Get(file.Client.perProject).Members() {
		folder := filepath.FromSlash(project.Name.String())
		file.projects = append(file.projects, folder)
		file.switchedOff[folder] = append(project.Value.Get("disabledMcpjsonServers").Strings(), project.Value.Get("disabledMcpServers").Strings()...)
		if err := file.addServers(project.Value, ScopeLocal, project.Name.String()); file.Err == nil {
			file.Err = err
		}
	}
}

// meantForServers reports whether a member is mcpServers misspelt, or VS Code's name for it.
func (file *File) meantForServers(m jsonedit.Member) bool {
	isEntry := func(m jsonedit.Member) bool { return m.Value.Get("command").Exists() || m.Value.Get("url").Exists() }
	name := m.Name.String()
	return looksLike(name, serversKey) || name == "servers" && file.Client != &custom && slices.ContainsFunc(m.Value.Members(), isEntry)
}

func (file *File) addServers(parent jsonedit.Node, scope Scope, project string) error {
	servers := parent.Get(serversKey)
	if servers.Exists() && !servers.IsObject() && !servers.IsNull() && (!servers.IsArray() || len(servers.Elements()) > 0) {
		return servers.Fault(serversKey + " must be an object that has each server under its name")
	}
	for _, m := range parent.Members() {
		if name := m.Name.String(); !servers.Exists() && file.meantForServers(m) {
			return m.Name.Fault(fmt.Sprintf("%s reads only the spelling %q, not %q", file.Client.Name, serversKey, name))
		}
	}
	switchedOff := parent.Get("disabledMcpServers").Strings()
	for _, m := range servers.Members() {
		s := readServer(file, m.Name.String(), m.Value)
		s.Scope, s.Project = scope, project
		s.Disabled = s.Disabled || slices.Contains(switchedOff, s.Name)
		file.Servers = append(file.Servers, s)
	}
	return nil
}
