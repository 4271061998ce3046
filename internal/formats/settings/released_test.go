package settings

import (
	"reflect"
	"regexp"
	"testing"
	"time"

	"sightglass/internal/formats/trace"
)

func TestTheFirstReleasesFileKeepsItsMeaning(t *testing.T) {
	want := Default()
	want.Capture, want.PayloadLimit = trace.Metadata, 64<<10
	want.Fields, want.Patterns, want.HomePaths = []string{"ssn", "patient_id"}, []*regexp.Regexp{regexp.MustCompile(`ACME-\d{6}`)}, true
	want.Retention.MaxSize, want.Retention.MaxAge, want.Retention.SessionLimit = 2<<30, 90*24*time.Hour, 0
	want.Price, want.Slow, want.OpenWindow, want.Theme = 15, 500*time.Millisecond, true, "dark"
	if got, err := Load("testdata/v1.yaml"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}
