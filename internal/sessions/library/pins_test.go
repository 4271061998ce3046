package library

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestPinsOfVersion1StillHoldHoweverTheyWereSaved(t *testing.T) {
	fixture, err := os.ReadFile("testdata/pins-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	for text, fault := range map[string]string{
		string(fixture): "", "\ufeff" + strings.ReplaceAll(string(fixture), "\n", "\r\n"): "",
		"": "damaged", "[]": "damaged", `{"version":2}`: "upgrade",
	} {
		l := New(t.TempDir(), "")
		if err := os.WriteFile(filepath.Join(l.Dir, pinsName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		err := l.Pin(true, Summary{ID: "other"})
		pins, _ := l.Pins()
		if fault == "" && (err != nil || !pins.Has(&Summary{ID: "5f2c9a01be47"})) || fault != "" && !strings.Contains(fmt.Sprint(err), fault) {
			t.Errorf("%q gives %v, %v", text, pins, err)
		}
	}
}

func TestPinsMadeAtOnceAreAllKept(t *testing.T) {
	l := New(t.TempDir(), "")
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() { _ = l.Pin(true, Summary{ID: fmt.Sprint(i)}) })
	}
	all.Wait()
	if pins, err := l.Pins(); len(pins.Sessions) != 8 {
		t.Errorf("got %v, %v", pins, err)
	}
}
