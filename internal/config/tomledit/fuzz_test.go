package tomledit_test

import (
	"testing"

	"sightglass/internal/config/tomledit"
	"sightglass/internal/testkit/edittest"
	"sightglass/internal/testkit/seeds"
)

func FuzzTOML(f *testing.F) {
	edittest.Fuzz(f, tomledit.Parse, nil, append(seeds.Files(f, "../../../configfinder/testdata/homes", ".toml"),
		"a.b = [1, 'c', # d\r\n  \"\"\"\r\ne\"\"\",]\r\n[f.\"g h\"]\r\ni = {j = 1979-05-27, k = []}\r\n", "[[a]]\nb = 0x1f\n[[a]]\n[a.c]\nd = true",
	)...)
}
