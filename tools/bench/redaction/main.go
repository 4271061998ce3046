// Command redaction measures how many planted secrets redaction removes, and how many
// files of real code it alters. It exits 1 if either misses its target.
//
//	go run ./tools/bench/redaction [-v] [-gitleaks PROGRAM] [FOLDER...]
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"sightglass/internal/redact"
)

// The targets, in per cent.
const (
	leastRecall = 95
	mostDamage  = 0.5
)

var (
	verbose  = flag.Bool("v", false, "print each miss outside the held-out part, and each altered line")
	gitleaks = flag.String("gitleaks", "", "a gitleaks program to run on the same files, as a yardstick")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	met := reportRecall()
	for _, folder := range flag.Args() {
		met = reportDamage(folder) && met
	}
	if !met {
		fmt.Printf("MISSED: the targets are a recall of %d%% and damage to %.1f%% of files\n", leastRecall, mostDamage)
		os.Exit(1)
	}
}

// recorded returns a file's text as it is stored when a tool returns it in a new session.
func recorded(text string) string {
	type result struct {
		Result struct{ Text string }
	}
	var message result
	message.Result.Text = text
	sent, err := json.Marshal(message)
	check(err)
	stored, kinds, err := redact.New(redact.Rules{}).JSON(sent)
	if check(err); len(kinds) == 0 {
		return text
	}
	check(json.NewDecoder(strings.NewReader(string(stored))).Decode(&message))
	return message.Result.Text
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
