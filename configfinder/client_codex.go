package configfinder

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/joho/godotenv"

	"sightglass/internal/config/document"
	"sightglass/internal/process/launch"
)

var codex = Client{
	ID:     "codex",
	Name:   "Codex",
	Reload: "Restart Codex",
	files: []location{
		{base: inHome, variable: "CODEX_HOME", replaces: ".codex/", path: ".codex/config.toml"},
		{base: inProject, path: ".codex/config.toml"},
	},
	syntax:         asTOML,
	nameCharacters: "-_:@/.",
	shape: shape{
		under: "mcp_servers", headers: []string{"http_headers"}, passEnv: "env_vars", bearer: "bearer_token_env_var",
		limit: "startup_timeout_sec", limitUnit: time.Second, enabled: "enabled", ignores: isOverride,
		keeps: `required enabled_tools disabled_tools default_tools_approval_mode omit_tools_from supports_parallel_tool_calls
			startup_readiness startup_timeout_ms tool_timeout_sec tool_input_schema_max_bytes`,
		keepsLocal: "scopes",
		remoteOnly: "http_headers_helper http_headers_helper_env_vars bearer_token oauth oauth_resource auth",
	},
	notes: codexProjects,
	Habits: launch.Habits{
		FromTerminal: true, PassesNamed: true, HonoursCwd: true, Limit: 30 * time.Second,
		Passes: []string{
			"LANG", "LC_ALL", "TMPDIR", "TZ", "CODEX_CA_CERTIFICATE", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE",
			"GIT_SSL_CAINFO", "CARGO_HTTP_CAINFO", "PIP_CERT", "BUNDLE_SSL_CA_CERT", "npm_config_cafile", "NPM_CONFIG_CAFILE",
		},
		Drops: launch.Named(`CODEX_EXEC_SERVER_NOISE_AUTH_TOKEN CODEX_GUARDIAN_DECISIONS_API_KEY NODE_REPL_AUTH_TOKEN
			OPENAI_(FEDERATION_RULE_ID|IDENTITY_TOKEN_FILE|WORKLOAD_IDENTITY_CONTEXT)`),
		Reads: map[string]string{
			"HTTP_PROXY": "HTTP_PROXY http_proxy ALL_PROXY all_proxy", "HTTPS_PROXY": "HTTPS_PROXY https_proxy ALL_PROXY all_proxy",
			"SSL_CERT_FILE": "CODEX_CA_CERTIFICATE SSL_CERT_FILE",
		},
		Tried: launch.LaunchFacts, Read: launch.FactStartLimit | launch.FactCallLimit,
	},
	Limits:      Limits{Calls: []string{"codex"}, Vendor: OpenAI, LoadsOnDemand: true, Idle: 5 * time.Minute, IdleKey: "tool_timeout_sec"},
	variables:   codexVariables,
	policy:      codexPolicies,
	onlyStrings: true, tried: true,
}

// codexProjects switches off the servers of a project that the user has refused to trust.
func codexProjects(root document.Value) (projects []string, off func(*Server) bool) {
	listed := root.Get("projects")
	untrusted := map[string]bool{}
	for _, project := range listed.Members {
		untrusted[project.Name] = project.Value.Get("trust_level").Text == "untrusted"
	}
	return names(listed), func(s *Server) bool { return untrusted[s.Project] }
}

func codexVariables(f *Finder, _ string, own launch.System) launch.System {
	file := location{base: inHome, variable: "CODEX_HOME", replaces: ".codex/", path: ".codex/.env"}
	variables, _ := godotenv.Read(file.paths(f.System, f.UserHome, "")...)
	for name, value := range variables {
		if !strings.HasPrefix(strings.ToUpper(name), "CODEX_") {
			own = own.With(name, value)
		}
	}
	return own
}

// codexPolicies reads the administrator's list, on which a server needs both its name and its command or URL.
func codexPolicies(f *Finder, _ *Server) (policies []policy) {
	folder := f.systemFolder("/etc/codex", "/etc/codex", "PROGRAMDATA", `OpenAI\Codex`)
	for _, file := range f.readSettings(true, filepath.Join(folder, "requirements.toml")) {
		if listed := file.Get("mcp_servers"); listed.Exists() {
			policies = append(policies, func(o outline) string {
				if codexIdentifies(listed.Get(o.name, "identity"), o) {
					return ""
				}
				return file.path
			})
		}
	}
	return policies
}

func codexIdentifies(identity document.Value, o outline) bool {
	command := identity.Get("command")
	switch {
	case o.url != "":
		return codexMatches(identity.Get("url"), o.url)
	case command.Kind == document.Map:
		return len(o.argv) > 0 && command.Get("executable").Text == o.argv[0] && slices.EqualFunc(command.Get("args").Items, o.argv[1:], codexMatches)
	}
	return len(o.argv) > 0 && codexMatches(command, o.argv[0])
}

func codexMatches(matcher document.Value, text string) bool {
	switch matcher.Get("match").Text {
	case "exact":
		return text == matcher.Get("value").Text
	case "prefix":
		return strings.HasPrefix(text, matcher.Get("value").Text)
	case "regex":
		matches, _ := regexp.MatchString(`^(?:`+matcher.Get("expression").Text+`)$`, text)
		return matches
	}
	return matcher.Kind == document.String && matcher.Text == text
}
