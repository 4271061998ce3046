package lint

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"sightglass/internal/testkit/seeds"
)

// FuzzRules holds that pairing and every rule get through any trace, and that
// asking for a report along the way, as the window does, changes nothing.
func FuzzRules(f *testing.F) {
	seeded := map[string]bool{}
	for _, x := range fixtures() {
		if x.finds == "" || seeded[x.rule] {
			continue
		}
		if text := x.trace.Bytes(); len(text) < 6000 {
			seeded[x.rule] = true
			f.Add(string(text), uint16(0), "", uint8(3))
		}
	}
	var all Options
	for _, r := range Rules {
		all.On = append(all.On, r.ID)
	}
	f.Fuzz(func(t *testing.T, text string, member uint16, value string, pause uint8) {
		text = seeds.Swap(text, member, value)
		if !strings.HasPrefix(text, `{"sightglass":1,`) {
			return
		}
		var reports [2]Report
		for i := range reports {
			c, err := Read(strings.NewReader(text), "trace", all)
			if err != nil {
				return
			}
			if i == 1 {
				_, err = c.Advance(int(pause) % 16)
				c.Report()
			}
			if err != nil || c.ReadAll() != nil {
				t.Fatalf("reading fails: %v", err)
			}
			reports[i] = c.Report()
		}
		if _, err := json.Marshal(reports[0]); err != nil || !reflect.DeepEqual(reports[0], reports[1]) {
			t.Fatalf("at once: %+v\nwith a pause: %+v\n%v", reports[0], reports[1], err)
		}
		for _, finding := range reports[0].Findings {
			if finding.Message == "" || strings.Contains(finding.Message, "%!") && !strings.Contains(text, "!") {
				t.Fatalf("%s says %q", finding.Rule, finding.Message)
			}
		}
	})
}
