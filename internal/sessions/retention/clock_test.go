package retention

import (
	"fmt"
	"os"
	"testing"
	"time"

	"sightglass/internal/base/home"
	"sightglass/internal/testkit/tracetest"
)

func TestAClockThatLeapsPrunesNothingUntilItHasHeldForADay(t *testing.T) {
	dir := home.Dir(t.TempDir())
	must(t, os.WriteFile(dir.Settings(), []byte("retention.max_age: 10d"), 0o600))
	for i := range 6 {
		recorded(fmt.Sprint("s", i), "notes", i, false).End(0).Write(t, dir.Sessions())
	}
	for _, step := range []struct {
		days float64
		left int
	}{{10.5, 5}, {4000, 5}, {4000.5, 5}, {11.5, 4}, {4002, 4}, {-4000, 4}, {12.5, 4}, {13.6, 2}, {400, 2}, {401.1, 0}} {
		must(t, unattended(dir, dir.Sessions(), tracetest.Epoch.Add(time.Duration(step.days*float64(day)))))
		if left, _ := os.ReadDir(dir.Sessions()); len(left) != step.left {
			t.Fatalf("on day %v, %d are left; want %d", step.days, len(left), step.left)
		}
	}
}
