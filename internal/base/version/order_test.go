package version

import "testing"

func TestNewer(t *testing.T) {
	for _, pair := range [][2]string{{"0.10.0", "0.9.3"}, {"v1.0.0", "1.0.0-rc.2"}, {"1.0.0-rc.10", "1.0.0-rc.2"}, {"0.2.0-4-gabc1234", "0.1.9"}, {"0.1.0-12-gabc1234", "0.1.0-4-gdef5678-dirty"}, {"0.1.0-1-gabc1234", "0.1.0"}} {
		if !Newer(pair[0], pair[1]) || Newer(pair[1], pair[0]) {
			t.Errorf("%s must come after %s", pair[0], pair[1])
		}
	}
	for _, pair := range [][2]string{{"0.1.0", "0.1.0"}, {"0.1.0", "0.1.0-dirty"}, {"dev", "0.1.0"}, {"", "0.1.0"}} {
		if Newer(pair[0], pair[1]) || Newer(pair[1], pair[0]) {
			t.Errorf("%s and %s must be in no order", pair[0], pair[1])
		}
	}
}
