package launch

import (
	"slices"
	"strings"
	"testing"
)

func TestSubstitute(t *testing.T) {
	env := []string{"A=${A}", "EMPTY=", "OWN=mine", "ASKED=${input:key}", "ALIAS=${B}", "HEADER=Bearer $A", "OTHER=${OTHER}"}
	argv := strings.Fields("${A} ${env:A} $A/x %A% $AB $A_1 ${AB} $a $B")
	s := System{OS: "linux", Env: slices.Clone(env)}
	given := slices.Clone(argv)
	got, args := s.Substitute(given, map[string]string{"A": "1", "B": "$A", "EMPTY": "2", "OWN": "3", "ASKED": "4", "ALIAS": "5"})
	if want := strings.Fields("1 1 1/x 1 $AB $A_1 ${AB} $a $A"); !slices.Equal(args, want) {
		t.Errorf("the arguments are %q", args)
	}
	if want := []string{"A=1", "EMPTY=2", "OWN=mine", "ASKED=4", "ALIAS=$A", "HEADER=Bearer 1", "OTHER=${OTHER}", "B=$A"}; !slices.Equal(got.Env, want) {
		t.Errorf("the environment is %q", got.Env)
	}
	if !slices.Equal(s.Env, env) || !slices.Equal(given, argv) {
		t.Errorf("the input became %q and %q", s.Env, given)
	}
}

func TestSubstituteIgnoresCaseOnWindows(t *testing.T) {
	got, args := System{OS: "windows", Env: []string{"AppData="}}.Substitute([]string{`%appdata%\x`}, map[string]string{"APPDATA": `C:\a`})
	if args[0] != `C:\a\x` || !slices.Equal(got.Env, []string{`AppData=C:\a`}) {
		t.Errorf("got %q and %q", args, got.Env)
	}
}
