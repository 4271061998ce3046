//go:build unix

package launch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A disk is a scratch folder, which the tests' strings call @.
type disk string

// newDisk writes executable files, and plain ones where the text is "plain".
func newDisk(t *testing.T, files map[string]string) disk {
	t.Helper()
	d := disk(t.TempDir())
	for name, text := range files {
		path, mode := filepath.Join(string(d), name), os.FileMode(0o755)
		if text == "plain" {
			mode = 0o644
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(d.long(text)), mode)); err != nil {
			t.Fatal(err)
		}
	}
	return d
}

func (d disk) long(s string) string  { return strings.ReplaceAll(s, "@", string(d)) }
func (d disk) short(s string) string { return strings.ReplaceAll(s, string(d), "@") }

func (d disk) system(path string) System {
	return System{OS: "linux", Dir: string(d), Env: []string{"PATH=" + d.long(path)}}
}

func TestFind(t *testing.T) {
	d := newDisk(t, map[string]string{
		"a/tool": "plain", "b/tool": "", "c/tool/inside": "", "here": "", "w/npx": "", "w/npx.cmd": "",
	})
	for _, c := range []struct {
		os, path, command, want string
		err                     error
	}{
		{"linux", "@/c:@/a:@/b", "tool", "@/b/tool", nil},
		{"linux", "b", "tool", "@/b/tool", nil},
		{"linux", "@/a:", "here", "@/here", nil},
		{"linux", "@/a", "./b/tool", "@/b/tool", nil},
		{"linux", "@/a", "tool", "@/a/tool", ErrNotExecutable},
		{"linux", "@/a", "here", "", ErrNotOnPath},
		{"linux", "@/b", "@/none", "", ErrMissing},
		{"linux", "@/b", "@/c/tool", "", ErrFolder},
		{"windows", `@/a;"@/w"`, "npx", "@/w/npx.cmd", nil},
	} {
		s := d.system(c.path)
		s.OS = c.os
		if got, err := s.Find(d.long(c.command)); d.short(got) != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s on %s: got %q, %v; want %q, %v", c.command, c.path, got, err, c.want, c.err)
		}
	}
}

func TestWordsKeepsAPathWithASpaceWhole(t *testing.T) {
	d := newDisk(t, map[string]string{"my tools/server": ""})
	if words, err := d.system("").Words(d.long("@/my tools/server")); err != nil || len(words) != 1 {
		t.Errorf("got %q, %v", words, err)
	}
}

func TestInterpreter(t *testing.T) {
	for text, want := range map[string]string{
		"#!/usr/bin/env node\n":                 "node",
		"#! /usr/bin/python3 -u\n":              "/usr/bin/python3",
		"#!/usr/bin/env -S A=1 deno run\n":      "deno",
		"#!/usr/bin/env -S -u NODE_PATH node\n": "node",
		"#!/bin/sh\r\n":                         "/bin/sh\r",
		"\x7fELF":                               "",
		"#!":                                    "",
	} {
		if got := Interpreter(newDisk(t, map[string]string{"script": text}).long("@/script")); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
