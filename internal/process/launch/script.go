package launch

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Interpreter returns the command that a script's #! line asks for: a bare name
// if it goes through env, else a path. It returns "" for anything but a script.
// A line that ends in CRLF keeps its CR, as it does for the kernel.
func Interpreter(program string) string {
	f, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer f.Close()
	head := make([]byte, 512)
	n, _ := io.ReadFull(f, head)
	line, _, _ := strings.Cut(string(head[:n]), "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	words := strings.FieldsFunc(line, func(c rune) bool { return c == ' ' || c == '\t' })
	if !isScript || len(words) == 0 {
		return ""
	}
	if filepath.Base(words[0]) != "env" {
		return words[0]
	}
	for i, word := range words[1:] {
		if before := words[i]; before == "-u" || before == "-C" || before == "-P" {
			continue // the option's value
		}
		if word = strings.TrimPrefix(word, "-S"); word != "" && word[0] != '-' && !strings.Contains(word, "=") {
			return word
		}
	}
	return words[0]
}

// Name returns a program's name without its folder or a Windows extension.
func Name(program string) string {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	if extension := filepath.Ext(name); slices.Contains(windowsPrograms, strings.ToLower(extension)) {
		return strings.ToLower(strings.TrimSuffix(name, extension))
	}
	return name
}

// RunsOthers reports whether a program's job is to run commands that it finds on PATH.
func RunsOthers(program string) bool {
	return IsBatch(program) || slices.Contains([]string{
		"sh", "bash", "zsh", "dash", "ksh", "fish", "env", "nohup", "nice", "timeout", "stdbuf", "cmd", "powershell", "pwsh",
	}, Name(program))
}
