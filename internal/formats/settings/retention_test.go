package settings

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func TestLimitsThatAreInDoubt(t *testing.T) {
	for text, doubted := range map[string]bool{
		"Retention:\n  maxSize: 2 GB\n  max-age: 6 months": false, "retention.max_size: off": false, "retention:": false, "slow: x\nnew: 1": false,
		"retention:\n  max_size: 50": true, "retention:\n  max_size: 1,5GB": true, "retention:\n  max_sise: 50GiB": true, "max_size: 50GiB": true,
		"retension:\n  max_size: 50GiB": true, "retention: 30d": true, "retention.max_age: 6m": true, "retention.max_age: 30": true,
		"retention.max_age: -1d": true, "retention.max_age: 999y": true, "retention.session_limit: 1KiB": true, "retention.max_size: [1]": true,
	} {
		path := filepath.Join(t.TempDir(), "settings.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if s, err := Load(path); err != nil || (s.Retention.Doubt != nil) != doubted {
			t.Errorf("%q gives %+v, %v", text, s.Retention, err)
		}
	}
}

func TestLimitsReadBackAsTheyAreShown(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		size := rapid.Int64Range(1, 5000).Draw(t, "size") * rapid.SampledFrom([]int64{1, 1e3, 1 << 10, 1e6, 1 << 20, 1e9, 1 << 30}).Draw(t, "unit")
		if got, err := ParseSize(limitText(size)); got != size {
			t.Fatalf("%s gives %d, %v", limitText(size), got, err)
		}
		age := time.Duration(rapid.IntRange(1, 5000).Draw(t, "age")) * rapid.SampledFrom([]time.Duration{time.Second, time.Minute, time.Hour, day}).Draw(t, "unit")
		if got, err := ParseAge(ageText(age)); got != age {
			t.Fatalf("%s gives %v, %v", ageText(age), got, err)
		}
	})
}
