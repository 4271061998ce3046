package main

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"sightglass/internal/redact"
)

var (
	//go:embed planted.txtar
	tunedSet []byte
	//go:embed held-out.txtar
	heldOutSet []byte
)

// rounds is how many times each place gets a new secret.
const rounds = 10

// A tally counts the secrets of one set.
type tally struct {
	planted, removed, byGitleaks int
	// Of the lines, exact counts those that lost nothing but their secrets, or nothing at all.
	lines, exact int
}

func reportRecall() bool {
	tuned, heldOut := measure(tunedSet, *verbose), measure(heldOutSet, false)
	both := tally{
		tuned.planted + heldOut.planted, tuned.removed + heldOut.removed, tuned.byGitleaks + heldOut.byGitleaks,
		tuned.lines + heldOut.lines, tuned.exact + heldOut.exact,
	}
	tuned.print("tuned on")
	heldOut.print("held out")
	both.print("both")
	return percent(both.removed, both.planted) >= leastRecall
}

func (t tally) print(name string) {
	fmt.Printf("%-9s %3d planted secrets, %.1f%% removed; %.1f%% of lines lose nothing else",
		name, t.planted/rounds, percent(t.removed, t.planted), percent(t.exact, t.lines))
	if *gitleaks != "" {
		fmt.Printf("; gitleaks finds %.1f%%", percent(t.byGitleaks, t.planted))
	}
	fmt.Println()
}

func measure(set []byte, show bool) (t tally) {
	place := regexp.MustCompile(`«\w+»`)
	folder, err := os.MkdirTemp("", "planted")
	check(err)
	defer os.RemoveAll(folder)
	planted := map[string][]string{}
	for round := range uint64(rounds) {
		invent := inventor{rand.New(rand.NewPCG(round, 0))}
		for _, file := range txtar.Parse(set).Files {
			path := filepath.Join(folder, fmt.Sprint(round), file.Name)
			text := place.ReplaceAllStringFunc(string(file.Data), func(kind string) string {
				secret := invent.secret(strings.Trim(kind, "«»"))
				planted[path] = append(planted[path], secret)
				return secret
			})
			check(os.MkdirAll(filepath.Dir(path), 0o700))
			check(os.WriteFile(path, []byte(text), 0o600))
			stored := recorded(text)
			for _, secret := range planted[path] {
				if t.planted++; !sharesRun(secret, stored) {
					t.removed++
				} else if show {
					fmt.Printf("missed in %s: %s\n", file.Name, lineWith(text, secret))
				}
			}
			t.countExact(place.ReplaceAllString(string(file.Data), redact.Marker), text, stored, show && round == 0)
		}
	}
	for path, found := range findings(folder) {
		for _, secret := range planted[path] {
			if slices.ContainsFunc(found, func(match string) bool { return sharesRun(secret, match) }) {
				t.byGitleaks++
			}
		}
	}
	return t
}

func (t *tally) countExact(want, text, stored string, show bool) {
	for line := range strings.Lines(stored) {
		if t.lines++; strings.Contains("\n"+want, "\n"+line) || strings.Contains("\n"+text, "\n"+line) {
			t.exact++
		} else if show {
			fmt.Print("inexact: ", line)
		}
	}
}

// sharesRun reports whether a text has any seven bytes in a row of a secret, so that half a removal is none.
func sharesRun(secret, text string) bool {
	const run = 7
	for i := 0; i+run <= len(secret); i++ {
		if strings.Contains(text, secret[i:i+run]) {
			return true
		}
	}
	return false
}

func lineWith(text, part string) string {
	for line := range strings.Lines(text) {
		if strings.Contains(line, part) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}
