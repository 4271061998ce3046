package configfinder

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/lazy"
	"sightglass/internal/process/launch"
)

// maxPasted is far more than a whole README.
const maxPasted = 1 << 20

// pasted stands for whichever client a snippet was written for. The slips of other clients' shapes are mended into its own.
var pasted = Client{
	ID: "pasted", Name: "the pasted text",
	shape: shape{otherURLs: "httpUrl", passEnv: "env_vars", bearer: "bearer_token_env_var", disabled: "disabled", enabled: "enabled"},
	Habits: launch.Habits{
		Expands: launch.Plain | launch.EnvPrefix | launch.Editor | launch.Braced | launch.Input | launch.Secrets | launch.Tilde, HonoursCwd: true, EnvFile: true,
	},
}

var (
	fenced = lazy.Regexp("(?ms)^[ \t>]*(?:```+|~~~+)[^\n`]*\n(.*?)^[ \t>]*(?:```+|~~~+)")
	inline = lazy.Regexp("`([^`\n]+)`")
	// amidProse matches from the first line that starts a config to the last that can end one.
	amidProse = lazy.Regexp(`(?ms)(?:^[ \t]*(?:"[^"\n]+"\s*:|\[[\w.])|\{\s*["“']).*[}\]"]`)
	// listKey matches a key under which some client lists its servers, or an item of Continue's list.
	listKey = lazy.Regexp(`(?im)(?:servers|extensions|\bmcps?)["'”]?\s*[:=]|^\s*\[+mcp|^\s*- name:`)
)

// Pasted reads servers from what people copy out of a README: a config in any client's shape or a part of one, a
// client's own command for adding a server, a command line or a URL. Of several blocks, the first with a server counts.
func Pasted(text string) ([]*Server, error) {
	if len(text) > maxPasted {
		return nil, fmt.Errorf("the text is longer than the limit of %d MiB", maxPasted>>20)
	}
	text = strings.ReplaceAll(string(bom.Decode([]byte(text))), "\r\n", "\n")
	blocks := groups(fenced.Get().FindAllStringSubmatch(text, -1))
	var quoted []string // within a sentence, only a client's own command or an address is sure to be a server
	if len(blocks) == 0 {
		blocks, quoted = []string{text}, groups(inline.Get().FindAllStringSubmatch(text, -1))
		if !addCommand.Get().MatchString(text) {
			blocks = append(blocks, amidProse.Get().FindString(text))
		}
	}
	var configs []string
	for _, read := range []func(string) string{fromAddCommand, fromAddress} {
		for _, block := range slices.Concat(quoted, blocks) {
			configs = append(configs, read(block))
		}
	}
	// A config comes first, unless it is the JSON of a client's command, which has the name too.
	configs = slices.Concat(slices.DeleteFunc(slices.Clone(blocks), addCommand.Get().MatchString), configs)
	for _, block := range blocks {
		configs = append(configs, fromCommandLine(block))
	}
	var fault error
	for _, config := range configs {
		servers, err := pastedConfig(config)
		if slices.Contains(blocks, config) && !listKey.Get().MatchString(config) {
			servers = slices.DeleteFunc(servers, func(s *Server) bool { return isToolCall(s, config) })
		}
		if len(servers) > 0 {
			return servers, nil
		}
		fault = cmp.Or(fault, err)
	}
	if fault != nil {
		return nil, fmt.Errorf("the text cannot be read: %w", fault)
	}
	return nil, errors.New("no server was found in the text: paste a config, a command line or a URL")
}

// isToolCall reports whether what stands in no list of servers is more likely a tool's arguments. A URL alone proves nothing.
func isToolCall(s *Server, text string) bool {
	if isWord(s.Name, argsWords+" input toolInput") {
		return true
	}
	hasOwnKey := strings.Contains(text, `"`+s.Name+`":`) || strings.Contains(text, s.Name+":\n")
	return s.Transport != Stdio && !isEntry(s.value) && (len(s.Extras()) > 0 || !hasOwnKey) && (len(s.Definition().Headers) == 0 || s.value.Get("method").Exists())
}

func groups(matches [][]string) (texts []string) {
	for _, match := range matches {
		texts = append(texts, match[1])
	}
	return texts
}

// pastedConfig tries each syntax. Its error is for a text that looks like JSON or TOML, and is past mending.
func pastedConfig(text string) (servers []*Server, err error) {
	for _, name := range []string{"mcp.json", "mcp.toml", "mcp.yaml"} {
		file := pasted.parse(name, "", []byte(text))
		if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "- ") && name == "mcp.yaml" { // items of Continue's list
			file.parse([]byte(serversKey + ":\n" + text))
		}
		if mended := file.Mended(); mended != nil {
			file = mended
		}
		for _, s := range file.Servers {
			if s.Fault == "" {
				servers = append(servers, s)
			} else if err == nil {
				err = errors.New(s.Fault)
			}
		}
		if len(servers) > 0 {
			return servers, nil
		}
		if start := strings.TrimSpace(text) + " "; name == "mcp.json" && strings.ContainsRune(`{"`, rune(start[0])) && strings.Contains(text, "{") {
			return nil, errors.Join(err, file.Err) // YAML would take more of it for text than was meant
		} else if name == "mcp.toml" && start[0] == '[' {
			err = errors.Join(err, file.Err)
		}
	}
	return nil, err
}
