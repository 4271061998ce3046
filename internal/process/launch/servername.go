package launch

import (
	"path"
	"slices"
	"strings"
)

// runners are programs whose name says nothing of the server that they run.
var runners = []string{
	"npx", "npm", "pnpm", "pnpx", "yarn", "bun", "bunx", "node", "deno", "tsx", "uv", "uvx", "pipx", "poetry",
	"python", "py", "ruby", "php", "java", "dotnet", "go", "cargo", "docker", "podman",
	"run", "exec", "dlx", "tool", "/c",
}

// valueFlags are those flags of runners that take the next word.
var valueFlags = []string{
	"--directory", "--project", "--from", "--with", "--python", "--package", "--env-file",
	"-p", "-e", "--env", "-v", "--volume", "--mount", "--name", "--network",
}

// ServerName makes a name for a server from its command: the package, script or
// image that a runner such as npx starts, or else the program.
func ServerName(argv []string) string {
	for i, word := range argv {
		name := Name(word)
		switch {
		case word == "-c" || word == "-e" && Name(argv[0]) == "node":
			return Name(argv[0]) // what follows is code
		case strings.HasPrefix(word, "-") || strings.Contains(word, "=") || i > 0 && slices.Contains(valueFlags, argv[i-1]):
		case RunsOthers(name) || slices.Contains(runners, word) || slices.Contains(runners, strings.TrimRight(name, "0123456789.")):
		case strings.TrimSpace(word) == "":
		case strings.Contains(word, " ") && i == 0 && !strings.ContainsAny(word, `/\`):
			return ServerName(strings.Fields(word))
		default:
			name, _, _ = strings.Cut(name, "@")
			name, _, _ = strings.Cut(name, ":")
			if extension := path.Ext(name); len(extension) <= len(".mjs") {
				name = strings.TrimSuffix(name, extension)
			}
			if name != "" {
				return name
			}
		}
	}
	return strings.TrimSpace(Name(argv[0]))
}
