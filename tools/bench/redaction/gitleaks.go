package main

import (
	"encoding/json"
	"os/exec"
)

// findings returns the secrets that gitleaks finds in each file of a folder, with its default rules.
func findings(folder string) map[string][]string {
	if *gitleaks == "" {
		return nil
	}
	command := exec.Command(*gitleaks, "dir", ".", "--exit-code=0", "--report-format=json", "--report-path=-", "--max-target-megabytes=2")
	command.Dir = folder // its rules skip any path that has node_modules in it
	report, err := command.Output()
	check(err)
	var all []struct{ File, Secret string }
	check(json.Unmarshal(report, &all))
	byFile := map[string][]string{}
	for _, finding := range all {
		byFile[folder+"/"+finding.File] = append(byFile[folder+"/"+finding.File], finding.Secret)
	}
	return byFile
}
