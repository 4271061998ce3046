package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"sightglass/internal/redact"
)

const largestFile = 1 << 20

// credentialLike excuses a file that holds what a reader would take for a credential: a private key,
// a JWT, a password in a URL, an Authorization or Cookie header with a value, a password that is
// assigned a quoted word, or a key that is assigned 32 hex digits.
// It shares nothing with the rules that it judges.
const credentialLike = `-----BEGIN [A-Z ]*PRIVATE KEY-----|eyJ[\w-]{10,}\.eyJ|://[^\s/:@"']*:[^\s/@"']+@` +
	`|Authorization: (?:Basic|Bearer) [\w+/]{8}|Cookie: \w+=\w` +
	`|(?i:password|passwd|secret)["']?\s*:?[:=]\s*["'][\w!@#$%+/=-]+["']|(?i:key|secret)["']?\s*:?[:=]\s*["'][[:xdigit:]]{32}`

// reportDamage counts the text files in a folder that come back altered.
func reportDamage(folder string) bool {
	folder, err := filepath.EvalSymlinks(folder)
	check(err)
	excuse, flagged := regexp.MustCompile(credentialLike), findings(folder)
	var files, altered, damaged, byGitleaks int
	check(filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		if info, err := entry.Info(); err != nil || info.Size() > largestFile {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
			return err
		}
		if files++; len(flagged[path]) > 0 {
			byGitleaks++
		}
		if stored := recorded(string(data)); stored != string(data) {
			if altered++; !excuse.Match(data) {
				damaged++
			}
			if *verbose {
				showChange(path, string(data), stored)
			}
		}
		return nil
	}))
	fmt.Printf("%s: %d files, %d altered (%.2f%%), %d of them with no credential-like literal (%.2f%%)",
		folder, files, altered, percent(altered, files), damaged, percent(damaged, files))
	if *gitleaks != "" {
		fmt.Printf("; gitleaks flags %d (%.2f%%)", byGitleaks, percent(byGitleaks, files))
	}
	fmt.Println()
	return percent(damaged, files) <= mostDamage
}

// showChange prints a file's first removal.
func showChange(path, text, stored string) {
	const context = 50
	at := 0
	for at < len(text) && at < len(stored) && text[at] == stored[at] {
		at++
	}
	fmt.Printf("%s (%d): %q\n", filepath.Base(path), strings.Count(stored, redact.Marker), text[max(at-context, 0):at]+"«"+text[at:min(at+context, len(text))])
}
