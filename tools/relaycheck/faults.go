//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"
)

// Light cases run together and heavy ones alone, so even a proxy that always
// hangs is done with in lightLimit plus one heavyLimit per heavy case.
const (
	lightLimit = 5 * time.Second
	heavyLimit = 11 * time.Second
)

type faultCase struct {
	name string
	run  func(*session) error
}

// errNoProxy skips a case that only makes sense with a proxy.
var errNoProxy = errors.New("needs a proxy, and the prefix runs the server directly")

// A remark is returned by a case that passes but has something to report.
type remark string

func (r remark) Error() string { return string(r) }

type tally struct{ passed, failed, skipped int }

func faults(args []string) error {
	if len(args) < 2 || args[0] != "--" {
		exitUsage()
	}
	prefix, err := resolve(args[1:])
	if err != nil {
		return err
	}

	results := make([]error, len(lightCases))
	var wg sync.WaitGroup
	for i, c := range lightCases {
		wg.Go(func() { results[i] = withSession(prefix, lightLimit, c.run) })
	}
	wg.Wait()

	var t tally
	for i, c := range lightCases {
		t.report(c.name, results[i])
	}
	for _, c := range heavyCases {
		t.report(c.name, withSession(prefix, heavyLimit, c.run))
	}
	if t.skipped > 0 {
		fmt.Printf("%d skipped\n", t.skipped)
	}
	fmt.Printf("%d passed, %d failed\n", t.passed, t.failed)
	if t.failed > 0 {
		os.Exit(1)
	}
	return nil
}

func (t *tally) report(name string, err error) {
	_, isRemark := errors.AsType[remark](err)
	switch {
	case err == nil:
		t.passed++
		fmt.Printf("ok    %s\n", name)
	case isRemark:
		t.passed++
		fmt.Printf("ok    %s (%v)\n", name, err)
	case errors.Is(err, errNoProxy):
		t.skipped++
		fmt.Printf("skip  %s: %v\n", name, err)
	default:
		t.failed++
		fmt.Printf("FAIL  %s: %v\n", name, err)
	}
}
