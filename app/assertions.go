package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"sightglass/internal/analysis/assert"
	"sightglass/internal/base/bom"
	"sightglass/internal/base/safewrite"
	"sightglass/internal/formats/trace"
)

type assertionsTab struct{ *shared }

func (ui *assertionsTab) routes() []route {
	return []route{
		get("openRules", ui.openRules),
		post("saveRules", ui.saveRules),
		getSteady("draftRules", ui.draftRules),
		getSteady("runRules", ui.runRules),
	}
}

// maxRulesFile is the largest rules file that the editor takes.
const maxRulesFile = 1 << 20

type rulesFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// rulesPath keeps the page to YAML files, so that it cannot read or replace just anything.
func (ui *assertionsTab) rulesPath(typed string) (string, error) {
	path := ui.typedPath(typed)
	if !isYAML(path) {
		return "", fmt.Errorf("%s is not a rules file: its name must end in .yaml or .yml", path)
	}
	return path, nil
}

func (ui *assertionsTab) openRules(file filePath) (rulesFile, error) {
	path, err := ui.rulesPath(file.Path)
	if err != nil {
		return rulesFile{}, err
	}
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxRulesFile) {
		return rulesFile{}, fmt.Errorf("%s must be a file of at most 1 MiB", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return rulesFile{}, err
	}
	return rulesFile{path, string(bom.Decode(text))}, nil
}

type rulesSaving struct {
	rulesFile
	// Opened is the file that the editor holds, with the text that it had then. It is empty for new rules.
	Opened rulesFile `json:"opened"`
}

// saveRules replaces only the file that the rules came from, and only if nothing else has changed it.
func (ui *assertionsTab) saveRules(file rulesSaving) (rulesFile, error) {
	path, err := ui.rulesPath(file.Path)
	if err != nil {
		return rulesFile{}, err
	}
	if _, missing := os.Lstat(path); missing != nil {
		err = cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(file.Text), 0o644))
	} else if file.Opened.Path != path {
		err = errors.New("a file of that name exists: open it, or choose another name")
	} else if before, _ := os.ReadFile(path); string(bom.Decode(before)) != file.Opened.Text {
		err = safewrite.ErrChanged
	} else {
		err = safewrite.Replace(path, before, []byte(file.Text))
	}
	if err != nil {
		return rulesFile{}, fmt.Errorf("cannot save %s: %s", path, trace.Cause(err))
	}
	return rulesFile{path, file.Text}, nil
}

func (ui *assertionsTab) draftRules(ref sessionRef) (rulesFile, error) {
	if err := ui.sessions.permit(ref.Session); err != nil {
		return rulesFile{}, err
	}
	text, err := assert.Draft(ref.Session)
	return rulesFile{Text: text}, err
}

type assertion struct {
	rulesFile
	Session string `json:"session"`
}

type resultList struct {
	Results []assert.Result `json:"results"`
	Of      sessionItem     `json:"of"`
	Command string          `json:"command"` // that does the same with the saved file
}

func (ui *assertionsTab) runRules(run assertion) (resultList, error) {
	summary, err := ui.sessions.find(run.Session)
	if err != nil {
		return resultList{}, err
	}
	rules, err := assert.Parse([]byte(run.Text))
	if err != nil {
		return resultList{}, err
	}
	results, err := assert.Run(run.Session, rules)
	return resultList{results, newSessionItem(&summary), ui.workspace.System.ForShell([]string{"sightglass", "assert", "--rules", run.Path, run.Session})}, err
}
