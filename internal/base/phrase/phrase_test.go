package phrase

import (
	"testing"
	"time"
)

func TestRecurringReadsWellForAnyCountAndTime(t *testing.T) {
	now, earlier := time.Now().Add(time.Minute), time.Now().Add(-3*time.Hour) // a clock may run ahead
	for want, got := range map[string]string{
		"just now":                               Recurring(1, now),
		"3 hours ago":                            Recurring(1, earlier),
		"twice, most recently just now":          Recurring(2, now),
		"1,200 times, most recently 3 hours ago": Recurring(1200, earlier),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
