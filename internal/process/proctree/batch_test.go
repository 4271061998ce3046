package proctree

import "testing"

func TestBatchLine(t *testing.T) {
	got, err := batchLine(`C:\Program Files\npx.cmd`, []string{"-y", "@scope/a", "", "a&b", `say "hi"`, `"a&b c"`, `5" & up`, `C:\my dir\`, "%PATH%"})
	const want = `cmd.exe /e:on /v:off /d /s /c ""C:\Program Files\npx.cmd" -y @scope/a "" "a&b" "say \"hi\"" "\"a"&"b c\"" "5"" & up" "C:\my dir\\" "%%cd:~,%PATH%%cd:~,%""`
	if err != nil || got != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
	if _, err := batchLine("a.cmd", []string{"two\nlines"}); err == nil {
		t.Error("a line break was accepted")
	}
}
