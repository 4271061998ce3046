package yamledit_test

import (
	"testing"

	"sightglass/internal/config/yamledit"
	"sightglass/internal/testkit/edittest"
	"sightglass/internal/testkit/seeds"
)

func FuzzYAML(f *testing.F) {
	edittest.Fuzz(f, yamledit.Parse, nil, append(seeds.Files(f, "../../../configfinder/testdata/homes", ".yaml"),
		"%YAML 1.2\n---\na: &x\n  b: [1, 'c', {d: e}] # f\ng:\n  <<: *x\n  ? h\n  : !!str i\n", "- a: >-\r\n    b\r\n  c: |+\r\n    d\r\n\r\n- - \"e\"\r\n  - []\r\n-",
	)...)
}
