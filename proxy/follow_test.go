package proxy

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTrafficWaitsForAStalledDiskOnlyOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, start := newFollower(), time.Now() // nothing ever reads its rules
		for range 10 {
			f.catchUp()
		}
		if waited := time.Since(start); waited != rulesPatience {
			t.Errorf("waited %v, want %v", waited, rulesPatience)
		}
	})
}
