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
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(`# Table of clients

<!-- Generated from the clients in configfinder by "make generate". -->

[Clients and their configs](clients.md) explains scopes and edits.

## Files

| Folder | Linux | macOS | Windows |
|---|---|---|---|
| ´APP´ | ´XDG´ | ´~/Library/Application Support´ | ´%APPDATA%´ |
| ´CONFIG´ | ´XDG´ | ´XDG´ | ´%APPDATA%´ |

´XDG´ is ´$XDG_CONFIG_HOME´ and ´~/.config´. ´P´ is a project's folder.
"Tried" means that the real client, on Linux, wrote its config and connected through the proxy (´make test-clients´). The other clients, and all paths on macOS and Windows, follow documents and reports.

| Client | Id | Syntax, key | The user's files | A project's files | Real client |
|---|---|---|---|---|---|
`, "´", "`"))
	for _, c := range clients {
		var user, project []string
		for _, l := range slices.Concat(c.files, c.borrows) {
			if l.base == inProject {
				project = append(project, l.describe())
			} else {
				user = append(user, l.describe())
			}
		}
		fmt.Fprintf(&page, "| %s | `%s` | %s, `%s` | %s | %s | %s |\n", c.Name, c.ID, c.syntax, cmp.Or(c.shape.under, serversKey),
			strings.Join(user, "<br>"), strings.Join(project, "<br>"), either(c.tried, "Tried", "Untried"))
	}
	page.WriteString(`
## Launch

This is how [the doctor](doctor.md) starts a server. Lint takes its limit on calls from here too.
A fact is *tried* in the real client, *read* in its source, documents or users' reports, or *assumed*. A verdict that rests on an assumption says "may".

| Client | Environment | PATH | Folder | Replaces | Limit on the start | Limit on a call |
|---|---|---|---|---|---|---|
`)
	for _, c := range clients {
		h := c.Habits
		limit := fmt.Sprintf("%.0f s", h.StartLimit(launch.System{}).Seconds())
		if key := cmp.Or(h.LimitVariable, c.shape.limit); key != "" {
			limit += ", or `" + key + "`"
		}
		call := fmt.Sprintf("%.0f s", c.Patience(false, false).Seconds()) + either(c.IdleKey != "", ", or `"+c.IdleKey+"`", "")
		path := either(h.FromTerminal, "Your shell's", "A desktop's") + "; an entry's " + []string{"is used", "goes last", "is ignored"}[h.OwnPath]
		folder := either(h.StartsAtRoot, "`/`", either(h.HonoursCwd, "`cwd`, else the project or home", "The project, else home"))
		page.WriteString("| " + c.Name + " |")
		for i, cell := range []string{c.describeEnvironment(), path, folder, describeForms(h.Expands), limit, call} {
			fact := launch.Facts(1 << i)
			fmt.Fprintf(&page, " %s (*%s*) |", cell, either(h.Tried&fact != 0, "tried", either(h.Assumes(fact), "assumed", "read")))
		}
		page.WriteString("\n")
	}
	page.WriteString("\n## Logs\n\nThese are the [logs](logs.md) that are read unasked.\n\n| Client | Logs |\n|---|---|\n")
	for _, c := range clients {
		var logs []string
		for _, l := range c.logs {
			logs = append(logs, l.describe())
		}
		if logs != nil {
			fmt.Fprintf(&page, "| %s | %s |\n", c.Name, strings.Join(logs, "<br>"))
		}
	}
	generated.Check(t, "../docs/reference/client-table.md", page.String())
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
