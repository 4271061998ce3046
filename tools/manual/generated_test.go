package manual

import (
	"go/doc"
	"io/fs"
	"os"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"sightglass/internal/testkit/generated"
)

func TestGeneratedPackages(t *testing.T) {
	rows := [][]string{{"Folder", "Job"}}
	for _, top := range []string{"app", "cmd", "configfinder", "proxy", "internal"} {
		err := fs.WalkDir(os.DirFS(root), top, func(folder string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || !entry.IsDir():
				return err
			case entry.Name() == "testdata":
				return fs.SkipDir
			}
			source := generated.ReadSource(t, folder)
			if source.Doc != "" {
				rows = append(rows, []string{"[`" + folder + "`](../../" + folder + ")", new(doc.Package).Synopsis(source.Doc)})
			} else if len(source.Comments) > 0 {
				t.Errorf("%s needs a package comment", folder)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	generated.Page(t, "packages.md", generated.Blocks{"packages": generated.Table(rows)})
}

func TestGeneratedAction(t *testing.T) {
	var action struct{ Inputs, Outputs yaml.Node } // nodes keep the file's order
	text, err := os.ReadFile(generated.Path("action.yml"))
	if err == nil {
		err = yaml.Unmarshal(text, &action)
	}
	if err != nil {
		t.Fatal(err)
	}
	table := func(heading string, members []*yaml.Node) string {
		rows := [][]string{{heading, "Meaning"}}
		for i := 0; i < len(members); i += 2 {
			var member struct{ Description, Default string }
			if err := members[i+1].Decode(&member); err != nil {
				t.Fatal(err)
			}
			meaning := strings.TrimSuffix(member.Description, ".") + "."
			if member.Default != "" {
				meaning += " The default is " + generated.Code(member.Default) + "."
			}
			rows = append(rows, []string{generated.Code(members[i].Value), meaning})
		}
		return generated.Table(rows)
	}
	generated.Page(t, "ci.md", generated.Blocks{"inputs": table("Input", action.Inputs.Content), "outputs": table("Output", action.Outputs.Content)})
}
