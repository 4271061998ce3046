package session

import "testing"

func TestCodesTellErrorsApartAndIDsDoNot(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"ORA-00942", "ORA-01017", false},
		{"Query failed: ORA-12154", "Query failed: ORA-12541", false},
		{"the database said ORA-00942", "the database said ORA-01017", false},
		{"failed with E11000", "failed with E11001", false},
		{"order ORD-1001 not found", "order ORD-1002 not found", true},
	} {
		if same := WithoutIDs(c.a) == WithoutIDs(c.b); same != c.same {
			t.Errorf("%q and %q have one cause: %t", c.a, c.b, same)
		}
	}
}
