package configfinder

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"sightglass/internal/base/home"
	"sightglass/internal/config/document"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/debuglog"
	"sightglass/internal/process/launch"
)

// A Finder looks for configs, and edits them, on one system. New returns one that is ready.
type Finder struct {
	System   launch.System
	UserHome string
	Home     home.Dir
	// Proxy is the sightglass binary of which wrapped entries get a stable copy.
	Proxy string
	// Terminal asks the user's shell. It is called only when needed, and often, so it should cache. It may be nil.
	Terminal func() launch.Terminal
	// Projects are folders to look in, beside those that the clients list.
	Projects []string

	settings sync.Map // see readSettings
	// Adjust, unless it is nil, changes the options that wrapping gives an entry.
	Adjust func(*Server, *wrapped.Options)
}

// New returns a Finder for the running user. The proxy is the path of a sightglass
// binary, which only wrapping needs. Projects are folders to look in.
func New(proxy string, projects ...string) (*Finder, error) {
	dir, err := home.Find("")
	f := &Finder{System: launch.Here(), UserHome: home.User(), Home: dir, Proxy: proxy}
	for _, project := range projects {
		f.Projects = append(f.Projects, f.System.Abs(project))
	}
	f.Terminal = sync.OnceValue(func() launch.Terminal { return launch.AskTerminal(f.System) })
	return f, err
}

func (f *Finder) terminal() launch.Terminal {
	if f.Terminal == nil {
		return launch.AskTerminal(f.System)
	}
	return f.Terminal()
}

// Find reads every known client's configs, and also returns the paths that it
// tried. It starts no program.
func (f *Finder) Find() (files []*File, searched []string) {
	f.settings.Clear()
	seen, found := map[string]bool{}, byRealPath{}
	read := func(c *Client, l location, project string) {
		for _, path := range l.paths(f.System, f.UserHome, project) {
			searched = append(searched, path)
			// The home folder can be a project too, and one file can have two paths.
			real, err := filepath.EvalSymlinks(path)
			if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && seen[c.ID+real] {
				continue
			}
			seen[c.ID+real] = true
			if file := readFile(c, path, project); (file.used || !l.ifUsed) && f.join(found, cmp.Or(real, path), file) {
				files = append(files, file)
				// The error may quote the file, so it stays out of the log.
				debuglog.Note("config found", "client", c.ID, "file", path, "entries", len(file.Servers), "readable", file.Err == nil)
			}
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
	registers := f.readRegisters()
	projects := slices.Clone(f.Projects)
	for _, file := range slices.Concat(files, registers) {
		projects = append(projects, file.projects...)
	}
	slices.Sort(projects)
	for _, project := range slices.Compact(projects) {
		if info, err := os.Stat(project); err == nil && info.IsDir() && filepath.IsAbs(project) {
			each(true, func(c *Client, l location) { read(c, l, project) })
		}
	}
	for _, file := range files {
		f.addBorrowers(file)
		for _, s := range file.Servers {
			s.Disabled = s.Disabled || file.hiddenBy() != "" || file.Client.rejects != nil && file.Client.rejects(f, s)
		}
	}
	for _, c := range clients {
		for _, x := range f.extensionsOf(c) {
			searched = append(searched, x.path)
			if file := (&File{Client: c, Path: x.path, extension: x}).Reread(); len(file.Servers) > 0 || file.Err != nil {
				files = append(files, file)
			}
		}
	}
	slices.SortStableFunc(files, func(a, b *File) int { return slices.Index(clients, a.Client) - slices.Index(clients, b.Client) })
	relate(slices.Concat(files, registers), f.Projects)
	return files, searched
}

// InProject reads the configs that clients look for in one folder.
func (f *Finder) InProject(folder string) (files []*File) {
	found := byRealPath{}
	for _, c := range clients {
		for _, file := range f.inProject(c, folder) {
			if f.join(found, file.Path, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

func (f *Finder) inProject(c *Client, folder string) (files []*File) {
	for _, l := range c.files {
		if l.base != inProject {
			continue
		}
		for _, path := range l.paths(f.System, f.UserHome, folder) {
			if _, err := os.Stat(path); err == nil {
				files = append(files, readFile(c, path, folder))
			}
		}
	}
	return files
}

// readRegisters returns each register as a File that has no servers. One that
// cannot be read is the client's own affair, and is left out.
func (f *Finder) readRegisters() []*File {
	var files []*File
	for _, c := range clients {
		for _, r := range c.registers {
			for _, path := range r.paths(f.System, f.UserHome, "") {
				text, _ := readConfig(path)
				if doc, err := document.JSON(text); err == nil {
					file := &File{Client: c, Path: path}
					file.projects, file.off = r.read(doc.Root())
					files = append(files, file)
				}
			}
		}
	}
	return files
}

// Open reads the config at path. With a nil client it guesses one from the path,
// and failing that from how the file keeps its servers.
func (f *Finder) Open(path string, client *Client) *File {
	path = f.System.Abs(path)
	if file := f.openExtension(path); file != nil {
		return file
	}
	if client == nil {
		client = f.ownerOf(path)
	}
	if client != nil {
		return readFile(client, path, f.projectOf(client, path))
	}
	file := readFile(&custom, path, "")
	for _, c := range clients {
		if len(file.Servers) == 0 && c.syntax == file.syntax() && (c.shape.under != "" || c.shape.listed) {
			if other := c.parse(path, "", file.text); slices.ContainsFunc(other.Servers, func(s *Server) bool { return s.Fault == "" }) {
				return other
			}
		}
	}
	return file
}

// ownerOf returns the client whose config a path looks like, or nil.
func (f *Finder) ownerOf(path string) *Client {
	for _, c := range clients {
		if f.isUserFile(c, path) || slices.ContainsFunc(c.files, func(l location) bool {
			_, matches := l.baseOf(path)
			return matches && l.base != inVariable
		}) {
			return c
		}
	}
	if filepath.Base(path) == claudeDesktopFile {
		return &claudeDesktop
	}
	return nil
}

func (f *Finder) isUserFile(c *Client, path string) bool {
	return slices.ContainsFunc(c.files, func(l location) bool {
		return l.base != inProject && slices.Contains(l.paths(f.System, f.UserHome, ""), path)
	})
}

// projectOf returns the folder of which path is a client's project file, or "".
func (f *Finder) projectOf(c *Client, path string) string {
	for _, l := range c.files {
		if dir, matches := l.baseOf(path); matches && l.base == inProject && !f.isUserFile(c, path) {
			return dir
		}
	}
	return ""
}
