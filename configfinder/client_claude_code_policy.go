package configfinder

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sightglass/internal/config/document"
	"sightglass/internal/process/launch"
)

func (f *Finder) claudeCodeFolder() string {
	return location{base: inHome, variable: "CLAUDE_CONFIG_DIR", replaces: ".claude/", path: ".claude/"}.paths(f.System, f.UserHome, "")[0]
}

// claudeCodeSettings returns those that apply in a project, which may be empty. Later ones win.
func (f *Finder) claudeCodeSettings(project string) []settingsFile {
	type inProject string
	return remembered(f, inProject(project), func() []settingsFile { return f.readClaudeCodeSettings(project) })
}

func (f *Finder) readClaudeCodeSettings(project string) []settingsFile {
	system := f.systemFolder("/etc/claude-code", "/Library/Application Support/ClaudeCode", "PROGRAMFILES", "ClaudeCode")
	parts, _ := filepath.Glob(filepath.Join(system, "managed-settings.d", "*.json")) // the pattern is sound
	own := []string{filepath.Join(f.claudeCodeFolder(), "settings.json")}
	if project != "" {
		own = append(own, filepath.Join(project, ".claude", "settings.json"), filepath.Join(project, ".claude", "settings.local.json"))
	}
	managed := slices.Concat(parts, []string{filepath.Join(system, "managed-settings.json"), filepath.Join(f.claudeCodeFolder(), "remote-settings.json")})
	return slices.Concat(f.readSettings(false, own...), f.readSettings(true, managed...))
}

// placesOf lists the known folders in which an entry is used. The empty one stands for any other.
func (f *Finder) placesOf(s *Server) []string {
	folders := slices.Concat([]string{s.Project}, f.Projects)
	own := location{base: inHome, variable: "CLAUDE_CONFIG_DIR", path: ".claude.json"}
	for _, file := range f.readSettings(false, own.paths(f.System, f.UserHome, "")...) {
		folders = append(folders, names(file.Get("projects"))...)
	}
	return slices.DeleteFunc(folders, func(folder string) bool {
		return s.Project != "" && !strings.HasPrefix(filepath.ToSlash(folder)+"/", filepath.ToSlash(s.Project)+"/")
	})
}

func claudeCodeVariables(f *Finder, project string, own launch.System) launch.System {
	for _, file := range f.claudeCodeSettings(project) {
		for _, variable := range pairs(file.Get("env")) {
			own = own.With(variable[0], variable[1])
		}
	}
	return own
}

type claudeCodeRule struct {
	path string
	outline
}

// claudeCodeHasRules spares the usual user, who has none, a look at every project for every server.
func (f *Finder) claudeCodeHasRules(s *Server) bool {
	type anywhere struct{}
	in := func(project string) bool {
		return slices.ContainsFunc(f.claudeCodeSettings(project), func(file settingsFile) bool {
			return file.Get("deniedMcpServers").Exists() || file.Get("allowedMcpServers").Exists()
		})
	}
	return in(s.Project) || remembered(f, anywhere{}, func() bool { return slices.ContainsFunc(f.placesOf(&Server{}), in) })
}

func claudeCodePolicies(f *Finder, s *Server) (policies []policy) {
	if !f.claudeCodeHasRules(s) {
		return nil
	}
	listed := false
	for _, project := range f.placesOf(s) {
		var allowed, denied []claudeCodeRule
		allowList, files := "", f.claudeCodeSettings(project)
		onlyManaged := slices.ContainsFunc(files, func(file settingsFile) bool { return file.managed && file.Get("allowManagedMcpServersOnly").Is(true) })
		for _, file := range files {
			rules := func(key string) (rules []claudeCodeRule) {
				for _, item := range file.Get(key).Items {
					o := f.outline(s, item.Get("serverCommand").Strings(), item.Get("serverUrl").Text)
					o.name = item.Get("serverName").Text
					rules = append(rules, claudeCodeRule{file.path, o})
				}
				return rules
			}
			denied = append(denied, rules("deniedMcpServers")...)
			if file.Get("allowedMcpServers").Kind == document.List && (file.managed || !onlyManaged) {
				allowList, allowed = file.path, append(allowed, rules("allowedMcpServers")...)
			}
		}
		listed = listed || allowList != "" || len(denied) > 0
		policies = append(policies, func(o outline) string { return claudeCodeVerdict(o, denied, allowed, allowList) })
	}
	if !listed {
		return nil
	}
	return policies
}

// claudeCodeVerdict lets a name allow a server only while the list has no command, or for a remote server no URL.
func claudeCodeVerdict(o outline, denied, allowed []claudeCodeRule, allowList string) (deniedBy string) {
	matches := func(r claudeCodeRule) bool {
		return r.name != "" && r.name == o.name || r.argv != nil && slices.Equal(r.argv, o.argv) || r.url != "" && o.url != "" && matchesURL(r.url, o.url)
	}
	if at := slices.IndexFunc(denied, matches); at >= 0 {
		return denied[at].path
	}
	exact := slices.DeleteFunc(slices.Clone(allowed), func(r claudeCodeRule) bool { return o.url == "" && r.argv == nil || o.url != "" && r.url == "" })
	if len(exact) > 0 {
		allowed = exact
	}
	if slices.ContainsFunc(allowed, matches) {
		return ""
	}
	return allowList
}

// matchesURL takes * for any text. A pattern with no path covers them all, a host has no letter case,
// and neither a query nor a last slash tells two addresses apart.
func matchesURL(pattern, address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	fits := func(pattern, text string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*") + "$").MatchString(text)
	}
	scheme, rest, _ := strings.Cut(pattern, "://")
	host, path, hasPath := strings.Cut(rest, "/")
	origin := strings.ToLower(u.Scheme + "://" + strings.Replace(u.Host, u.Hostname(), strings.TrimSuffix(u.Hostname(), "."), 1))
	samePath := !hasPath || fits("/"+path, u.RequestURI()) || fits(strings.TrimRight("/"+path, "/"), strings.TrimRight(u.Path, "/"))
	return fits(pattern, address) || samePath && fits(strings.ToLower(scheme+"://"+host), origin)
}

// claudeCodeRejects reports an entry of a project's .mcp.json that the settings switch off.
func claudeCodeRejects(f *Finder, s *Server) bool {
	return s.Scope == ScopeProject && slices.ContainsFunc(f.claudeCodeSettings(s.Project), func(file settingsFile) bool {
		_, off := claudeCodeRejections(file.Value)
		return off(s)
	})
}

func claudeCodeRejections(settings document.Value) ([]string, func(*Server) bool) {
	return nil, func(s *Server) bool { return slices.Contains(settings.Get("disabledMcpjsonServers").Strings(), s.Name) }
}
