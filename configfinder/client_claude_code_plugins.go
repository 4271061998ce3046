package configfinder

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/config/document"
)

// claudeCodePlugins lists the files in which the installed plugins keep servers.
func claudeCodePlugins(f *Finder) (all []*extension) {
	for _, installed := range f.readSettings(false, filepath.Join(f.claudeCodeFolder(), "plugins", "installed_plugins.json")) {
		for _, plugin := range installed.Get("plugins").Members {
			for _, version := range append(slices.Clip(plugin.Value.Items), plugin.Value) {
				if root := version.Get("installPath").Text; filepath.IsAbs(root) {
					all = append(all, f.pluginFiles(plugin.Name, root, version.Get("projectPath").Text)...)
				}
			}
		}
	}
	return all
}

// pluginFiles takes an id such as kit@market.
func (f *Finder) pluginFiles(id, root, project string) (all []*extension) {
	name, _, _ := strings.Cut(id, "@")
	data := filepath.Join(f.claudeCodeFolder(), "plugins", "data", dashed(id))
	paths := []string{filepath.Join(root, ".mcp.json")}
	for _, manifest := range f.readSettings(false, filepath.Join(root, ".claude-plugin", "plugin.json")) {
		servers := manifest.Get(serversKey)
		if servers.Kind == document.Map {
			paths = append(paths, manifest.path)
		}
		for _, named := range append(servers.Strings(), servers.Text) {
			if path := filepath.Join(root, named); filepath.Ext(named) == ".json" && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			all = append(all, &extension{
				id: id, path: path, prefix: "plugin:" + name + ":", project: project, off: !f.pluginIsOnIn(project, id),
				places:    []string{"${CLAUDE_PLUGIN_ROOT}", root, "${CLAUDE_PLUGIN_DATA}", data},
				variables: []string{"CLAUDE_PLUGIN_ROOT=" + root, "CLAUDE_PLUGIN_DATA=" + data},
			})
		}
	}
	return all
}

func (f *Finder) pluginIsOnIn(project, id string) (on bool) {
	for _, file := range f.claudeCodeSettings(project) {
		if setting := file.Get("enabledPlugins", id); setting.Exists() {
			on = !setting.Is(false)
		}
	}
	return on
}

// dashed writes a name as Claude Code does in the name of a folder. It counts in UTF-16, so an emoji gives two dashes.
func dashed(name string) string {
	var out strings.Builder
	for _, c := range name {
		switch {
		case strings.ContainsRune(lettersAndDigits, c):
			out.WriteRune(c)
		case c > 0xFFFF:
			out.WriteString("--")
		default:
			out.WriteByte('-')
		}
	}
	return out.String()
}

// claudeCodeTwin looks for a plugin's server that Claude Code leaves out only because the entry is the same.
func claudeCodeTwin(f *Finder, s *Server) string {
	own := f.outline(s, s.argv, s.url)
	for _, x := range claudeCodePlugins(f) {
		for _, twin := range (&File{Client: s.File.Client, Path: x.path, extension: x}).Reread().Servers {
			theirs := f.outline(s, twin.argv, twin.url)
			isOn := func(project string) bool { return f.pluginIsOnIn(project, x.id) }
			if theirs.url == own.url && slices.Equal(theirs.argv, own.argv) && slices.ContainsFunc(f.placesOf(s), isOn) {
				return "the plugin " + x.id + " has the same server, and Claude Code starts both once this one is wrapped"
			}
		}
	}
	return ""
}
