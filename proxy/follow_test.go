package proxy

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestRulesAreFollowedWhenNoWatchCanBeHad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var readings atomic.Int32
		f := newFollower()
		defer f.stop()
		go f.run(func() { readings.Add(1) }, func() bool { return false })
		time.Sleep(3*pollEvery + pollEvery/2)
		if f.catchUp(); readings.Load() != 5 {
			t.Errorf("%d readings; want one at the start, three by polling and one for traffic", readings.Load())
		}
	})
}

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
