//go:build unix

package packaging

import (
	"os"
	"strings"
	"testing"

	"sightglass/internal/base/version"
)

func TestVersion(t *testing.T) {
	const commit = "git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a; "
	const repository = "git init -q; " + commit
	for name, c := range map[string]struct{ before, want string }{
		"an archive":                       {"", "0.4.2"},
		"an archive in another repository": {"(cd ..; " + repository + "git tag v9.0.0); ", "0.4.2"},
		"a clone with no tags":             {repository, "0.4.2"},
		"a tag that is no version":         {repository + "git tag vendor; ", "0.4.2"},
		"a tag":                            {repository + "git tag v1.2.3; ", "1.2.3"},
		"past a tag":                       {repository + "git tag v1.2.3; " + commit, "1.2.3-1"},
		"a variable":                       {repository + "git tag v1.2.3; VERSION=v2.0.0-rc.1 ", "2.0.0-rc.1"},
	} {
		if got, _, _ := strings.Cut(newSource(t).run(c.before+"build/version.sh"), "-g"); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestVersionOfThisSource(t *testing.T) {
	text, err := os.ReadFile("../../internal/base/version/version.go")
	if err != nil {
		t.Fatal(err)
	}
	s := newSource(t)
	s.Write("source/internal/base/version/version.go", string(text), 0o644)
	if got := s.run("build/version.sh"); got != version.Number {
		t.Errorf("got %s, want %s", got, version.Number)
	}
}

// pip reads the plugin's version before any of our code can run, so that is the one copy of the number.
func TestThePytestPluginHasTheSameVersion(t *testing.T) {
	text, err := os.ReadFile("../../integrations/pytest/pyproject.toml")
	if want := `version = "` + version.Number + `"`; !strings.Contains(string(text), want) {
		t.Errorf("pyproject.toml lacks %s (%v)", want, err)
	}
}

func TestNothingIsCompiledWithABadVersion(t *testing.T) {
	s := newSource(t)
	s.fake("fakes/go", "")
	for _, bad := range []string{"1.2", "latest", "1.2.3 -X a=b", "1.2.3\nx", "1.2.3-a/b"} {
		s.Env = append(s.Env, "VERSION="+bad)
		if out, err := s.try("build/compile.sh sightglass out"); err == nil || !strings.Contains(out, "is not a version") || s.read("calls") != "" {
			t.Errorf("%q gave %v: %s", bad, err, out)
		}
	}
}
