package app

import (
	"context"
	"io"
	"log"
	"os"
	"strings"
	"testing"
)

func TestAJobReportsProgressAndCanBeCancelled(t *testing.T) {
	s, begun := &shared{ctx: t.Context(), changes: &changes{}}, make(chan struct{})
	var j jobs[int]
	j.start(s, "slow", 0, func(ctx context.Context) error {
		j.update("slow", func(percent *int) { *percent = 40 })
		close(begun)
		<-ctx.Done()
		return ctx.Err()
	})
	<-begun
	if one, _ := j.get("slow"); !one.running || one.state != 40 {
		t.Errorf("got %+v", one)
	}
	if j.start(s, "slow", 0, nil) {
		t.Error("a key has two jobs at once")
	}
	_, _ = j.cancel(keyed{"another"})
	if one, _ := j.get("slow"); one.ctx.Err() != nil {
		t.Error("it was cancelled by another's key")
	}
	_, _ = j.cancel(keyed{"slow"})
	if one := j.wait("slow", nil); one.running || !one.cancelled || one.state != 40 {
		t.Errorf("got %+v", one)
	}
}

func TestAJobThatPanicsFailsAndCanBeStartedAgain(t *testing.T) {
	log.SetOutput(io.Discard)
	defer log.SetOutput(os.Stderr)
	s := &shared{ctx: t.Context(), changes: &changes{}}
	var j jobs[int]
	j.start(s, "key", 0, func(context.Context) error { panic("out of range") })
	if one := j.wait("key", nil); one.cancelled || one.err == nil || !strings.Contains(one.err.Error(), "out of range") {
		t.Errorf("got %+v", one)
	}
	if !j.start(s, "key", 0, func(context.Context) error { return nil }) || j.wait("key", nil).err != nil {
		t.Error("it cannot be run again")
	}
}
