package launch

import (
	"os/exec"
	"path"
	"strings"
	"testing"

	"sightglass/internal/testkit/product"
)

func TestForShell(t *testing.T) {
	words := []string{"sightglass", "--rules", "it's $(here).yaml"}
	for system, want := range map[string]string{
		"linux":   `sightglass --rules 'it'\''s $(here).yaml'`,
		"windows": `sightglass --rules 'it''s $(here).yaml'`,
	} {
		if got := (System{OS: system}).ForShell(words); got != want {
			t.Errorf("%s: got %s, want %s", system, got, want)
		}
	}
}

func TestForShellFollowsTheUsersShell(t *testing.T) {
	words := []string{"my tool", `{"a":"it's\\"}`, "-a.b", "#!"}
	for _, c := range []struct{ os, shell, want string }{
		{"linux", "/usr/bin/fish", `'my tool' '{"a":"it\'s\\\\"}' -a.b '#!'`},
		{"darwin", "/bin/tcsh", `'my tool' '{"a":"it'\''s\\"}' -a.b '#'\!''`},
		{"darwin", "/usr/local/bin/pwsh", `& 'my tool' '{"a":"it''s\\"}' '-a.b' '#!'`},
		{"windows", `C:\Git\usr\bin\bash.exe`, `'my tool' '{"a":"it'\''s\\"}' -a.b '#!'`},
	} {
		if got := (System{OS: c.os, Env: []string{"SHELL=" + c.shell}}).ForShell(words); got != c.want {
			t.Errorf("%s: got %s, want %s", c.shell, got, c.want)
		}
	}
}

func TestEachInstalledShellGetsTheWordsBack(t *testing.T) {
	words := []string{"", "a b", `{"q":"it's \"x\" \\"}`, `\`, `\'`, "$HOME", "`id`", "$(id)", "(id)", "#x", "=ls", "~", "*", "{a,b}", "!!", "a\nb", "’;é", "-a.b", "%self", "@x", "a,b", "k=v"}
	if Here().Windows() {
		t.Skip("there is no /usr/bin/printf")
	}
	for _, name := range []string{"sh", "bash", "zsh", "fish", "build/tools/pwsh/bin/pwsh"} {
		t.Run(path.Base(name), func(t *testing.T) {
			shell := product.Runtime(t, name)
			s := System{OS: "linux", Env: []string{"SHELL=" + shell, "HOME=" + t.TempDir(), "LANG=C.UTF-8", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off"}}
			cmd := exec.Command(shell, "-c", s.ForShell(append([]string{"/usr/bin/printf", "<%s>"}, words...)))
			cmd.Env = s.Env
			if got, err := cmd.Output(); err != nil || string(got) != "<"+strings.Join(words, "><")+">" {
				t.Errorf("%s printed %s (%v)", cmd.Args[2], got, err)
			}
		})
	}
}
