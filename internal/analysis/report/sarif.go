package report

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/base/version"
)

// A Session is the report on one trace.
type Session struct {
	Server string
	Path   string // of the trace; empty for a pipe
	Report lint.Report
}

type object = map[string]any

func text(s string) object { return object{"text": s} }

func level(s lint.Severity) string {
	if s == lint.Info {
		return "note"
	}
	return string(s)
}

// SARIF returns the document, to be encoded as JSON. It has one run, with a descriptor for every rule. Paths under dir are given relative to it.
func SARIF(dir string, sessions ...Session) any {
	rules, results, notes := []object{}, []object{}, []object{}
	for _, r := range lint.Rules {
		rules = append(rules, descriptor(r))
	}
	for _, s := range sessions {
		for _, f := range s.Report.Findings {
			results = append(results, result(s, f, dir))
		}
		for _, skip := range s.Report.Skipped {
			notes = append(notes, object{
				"level": "note", "associatedRule": object{"id": skip.Rule}, "message": text(s.Server + ": " + skip.Rule + " was skipped. " + skip.Reason),
			})
		}
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "Sightglass", "version": version.Number, "rules": rules}},
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": distinct(notes)}},
			"results":     results,
		}},
	}
}

// distinct drops repeats, which many sessions of one server give.
func distinct(notes []object) []object {
	seen := map[string]bool{}
	return slices.DeleteFunc(notes, func(note object) bool {
		key := fmt.Sprint(note["message"])
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}

func descriptor(r *lint.Rule) object {
	d := object{
		"id": r.ID, "shortDescription": text(r.Summary), "fullDescription": text(r.Summary + " " + r.Why), "help": text(r.Fix),
		"defaultConfiguration": object{"level": level(r.Severity), "enabled": !r.Needs.OptIn},
	}
	if source, _, _ := strings.Cut(r.Source, " "); strings.HasPrefix(source, "https://") {
		d["helpUri"] = source
	}
	return d
}

func result(s Session, f lint.Finding, dir string) object {
	// Record n is on line n+1, unless records were lost.
	line := max(f.Evidence[0].Seq, 0) + 1
	return object{
		"ruleId": f.Rule, "ruleIndex": slices.IndexFunc(lint.Rules, func(r *lint.Rule) bool { return r.ID == f.Rule }),
		"level": level(f.Severity), "message": text(f.Message + " " + f.Fix), "occurrenceCount": f.Count,
		"locations": []object{{"physicalLocation": object{"artifactLocation": object{"uri": uri(s.Path, dir)}, "region": object{"startLine": line}}}},
		// This leaves out the trace, so that a finding is the same one in the next recording.
		"partialFingerprints": object{"sightglass/v1": fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{s.Server, f.Rule, f.Tool, f.Message})))},
		"properties":          object{"server": s.Server, "fault": f.Fault, "tool": f.Tool, "clients": f.Clients, "evidence": f.Evidence},
	}
}

func uri(path, dir string) string {
	if path == "" {
		return "stdin"
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return (&url.URL{Path: filepath.ToSlash(relative)}).String()
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
