package launch

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sightglass/internal/base/lazy"
)

// An Installer is something that puts programs where only a shell's profile finds them.
type Installer struct {
	Name string
	// RemovesOld is set if an upgrade deletes the folder of the version before.
	RemovesOld bool

	marks    []string // parts of a path that show it to be this installer's
	variable string   // names the folder that replaces each root
	roots    []string // from the home folder, unless absolute
	folders  []string // patterns under a root; those that outlast upgrades come first
}

var installers = []Installer{
	{Name: "nvm", marks: []string{"/.nvm/", "/nvm/"}, variable: "NVM_DIR", roots: []string{".nvm", ".config/nvm"}, folders: []string{"current/bin", "versions/node/*/bin"}},
	{
		Name: "fnm", marks: []string{"/fnm/", "/.fnm/", "/fnm_multishells/"}, variable: "FNM_DIR",
		roots:   []string{".local/share/fnm", ".fnm", "Library/Application Support/fnm", "AppData/Roaming/fnm"},
		folders: []string{"aliases/default/bin", "aliases/default", "node-versions/*/installation/bin", "node-versions/*/installation"},
	},
	{Name: "Volta", marks: []string{"/.volta/", "/Volta/"}, variable: "VOLTA_HOME", roots: []string{".volta", "AppData/Local/Volta"}, folders: []string{"bin"}},
	{
		Name: "mise", RemovesOld: true, marks: []string{"/mise/"}, variable: "MISE_DATA_DIR",
		roots: []string{".local/share/mise", "AppData/Local/mise"}, folders: []string{"shims", "installs/*/latest/bin", "installs/*/*/bin"},
	},
	{Name: "asdf", marks: []string{"/.asdf/"}, variable: "ASDF_DATA_DIR", roots: []string{".asdf"}, folders: []string{"shims", "installs/*/*/bin"}},
	{Name: "pyenv", marks: []string{"/.pyenv/"}, variable: "PYENV_ROOT", roots: []string{".pyenv"}, folders: []string{"shims", "versions/*/bin"}},
	{
		Name: "Homebrew", RemovesOld: true, marks: []string{"/Cellar/", "/homebrew/", "/.linuxbrew/"}, variable: "HOMEBREW_PREFIX",
		roots: []string{"/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew", ".linuxbrew", "homebrew"}, folders: []string{"bin", "opt/*/bin"},
	},
	{roots: []string{"."}, folders: []string{
		".local/bin", "bin", ".cargo/bin", "go/bin", ".bun/bin", ".deno/bin", ".npm-global/bin", ".local/share/pnpm", "Library/pnpm",
		"Library/Python/*/bin", ".docker/bin", ".orbstack/bin", ".dotnet/tools", ".nix-profile/bin", "AppData/Roaming/npm", "scoop/shims",
	}},
	{roots: []string{"/snap", "/usr/local/go", "/Applications/Docker.app/Contents/Resources"}, folders: []string{"bin"}},
}

// InstallerOf returns the zero Installer for a path that is none's.
func InstallerOf(path string) Installer {
	for _, installer := range installers {
		if slices.ContainsFunc(installer.marks, func(mark string) bool { return strings.Contains(filepath.ToSlash(path)+"/", mark) }) {
			return installer
		}
	}
	return Installer{}
}

// Locate returns every program of that name: the terminal's first, then those
// in the folders that installers use.
func (t Terminal) Locate(name string) []string {
	var found []string
	for _, folder := range Union(t.Path(), t.installed()) {
		if program, err := t.Find(filepath.Join(folder, name)); err == nil {
			found = append(found, program)
		}
	}
	return found
}

func (t Terminal) installed() []string {
	userHome := cmp.Or(t.Get("HOME"), t.Get("USERPROFILE"))
	var folders []string
	for _, installer := range installers {
		for _, root := range append([]string{t.Get(installer.variable)}, installer.roots...) {
			if root == "" {
				continue
			}
			if !filepath.IsAbs(root) && !strings.HasPrefix(root, "/") {
				root = filepath.Join(userHome, root)
			}
			if alias, err := os.ReadFile(filepath.Join(root, "alias", "default")); err == nil { // nvm's
				version := "versions/node/v" + strings.TrimPrefix(strings.TrimSpace(string(alias)), "v")
				folders = Union(Union(folders, newestFirst(root, version+"/bin")), newestFirst(root, version+".*/bin"))
			}
			for _, pattern := range installer.folders {
				folders = Union(folders, newestFirst(root, pattern))
			}
		}
	}
	return folders
}

var (
	numbers   = lazy.Regexp(`\d+`)
	versioned = lazy.Regexp(`(^v?|[-_]v?)\d+\.\d+|^v\d+$`)
)

// newestFirst matches a pattern under root, whose own name is no pattern.
func newestFirst(root, pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(root), pattern)
	slices.SortStableFunc(matches, func(a, b string) int { return CompareVersions(b, a) })
	for i, match := range matches {
		matches[i] = filepath.Join(root, match)
	}
	return matches
}

// CompareVersions orders two texts by the numbers in them.
func CompareVersions(a, b string) int {
	return slices.CompareFunc(numbers.Get().FindAllString(a, -1), numbers.Get().FindAllString(b, -1), func(x, y string) int {
		m, _ := strconv.Atoi(x)
		n, _ := strconv.Atoi(y)
		return m - n
	})
}

// CutVersion splits a path at its last folder that is named for a version.
func CutVersion(path string) (above, version, below string, found bool) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if versioned.Get().MatchString(filepath.Base(dir)) {
			below, _ = filepath.Rel(dir, path)
			return filepath.Dir(dir), filepath.Base(dir), below, true
		}
	}
	return "", "", "", false
}

// Successors returns the same file in other versions' folders, newest first.
func Successors(path string) []string {
	above, _, below, found := CutVersion(path)
	if !found {
		return nil
	}
	var paths []string
	for _, folder := range newestFirst(above, "*") {
		if existing(filepath.Join(folder, below)) != "" {
			paths = append(paths, filepath.Join(folder, below))
		}
	}
	return paths
}

// Lasting returns a path to the same file that has no version in it, so that it
// outlasts an upgrade: a link that the installer moves, or its shim. It returns
// "" if there is none.
func (t Terminal) Lasting(path string) string {
	above, _, below, found := CutVersion(path)
	if !found {
		return path
	}
	target, _ := os.Stat(path)
	// Homebrew links PREFIX/Cellar/NAME/VERSION from PREFIX/bin and PREFIX/opt/NAME.
	prefix := filepath.Dir(filepath.Dir(above))
	candidates := slices.Concat(
		[]string{filepath.Join(prefix, below)}, t.Locate(filepath.Base(path)),
		[]string{filepath.Join(prefix, "opt", filepath.Base(above), below)}, Successors(path),
	)
	shim := ""
	for _, candidate := range candidates {
		info, err := os.Stat(candidate)
		if _, _, _, versioned := CutVersion(candidate); err != nil || versioned {
			continue
		}
		if os.SameFile(info, target) {
			return candidate
		}
		if name := InstallerOf(path).Name; shim == "" && name != "" && name == InstallerOf(candidate).Name && filepath.Base(filepath.Dir(candidate)) == "shims" {
			shim = candidate
		}
	}
	return shim
}
