package proctree

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func kernelArgs(program string, args, env []string) []byte {
	raw := append(binary.NativeEndian.AppendUint32(nil, uint32(len(args))), program...)
	raw = append(raw, make([]byte, 8-len(program)%8)...)
	return append(raw, strings.Join(slices.Concat(args, env), "\x00")+"\x00\x00\x00ptr_munge=\x00"...)
}

func TestMacOSProcessArguments(t *testing.T) {
	const claude = "/Applications/Claude.app/Contents/MacOS/Claude"
	for name, c := range map[string]struct {
		program   string
		args, env []string
		home      string
	}{
		"an app":                {claude, []string{claude}, []string{"USER=me", "HOME=/Users/my name"}, "/Users/my name"},
		"an empty argument":     {"/opt/homebrew/bin/node", []string{"node", "", "a b"}, []string{"HOME=/Users/me"}, "/Users/me"},
		"HOME as an argument":   {"/usr/bin/env", []string{"env", "HOME=/tmp", "node"}, []string{"JAVA_HOME=/j", "HOME=/Users/me"}, "/Users/me"},
		"a hidden environment":  {"/bin/zsh", []string{"-zsh"}, nil, ""},
		"a title for arguments": {"/usr/local/bin/node", []string{"npm exec notes", "", ""}, []string{"", "", "HOME=/Users/me"}, "/Users/me"},
	} {
		got := parseProcArgs(kernelArgs(c.program, c.args, c.env))
		if got.program != c.program || !slices.Equal(got.args, c.args) || got.home() != c.home {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestMacOSProcessArgumentsCutAnywhere(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		args := rapid.SliceOfN(rapid.StringMatching(`[a-z =/é]+`), 1, 5).Draw(t, "args")
		raw := kernelArgs("/bin/tool", args, []string{"HOME=/Users/me"})
		got := parseProcArgs(raw[:rapid.IntRange(0, len(raw)).Draw(t, "length")])
		const whole = "/Users/me"
		if !strings.HasPrefix(strings.Join(args, "\x00"), strings.Join(got.args, "\x00")) || !strings.HasPrefix(whole, got.home()) {
			t.Fatalf("got %q", got)
		}
	})
}
