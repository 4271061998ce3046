package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/diff"
)

// A comparison's JSON has every call, so it waits in a file, and this value marks its place in the report.
const diffStandIn = "0"

func (one *verified) keepDiff(c *actions.Comparison, dir string) error {
	f, err := os.CreateTemp(dir, "diff")
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	(&console{w: w, checked: true}).comparisonJSON(c, diff.Cause{})
	one.Diff, one.diffPath = json.RawMessage(diffStandIn), f.Name()
	return cmp.Or(w.Flush(), f.Close())
}

// verifiedJSON prints a report that holds all, with each comparison in its place.
func (c *console) verifiedJSON(report any, all []verified) error {
	const margin = "      "
	const key = "\n" + margin + `"diff": `
	rest := encodeJSON(report, "")
	for _, one := range all {
		if one.diffPath == "" {
			continue
		}
		var before string
		before, rest, _ = strings.Cut(rest, key+diffStandIn)
		fmt.Fprint(c.w, before, key)
		if err := c.copyDiff(one.diffPath, margin); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintln(c.w, rest)
	return err
}

// copyDiff indents what comparisonJSON wrote, whose list of calls lacks one level.
func (c *console) copyDiff(path, margin string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	for lines, indent := bufio.NewReader(f), ""; ; {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		fmt.Fprint(c.w, indent, strings.TrimSuffix(line, "\n"))
		if line == "  \"calls\": [\n" {
			indent = "\n  " + margin
		} else if line == "]\n" || indent == "" {
			indent = "\n" + margin
		}
	}
}
