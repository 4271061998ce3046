package app

import (
	"fmt"
	"testing"
	"time"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/inbox"
	"sightglass/internal/base/home"
	"sightglass/internal/sessions/workspace"
)

func TestEachCauseIsNotifiedOnceWithoutItsPayload(t *testing.T) {
	now := time.Now()
	news, later := actions.News{Since: now}, now.Add(time.Second)
	groups := []inbox.Group{
		{Key: "a", Kind: inbox.Start, Server: "<b>$(notes)", Client: "cursor", Message: "PRIVATE", Last: later},
		{Key: "b", Kind: inbox.Call, Server: "mail", Tool: "PRIVATE", Crashed: true, Session: "one", Last: later.Add(1)},
		{Key: "c", Kind: inbox.Call, Server: "mail", Crashed: true, Session: "one", Last: later.Add(2)},
		{Key: "d", Kind: inbox.Call, Server: "an ordinary failure", Last: later},
		{Key: "e", Kind: inbox.Start, Server: "earlier", Last: now.Add(-time.Second)},
		{Key: "f", Kind: inbox.Start, Server: "replayed", Experiment: true, Last: later},
	}
	caller := actions.Caller{Workspace: &workspace.Workspace{Home: home.Dir(t.TempDir())}}
	told := func() string { return fmt.Sprint(noticesOf(news.Take(caller.Causes(groups, nil)))) }
	if got, want := told(), "[{b   notes failed to start In Cursor. Click to see what happened. a} {mail crashed Click to see what happened. b}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if groups[0].Last = later.Add(time.Hour); told() != "[]" {
		t.Error("a cause was told twice")
	}
}

func TestADismissedFailureReturnsWhenItHappensAgain(t *testing.T) {
	caller := actions.Caller{Workspace: &workspace.Workspace{Home: home.Dir(t.TempDir())}}
	groups := []inbox.Group{{Key: "abc", Last: time.Now()}, {Key: "abd", Kind: inbox.Changed}}
	for key, refused := range map[string]bool{"ab": true, "abd": true, "x": true, "abc": false} {
		if _, err := caller.Dismiss(caller.Causes(groups, nil), []string{key}, true); (err != nil) != refused {
			t.Errorf("%s: %v", key, err)
		}
	}
	before := caller.Causes(groups, nil)[1].Dismissed
	groups[0].Last = groups[0].Last.Add(time.Second)
	if after := caller.Causes(groups, nil)[1].Dismissed; !before || after {
		t.Errorf("dismissed: %t, and after it happened again: %t", before, after)
	}
}
