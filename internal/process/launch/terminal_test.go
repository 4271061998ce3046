//go:build unix

package launch

import (
	"os"
	"strings"
	"testing"
)

// shell returns a system whose login shell runs profile, and then the command it is given.
func shell(t *testing.T, name, profile string) (disk, System) {
	d := newDisk(t, map[string]string{name: "#!/bin/sh\n" + profile + "\nwhile [ \"$1\" != -c ]; do shift; done\neval \"$2\"\n"})
	return d, d.system("/usr/bin:/bin").With("HOME", string(d)).With("SHELL", d.long("@/"+name))
}

func TestAskTerminal(t *testing.T) {
	const own = "/usr/bin:/bin"
	for name, c := range map[string]struct{ shell, profile, want string }{
		"quiet":             {"zsh", "PATH=@/nvm:relative:/bin", "@/nvm:/bin:/usr/bin"},
		"noisy":             {"zsh", `printf 'PATH=/wrong\0\033[1mhi'; echo oops >&2; trap 'echo bye' EXIT; PATH=@/nvm`, "@/nvm:" + own},
		"asks a question":   {"zsh", "read answer; PATH=@/nvm", "@/nvm:" + own},
		"interactive exits": {"zsh", `[ "$2" = -i ] && exit 1; PATH=@/login`, "@/login:" + own},
		"interactive hangs": {"zsh", `[ "$2" = -i ] && sleep 600; PATH=@/login`, "@/login:" + own},
		"bash has two":      {"bash", `[ "$1" = -l ] && PATH=@/login || PATH=@/rc`, "@/login:@/rc:" + own},
		"always exits":      {"zsh", "exit 0", own},
		"always hangs":      {"tcsh", "sleep 600", own},
	} {
		// Files are written before any test forks: a child that inherits one open for writing makes it busy.
		d, s := shell(t, c.shell, c.profile)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			terminal := AskTerminal(s)
			if got := d.short(terminal.Get("PATH")); got != c.want || strings.Contains(terminal.Problem, s.Get("SHELL")) != (c.want == own) {
				t.Errorf("PATH is %s, want %s; problem: %q", got, c.want, terminal.Problem)
			}
		})
	}
}

func TestMissingShellIsAProblem(t *testing.T) {
	d := newDisk(t, nil)
	if terminal := AskTerminal(d.system("/bin").With("SHELL", d.long("@/gone"))); terminal.Problem == "" || terminal.Get("PATH") != "/bin" {
		t.Errorf("got %+v", terminal)
	}
}

func TestFnmsLinkForOneShellIsResolved(t *testing.T) {
	d := newDisk(t, map[string]string{"fnm_multishells/other": ""})
	if err := os.Symlink(d.long("@/v22"), d.long("@/fnm_multishells/123")); err != nil {
		t.Fatal(err)
	}
	if got := d.short(lasting(d.long("@/fnm_multishells/123/bin"))); got != "@/v22/bin" {
		t.Errorf("got %s", got)
	}
}
