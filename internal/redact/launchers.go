package redact

import "bytes"

// launchers start a server, and have a -p of their own: a package, a project, a port or a Python.
const launchers wordList = " cargo docker podman docker-compose npx npm pnpm pnpx yarn bun bunx uv uvx pipx conda mamba micromamba" +
	" go dotnet nix-shell stack gradle gradlew ssh "

const (
	launcherVerbs wordList = " run compose exec dlx tool x up "
	// valuedFlags are the launchers' flags that are known to take a value.
	valuedFlags wordList = " -p -f -e -v -w --file --env --env-file --name --network --volume --from --with --directory --project "
)

// launcherEnd returns the index of the first word that a launcher passes on and does not read itself, or 0 if there is no launcher.
// In doubt it ends the launcher's words early, since what follows is judged more strictly.
func launcherEnd(words [][]byte) int {
	if len(words) == 0 {
		return 0
	}
	first := 0
	if len(words) > 2 && wordList(" cmd cmd.exe ").has(words[0]) {
		first = 2 // cmd /c npx
	}
	program := upTo(words[first][bytes.LastIndexAny(words[first], `/\`)+1:], ".")
	if !launchers.has(program) {
		return 0
	}
	for i := first + 1; i < len(words); i++ {
		switch word := words[i]; {
		case string(word) == "--":
			return i
		case valuedFlags.has(word):
			i++
		case !hasPrefix(word, "-") && !launcherVerbs.has(word) && string(program) != "cargo": // cargo passes on only what follows --
			return i
		}
	}
	return len(words)
}
