package proxy

import (
	"strings"
	"testing"
	"testing/synctest"
)

func TestOwnLinesGoBetweenTheServers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got strings.Builder
		o := newOutlet(&got)
		for _, step := range []string{"A\n", "on", "B\n", "e", "\ntw", "C\n"} {
			if step[0] >= 'A' && step[0] <= 'Z' {
				o.inject([]byte(step))
			} else if _, err := o.Write([]byte(step)); err != nil {
				t.Fatal(err)
			}
			synctest.Wait()
		}
		<-o.finish().done
		if want := "A\none\nB\ntw\nC\n"; got.String() != want {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	})
}
