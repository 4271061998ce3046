package record

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"sightglass/internal/base/home"
	"sightglass/internal/formats/settings"
)

func TestThePrunerRestsUnlessMuchWasWritten(t *testing.T) {
	for _, c := range []struct {
		until   time.Duration
		written int64
		want    bool
	}{{time.Minute, 10, true}, {time.Minute, 100, false}, {-time.Second, 10, false}, {24 * time.Hour, 10, false}} {
		tidy := &tidier{home: home.Dir(t.TempDir()), size: c.written}
		path, until := tidy.home.Pruning("")+RestSuffix, time.Now().Add(c.until)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, nil, 0o600) != nil || os.Chtimes(path, until, until) != nil {
			t.Fatal("cannot write", path)
		}
		if tidy.resting(settings.Retention{MaxSize: 800}) != c.want {
			t.Errorf("%+v is wrong", c)
		}
	}
}
