//go:build unix

package launch

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/testkit/product"
)

// launchdPath is what an app gets when it is opened from Finder or the Dock.
const launchdPath = "/usr/bin:/bin:/usr/sbin:/sbin"

func (d disk) finder() System {
	s := d.system(launchdPath).With("HOME", string(d))
	s.OS = "darwin"
	return s
}

func TestMacOSDefaults(t *testing.T) {
	s := newDisk(t, nil).finder()
	if got := loginShell(s); got != "/bin/zsh" {
		t.Errorf("the shell is %s", got)
	}
	desktop := s.With("PATH", "/opt/homebrew/bin:"+launchdPath).With("NVM_DIR", "/nvm").Desktop()
	if !slices.Equal(desktop.Names(), []string{"HOME", "PATH"}) || desktop.Get("PATH") != launchdPath || !desktop.HasDisplay() {
		t.Errorf("a desktop app has %q", desktop.Env)
	}
}

// Homebrew's line goes in the login profile, and a version manager's in the interactive one.
func TestRealShellsRescueAServerFromFinder(t *testing.T) {
	for name, profiles := range map[string]map[string]string{
		"zsh":  {".zprofile": `export PATH="@/homebrew/bin:$PATH"`, ".zshrc": `echo Welcome; export PATH="@/Application Support/npx:$PATH"`},
		"bash": {".bash_profile": `export PATH="@/homebrew/bin:$PATH"`, ".bashrc": `echo Welcome; export PATH="@/Application Support/npx:$PATH"`},
		"fish": {".config/fish/config.fish": "status is-login; and set -p PATH @/homebrew/bin\nstatus is-interactive; and set -p PATH '@/Application Support/npx'"},
		"tcsh": {".tcshrc": "echo Welcome\nsetenv PATH \"@/Application Support/npx:@/homebrew/bin:$PATH\"\n"},
	} {
		t.Run(name, func(t *testing.T) {
			shell := product.Runtime(t, name)
			profiles["Application Support/npx/notes-npx"] = "#!/usr/bin/env notes-node\n"
			profiles["homebrew/bin/notes-node"] = "#!/bin/sh\necho started\n"
			profiles[".local/share/fish/generated_completions/none"] = "" // else fish starts to make them
			d := newDisk(t, profiles)
			finder := d.finder().With("SHELL", shell)

			terminal := AskTerminal(finder)
			rescue, err := terminal.Rescue("notes-npx")
			if err != nil {
				t.Fatalf("%v; PATH is %s; %s", err, terminal.Get("PATH"), terminal.Problem)
			}
			plan, err := finder.Desktop().Resolve([]string{"notes-npx"}, rescue, nil)
			if err != nil {
				t.Fatal(err)
			}
			server := exec.Command(plan.Program)
			server.Env = plan.Env
			if out, err := server.CombinedOutput(); string(out) != "started\n" {
				t.Errorf("%v: %s, with %+v", err, out, rescue)
			}
		})
	}
}

func TestMacOSInstallersAreFoundWithoutAShell(t *testing.T) {
	programs := []string{
		"Library/Application Support/fnm/node-versions/v22.1.0/installation/bin/a", "Library/pnpm/b", "Library/Python/3.13/bin/c",
		"brew/opt/node-22/bin/d", ".orbstack/bin/e",
	}
	files := map[string]string{}
	for _, program := range programs {
		files[program+"-server"] = ""
	}
	d := newDisk(t, files)
	terminal := Terminal{System: d.finder().With("HOMEBREW_PREFIX", d.long("@/brew"))}
	for _, program := range programs {
		name := program[strings.LastIndex(program, "/")+1:] + "-server"
		if got := terminal.Locate(name); !slices.Equal(got, []string{d.long("@/" + program + "-server")}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
