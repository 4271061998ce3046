package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// A story drives a log, with a minute between events.
type story struct {
	*Log
	now time.Time
}

func newStory() *story {
	return &story{&Log{Format: Format, Client: "cursor", Path: "/home/me/.cursor/mcp.json"}, time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)}
}

// state reads "a=1 b=w2" as two servers with those sums, of which b is wrapped; or a fault's name.
func state(text string) State {
	if text != "" && !strings.Contains(text, "=") {
		return State{Fault: Fault(text)}
	}
	s := State{Mode: 0o640}
	for _, word := range strings.Fields(text) {
		name, sum, _ := strings.Cut(word, "=")
		s.Entries = append(s.Entries, Entry{Key{Name: name}, sum, sum[0] == 'w', ""})
	}
	return s
}

// tell takes each event as an outside change, or after "!" as an edit of ours.
func (s *story) tell(events ...string) *story {
	for _, event := range events {
		s.now = s.now.Add(time.Minute)
		if text, ours := strings.CutPrefix(event, "!"); ours {
			s.After(state(text), []byte(text), s.now)
		} else if event == string(Deleted) {
			s.See(state(text), nil, s.now)
		} else {
			s.See(state(text), []byte(text), s.now)
		}
	}
	return s
}

func (s *story) alerts() string {
	var alerts []string
	for _, loss := range s.Vanished {
		alerts = append(alerts, "lost "+loss.Name+"="+s.Version(loss.Version).Entry(loss.Key).Sum)
	}
	for _, c := range s.Overwritten() {
		alerts = append(alerts, c.Did+" "+c.Name+"="+s.Version(c.Version).Entry(c.Key).Sum)
	}
	return strings.Join(alerts, ", ")
}

func TestAlerts(t *testing.T) {
	for name, c := range map[string]struct{ events, want string }{
		"one vanishes":                {"a=1 b=2|a=1", "lost b=2"},
		"all vanish":                  {"a=1 b=2|", "lost a=1, lost b=2"},
		"emptied":                     {"a=1|emptied", "lost a=1"},
		"damaged and then deleted":    {"a=1|damaged|deleted", "lost a=1"},
		"a loss outlasts changes":     {"a=1 b=2|a=1|a=3|!a=w3", "lost b=2"},
		"its newest form is offered":  {"a=1|a=2|", "lost a=2"},
		"back by itself":              {"a=1|emptied|a=5", ""},
		"restored":                    {"a=1||!a=1", ""},
		"renamed":                     {"a=1|z=1", ""},
		"the twin of another is lost": {"a=1 b=1|a=1", "lost b=1"},
		"removed by us":               {"a=1 b=2|!a=1", ""},
		"added by us and then lost":   {"a=1|!a=1 b=2|a=1", "lost b=2"},
		"wrap overwritten":            {"a=1|!a=w1|a=1", "wrapped a=w1"},
		"unwrap overwritten":          {"a=1|!a=w1|!a=1|a=w1", "unwrapped a=1"},
		"two edits overwritten":       {"a=1|!a=2|!a=w2|a=1", "wrapped a=w2"},
		"unwrapped by us":             {"a=1|!a=w1|!a=1", ""},
		"applied again":               {"a=1|!a=w1|a=1|!a=w1", ""},
		"overwritten twice":           {"a=1|!a=w1|a=1|!a=w1|a=1", "wrapped a=w1"},
		"the user built on the edit":  {"a=1|!a=w1|a=w7|a=1", ""},
		"overwritten by way of empty": {"a=1|!a=w1|emptied|a=1", "wrapped a=w1"},
		"an older form is restored":   {"a=1|!a=w1||!a=1", ""},
	} {
		if got := newStory().tell(strings.Split(c.events, "|")...).alerts(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestDismissalLastsUntilTheNextLoss(t *testing.T) {
	s := newStory().tell("a=1 b=2 c=3", "!a=w1 b=2 c=3", "a=1")
	s.Dismiss(Key{Name: "a"}, Key{Name: "b"})
	if got := s.tell("a=1 d=4").alerts(); got != "lost c=3" {
		t.Errorf("after the dismissal: %s", got)
	}
	if got := s.tell("a=1 b=2 c=3", "a=1 c=3").alerts(); got != "lost d=4, lost b=2" {
		t.Errorf("after another loss: %s", got)
	}
}

func TestOnlyChangesOfServersAreKept(t *testing.T) {
	s := newStory().tell("", "emptied", "a=1 b=2", "b=2 a=1", "damaged", "damaged", "a=3 c=4", "!a=w3 c=4")
	var got []string
	for _, v := range s.Versions {
		got = append(got, v.Why()+": "+v.Summary)
	}
	want := []string{
		"First seen: 2 servers", "Damaged outside Sightglass: removed a and b",
		"Changed outside Sightglass: added a and c", "Edited by Sightglass: wrapped a",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestASaveInPlaceLeavesNoEmptyVersion(t *testing.T) {
	s := newStory().tell("a=1", "emptied")
	s.See(state("a=1"), []byte("a=1"), s.now.Add(time.Millisecond))
	if len(s.Versions) != 1 || s.alerts() != "" {
		t.Errorf("got %d versions and %q", len(s.Versions), s.alerts())
	}
}

func TestAnEditIsPrecededByTheExactBytes(t *testing.T) {
	s := newStory().tell("a=1")
	for _, text := range []string{"a=1", "a=1  ", "a=1  "} {
		if s.Before(state(text), []byte(text), s.now); s.Latest().Hash != hash([]byte(text)) {
			t.Errorf("%q was not kept", text)
		}
	}
	if len(s.Versions) != 2 || s.Versions[0].ID == s.Versions[1].ID {
		t.Errorf("want one version for each text, though the clock stood still: %+v", s.Versions)
	}
}

func TestPruningSparesTheLastCopyOfEachServer(t *testing.T) {
	for name, bound := range map[string][2]int{"count": {5, 1 << 20}, "size": {100, 50}, "no room at all": {0, 0}} {
		s := newStory().tell("old=1 a=0", "old=2 a=0", "old=2 a=0 w=1", "!old=2 a=0 w=w1", "a=0 w=1")
		s.Dismiss(Key{Name: "old"})
		for i := range 30 {
			s.tell(fmt.Sprintf("a=%d w=1", i+1)).prune(bound[0], int64(bound[1]))
		}
		var size int64
		for _, v := range s.Versions {
			size += v.Size
		}
		if needed := 3; len(s.Versions) > needed && (len(s.Versions) > bound[0] || size > int64(bound[1])) {
			t.Errorf("%s: %d versions of %d bytes are left", name, len(s.Versions), size)
		}
		if s.Versions[0].Entry(Key{Name: "old"}).Sum != "2" || s.Latest().Entry(Key{Name: "a"}).Sum != "30" || s.alerts() != "wrapped w=w1" {
			t.Errorf("%s: a version that is needed is gone: %+v", name, s.Versions)
		}
	}
}

func TestPruningSparesTheNewestBatchToUndo(t *testing.T) {
	s := newStory().tell("a=0", "!a=1", "!a=2", "!a=3", "a=4", "a=5", "a=6")
	for i, batch := range []string{"older", "newer", "newer"} {
		s.Versions[i+1].Undo = &Undo{Batch: batch}
	}
	s.prune(0, 0)
	left := ""
	for _, v := range s.Versions {
		left += v.Entries[0].Sum
	}
	if left != "12356" {
		t.Errorf("the versions left are %s", left)
	}
}
