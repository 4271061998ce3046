package configfinder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/process/launch"
	"sightglass/internal/testkit/generated"
)

func TestGeneratedClientTable(t *testing.T) {
	var files, launches, logTable strings.Builder
	files.WriteString("| Client | Id | Syntax, key | The user's files | A project's files | Real client |\n|---|---|---|---|---|---|\n")
	for _, c := range clients {
		var user, project []string
		for _, l := range slices.Concat(c.files, c.borrows) {
			if l.base == inProject {
				project = append(project, l.describe())
			} else {
				user = append(user, l.describe())
			}
		}
		fmt.Fprintf(&files, "| %s | `%s` | %s, `%s` | %s | %s | %s |\n", c.Name, c.ID, c.syntax, cmp.Or(c.shape.under, serversKey),
			strings.Join(user, "<br>"), strings.Join(project, "<br>"), either(c.tried, "Tried", "Untried"))
	}
	launches.WriteString("| Client | Environment | PATH | Folder | Placeholders | Limit on the start | Limit on a call |\n|---|---|---|---|---|---|---|\n")
	for _, c := range clients {
		h := c.Habits
		limit := fmt.Sprintf("%.0f s", h.StartLimit(launch.System{}).Seconds())
		if key := cmp.Or(h.LimitVariable, c.shape.limit); key != "" {
			limit += ", or `" + key + "`"
		}
		call := fmt.Sprintf("%.0f s", c.Patience(false, false).Seconds()) + either(c.IdleKey != "", ", or `"+c.IdleKey+"`", "")
		path := either(h.FromTerminal, "Your shell's", "A desktop's") + "; an entry's " + []string{"is used", "goes last", "is ignored"}[h.OwnPath]
		folder := either(h.StartsAtRoot, "`/`", either(h.HonoursCwd, "`cwd`, else the project or home", "The project, else home"))
		launches.WriteString("| " + c.Name + " |")
		for i, cell := range []string{c.describeEnvironment(), path, folder, describeForms(h.Expands), limit, call} {
			fact := launch.Facts(1 << i)
			fmt.Fprintf(&launches, " %s (*%s*) |", cell, either(h.Tried&fact != 0, "tried", either(h.Assumes(fact), "assumed", "read")))
		}
		launches.WriteString("\n")
	}
	logTable.WriteString("| Client | Logs |\n|---|---|\n")
	for _, c := range clients {
		var logs []string
		for _, l := range c.logs {
			logs = append(logs, l.describe())
		}
		if logs != nil {
			fmt.Fprintf(&logTable, "| %s | %s |\n", c.Name, strings.Join(logs, "<br>"))
		}
	}
	generated.Page(t, "client-table.md", generated.Blocks{"files": files.String(), "launch": launches.String(), "logs": logTable.String()})
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (l location) describe() string {
	start := []string{"~", "APP", "CONFIG", "XDG", "%LOCALAPPDATA%/Packages/" + l.variable + "_*/LocalCache/Roaming", "$" + l.variable, "P"}[l.base]
	text := "`" + strings.TrimSuffix(start+"/"+l.path, "/") + "`" + []string{"", " on Windows", " on Linux and macOS"}[l.only]
	if l.base == inHome && l.variable != "" {
		text += fmt.Sprintf(" (`$%s` replaces `%s`)", l.variable, strings.TrimSuffix("~/"+l.replaces, "/"))
	}
	return text
}

func (c *Client) describeEnvironment() string {
	h := c.Habits
	text := either(h.FromTerminal, "Your shell's", "A desktop's few variables")
	switch {
	case h.Passes != nil:
		text = "A few of your shell's variables"
	case h.Drops != nil:
		text += ", less some credentials"
	}
	for _, key := range []string{c.shape.passEnv, either(h.EnvFile, "envFile", "")} {
		text += either(key != "", "; `"+key+"`", "")
	}
	return text
}

func describeForms(forms launch.Syntax) string {
	examples := []string{"${V}", "${V:-default}", "$V", "${env:V}", "{env:V}", "${file:PATH}", "{file:PATH}", "${userHome}", "${workspaceFolder}", "${input:ID}", "${{ secrets.V }}", "~"}
	examples = slices.DeleteFunc(examples, func(example string) bool { return !forms.In(example) })
	return either(len(examples) == 0, "Nothing", "`"+strings.Join(examples, "`, `")+"`")
}
