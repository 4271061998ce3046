package cli

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/actions"
	"sightglass/internal/actions/leave"
	"sightglass/internal/analysis/diff"
	"sightglass/internal/doctor"
	"sightglass/internal/sessions/library"
	"sightglass/internal/testkit/generated"
)

// These two are printed in parts, so only the manual needs them as types.
type (
	diffJSON struct {
		comparisonHeadJSON
		Calls []diff.CallDiff `json:"calls"`
	}
	replayJSON struct {
		Replay replayedJSON `json:"replay"`
	}
)

// printed pairs commands with the value that their --json prints.
var printed = []struct {
	commands string
	value    any
	note     string
}{
	{"servers", []serverJSON{}, ""},
	{"servers add", []addedJSON{}, ""},
	{"wrap, unwrap, servers edit, servers disable, servers enable, servers remove, mock --for, unmock, serve --add, doctor --undo", []editJSON{}, ""},
	{"copy", copyJSON{}, ""},
	{"login, logout", signIn{}, ""},
	{"leftovers", []leftoverJSON{}, ""},
	{"restart", []actions.RestartResult{}, ""},
	{"block, unblock, hide, unhide", []ruleJSON{}, ""},
	{"doctor", []doctorJSON{}, ""},
	{"launch", []doctor.Aspect{}, ""},
	{"history", []historyJSON{}, "Given an id, it prints that one object."},
	{"restore", []restoreJSON{}, ""},
	{"overview", []actions.EntryUse{}, ""},
	{"sessions", []sessionJSON{}, ""},
	{"calls, tail, demo", []callJSON{}, "`tail` prints one object on each line instead."},
	{"calls --raw, calls --stderr", []lineJSON{}, "The fields are those of a [trace's records](trace-format.md)."},
	{"stats", statsJSON{}, ""},
	{"tools", toolsJSON{}, ""},
	{"tools --accept", acceptedJSON{}, ""},
	{"check", checkJSON{}, ""},
	{"assert", assertJSON{}, ""},
	{"failures", []actions.Cause{}, "With `--follow`, it prints one object on each line instead."},
	{"diff", diffJSON{}, ""},
	{"call", answerJSON{}, ""},
	{"replay", replayJSON{}, "It also has the fields of [`diff`](#diff) and, for a replay of one tool or call, those of [`call`](#call)."},
	{"replay --dry-run", replayPlanJSON{}, ""},
	{"snapshot", snapshotJSON{}, ""},
	{"verify", verifyJSON{}, ""},
	{"generate", generateJSON{}, ""},
	{"fuzz", fuzzJSON{}, ""},
	{"import", []library.Imported{}, ""},
	{"prune", prunedJSON{}, ""},
	{"pin, unpin", []pinJSON{}, ""},
	{"delete", []deletedJSON{}, ""},
	{"uninstall", leave.Report{}, ""},
	{"version", versionJSON{}, ""},
}

func TestGeneratedJSONFields(t *testing.T) {
	var page strings.Builder
	fields, described := generated.NewFields(t), []string{"settings"} // its keys are on a page of their own
	for _, p := range printed {
		shape := "The output is one object."
		if reflect.TypeOf(p.value).Kind() == reflect.Slice {
			shape = "The output is a list of objects."
		}
		fmt.Fprintf(&page, "## %s\n\n%s\n\n%s\n", p.commands, strings.TrimSpace(shape+" "+p.note), fields.Table(p.value))
		described = append(described, strings.Fields(strings.ReplaceAll(p.commands, ",", ""))...)
	}
	for _, cmd := range new(invocation).root(commands...).Commands() {
		if !cmd.Hidden && cmd.Flags().Lookup("json") != nil && !slices.Contains(described, cmd.Name()) {
			t.Errorf("add the JSON that %s prints to this test", cmd.Name())
		}
	}
	generated.Page(t, "json.md", generated.Blocks{"fields": page.String()})
}
