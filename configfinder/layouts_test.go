package configfinder

import (
	"strings"
	"testing"
)

func TestEveryLayoutOfAYAMLCommandComesBack(t *testing.T) {
	commands := []string{
		" a # c", "  'a'", "\n    a", " # c\n    a", " a\n    b", " \"a\n    b\"", " !!str a", " &x a", " a,b", " !!str >-\n    a", " &x |-\n    a",
		" >-\n    a", " >- # c\n    a\n\n    b", " |2+\n     a\n", "\n    >-\n     a",
	}
	lists := []string{"", "  args: []\n", "  args: [b] # c\n", "  args: [ # c\n    b,\n  ]\n", "  args:\n    [b]\n", "  args:\n  - b\n", "  args: [ ]\n"}
	for _, command := range commands {
		for _, args := range lists {
			text := "mcpServers:\n- name: a\n  command:" + command + "\n" + args + "  env: {}\n"
			for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
				if n := wrapsAndUnwraps(t, continueDev.parse("config.yaml", "", []byte(text))); n != 1 {
					t.Errorf("%q cannot be wrapped", text)
				}
			}
		}
	}
}
