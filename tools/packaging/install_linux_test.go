package packaging

import (
	"strings"
	"testing"
)

func built(t *testing.T) source {
	s := newSource(t)
	s.fake("source/build/bin/sightglass", `echo "$*"`)
	s.fake("source/build/bin/sightglass-app", "")
	return s
}

func TestInstallAndUninstall(t *testing.T) {
	for variables, place := range map[string]string{
		"":                               ".local",
		"PREFIX='~/my apps'":             "my apps",
		"PREFIX=../here/":                "here",
		"DESTDIR='~/a root' PREFIX=/usr": "a root/usr",
	} {
		s := built(t)
		s.fake("fakes/id", "echo 1000")
		s.Write(place+"/bin/other", "", 0o755)
		files := func() []string { return strings.Fields(s.run("cd '" + s.Path(place) + "'; find . -type f")) }
		s.run("make -o build install " + variables)
		if got := files(); len(got) != 9 || s.read(place+"/share/zsh/site-functions/_sightglass") != "completion zsh\n" {
			t.Errorf("%s installed %v", variables, got)
		}
		s.run("make uninstall " + variables)
		if got := files(); len(got) != 1 || strings.Contains(s.read("calls"), "sightglass uninstall") {
			t.Errorf("%s left %v, after the calls\n%s", variables, got, s.read("calls"))
		}
	}
}

func TestTheDesktopEntryQuotesItsPath(t *testing.T) {
	s := built(t)
	s.run(`DESTDIR=~/root PREFIX='/a b/100%/$"\' build/install.sh`)
	wantInOrder(t, s.read(`root/a b/100%/$"\/share/applications/sightglass.desktop`), `Exec="/a b/100%%/\\$\\"\\\\/bin/sightglass-app" %F`)
}

func TestUninstallOffersToLeaveOnlyToTheUserOnATerminal(t *testing.T) {
	for variables, want := range map[string]bool{"": true, "SUDO_USER=someone": false, "DESTDIR=/": false} {
		s := built(t)
		s.run("PREFIX=~/apps build/install.sh")
		s.run("script -qec 'make uninstall PREFIX=~/apps " + variables + "' /dev/null")
		if asked := strings.HasSuffix(s.read("calls"), "sightglass uninstall\n"); asked != want || s.read("apps/bin/sightglass") != "" {
			t.Errorf("with %q the calls were\n%s", variables, s.read("calls"))
		}
	}
}
