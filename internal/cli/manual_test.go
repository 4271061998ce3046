package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"sightglass/internal/testkit/generated"
)

func TestGeneratedManual(t *testing.T) {
	root := new(invocation).root(commands...)
	var page strings.Builder
	fmt.Fprintf(&page, "%s\n\nEvery command takes these flags:\n\n%s\n", sessionHelp, fenced(root.PersistentFlags().FlagUsages()))
	var all []*cobra.Command
	for _, cmd := range root.Commands() {
		all = append(append(all, cmd), cmd.Commands()...)
	}
	for _, cmd := range all {
		if cmd.Hidden {
			continue
		}
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.Name())
		}
		about := strings.TrimSpace(strings.TrimSuffix(cmd.Long, sessionHelp))
		if about == "" {
			about = cmd.Short + "."
		}
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n%s\n", strings.TrimPrefix(cmd.CommandPath(), "sightglass "), about,
			fenced(cmd.Parent().CommandPath()+" "+cmd.Use+"\n"+cmd.LocalNonPersistentFlags().FlagUsages()+"\nFor example:\n"+cmd.Example))
	}
	generated.Page(t, "commands.md", generated.Blocks{"commands": page.String()})
}

func fenced(text string) string { return "```\n" + strings.TrimRight(text, "\n") + "\n```" }
